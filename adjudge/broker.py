"""Catches a mistyped broker at the start: later, it would look like one that is merely down."""

from pathlib import Path

from adjudge.errors import CommandError

_SCHEMES = ("redis://", "rediss://", "redis+socket://")
_FILE_OPTIONS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_ADVICE = "ADJUDGE_BROKER_URL should look like redis://HOST:6379/0 or rediss://:PASSWORD@HOST/0."


def check_broker_url(url: str | None) -> None:
    if not url:
        return
    if not url.startswith(_SCHEMES):
        raise CommandError(f"{_ADVICE} Unset it to use no broker.")
    # Slow to import, and most sites have no broker.
    from kombu.connection import Connection
    from redis import SSLConnection

    try:
        options = Connection(url).ssl or {}
        SSLConnection(**options)  # Connects to nothing yet.
    except KeyError:
        raise CommandError("In ADJUDGE_BROKER_URL, ssl_cert_reqs is required or none.") from None
    except (TypeError, ValueError):  # Their texts may quote the password.
        raise CommandError(
            f"{_ADVICE} Check the options' names. In a password, write / as %2F, ? as %3F, "
            "# as %23 and ; as %3B."
        ) from None
    for name in _FILE_OPTIONS:
        if name in options and not Path(options[name]).exists():
            raise CommandError(f"There is no {options[name]}, the {name} of ADJUDGE_BROKER_URL.")
