"""Catches a mistyped broker at the start: later, it would look like one that is merely down."""

from adjudge.errors import CommandError

_SCHEMES = ("redis://", "rediss://", "redis+socket://")


def check_broker_url(url: str | None) -> None:
    if url and not url.startswith(_SCHEMES):
        raise CommandError(
            "ADJUDGE_BROKER_URL should look like redis://HOST:6379/0. Unset it to use no broker."
        )
