"""Where a form came from, and where it was sent."""

from urllib.parse import urlsplit

from flask import request

from web.http.context import speaks_json
from web.http.forms.fields import CAME_FROM


def is_form() -> bool:
    return request.method == "POST" and bool(request.url_rule) and not speaks_json()


def is_own_form() -> bool:
    """Whether a page of this site is posting, and expects a whole page back."""
    if not is_form() or "HX-Request" in request.headers:
        return False
    if relation := request.headers.get("Sec-Fetch-Site"):  # Sent only over HTTPS.
        return relation == "same-origin"
    return request.origin is None or request.origin.partition("://")[2] == request.host


def own_address() -> str:
    return request.script_root + request.full_path.removesuffix("?")


def came_from() -> str:
    """The address of the page that has the form, for a page that is being written or was sent."""
    if request.method == "POST":
        return local_address(request.form.get(CAME_FROM) or request.referrer or own_address())
    return local_address(request.headers.get("HX-Current-URL") or own_address())


def local_address(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        return "/"
    path = "/" + parts.path.lstrip("/\\")
    return f"{path}?{parts.query}" if parts.query else path
