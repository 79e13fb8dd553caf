"""What every template can use: static files, globals and filters."""

import hashlib
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from flask import Flask, request
from markupsafe import Markup
from whitenoise import WhiteNoise

from judge.wording import counted, exact_time, plural, span, utc_time
from web.http.context import db, show, viewer
from web.submissions.history import count_judge_errors

_STATIC = Path(__file__).with_name("static")


def set_up_templates(app: Flask) -> None:
    # The address changes with the files, so browsers may keep them for ever.
    prefix = f"/static/{_static_fingerprint()}/"
    app.wsgi_app = WhiteNoise(  # type: ignore[method-assign]
        app.wsgi_app, _STATIC, prefix, immutable_file_test=lambda _path, _url: True
    )
    app.context_processor(show)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.globals.update(
        static=lambda name: f"{request.script_root}{prefix}{name}",
        viewer=viewer,
        shown=show,  # For macros, which do not see a template's variables.
        count_judge_errors=lambda: count_judge_errors(db()),
    )
    app.jinja_env.filters.update(
        moment=_moment,
        duration=_duration,
        span=span,
        memory=_memory,
        number=_number,
        counted=counted,
        plural=plural,
        exact_time=exact_time,
    )


def _static_fingerprint() -> str:
    hasher = hashlib.sha256()
    for path in sorted(_STATIC.rglob("*.*")):
        hasher.update(path.read_bytes())
    return hasher.hexdigest()[:10]


def _moment(instant: datetime) -> Markup:
    """UTC, until the page's script puts it in the viewer's zone."""
    stamp = instant.astimezone(UTC).isoformat(timespec="seconds")
    return Markup('<time datetime="{}">{}</time>').format(stamp, utc_time(instant))


def _number(value: Decimal | int, places: int | None = None) -> str:
    text = format(Decimal(value), "f" if places is None else f".{places}f")
    return text.rstrip("0").rstrip(".") if "." in text else text


def _duration(ms: Decimal | int) -> str:
    return f"{round(ms)} ms" if ms < 1000 else f"{_number(Decimal(round(ms)) / 1000)} s"


def _memory(kib: int) -> str:
    return f"{kib / 1024:.1f} MiB"
