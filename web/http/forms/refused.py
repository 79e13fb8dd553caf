"""A refused form comes back with what was typed and with the cause, whichever route refused it."""

import io
from collections.abc import Container
from urllib.parse import unquote_to_bytes, urlsplit

from flask import Response, current_app, g, make_response, render_template, request, session
from flask.ctx import RequestContext
from markupsafe import escape
from werkzeug.exceptions import HTTPException

from web.core.errors import UserError
from web.http.context import show, show_error, speaks_json
from web.http.forms.filling import FormPage
from web.http.forms.resending import ANSWERED, DECLINED, HELD_UPLOAD
from web.http.forms.unread import read_unread_form

CAME_FROM = "came_from"
IN_EVERY_FORM = ("csrf_token", CAME_FROM, "draft_id", "form_key")
# How the names start of the fields that the site fills in, not the user.
_UNTYPED = (*IN_EVERY_FORM, HELD_UPLOAD, ANSWERED, DECLINED, "asks", "loaded_", "encoded", "kept")

Fields = list[tuple[str, str]]


def is_own_form() -> bool:
    """Whether a page of this site is posting, and expects a whole page back."""
    if request.method != "POST" or not request.url_rule or speaks_json():
        return False
    if "HX-Request" in request.headers:
        return False
    if relation := request.headers.get("Sec-Fetch-Site"):  # Sent only over HTTPS.
        return relation == "same-origin"
    return request.origin is None or request.origin.partition("://")[2] == request.host


def came_from() -> str:
    """The address of the page that has the form, for a page that is being written or was sent."""
    own = request.script_root + request.full_path.removesuffix("?")
    if request.method == "POST":
        address = request.form.get(CAME_FROM) or request.referrer or own
    else:
        address = request.headers.get("HX-Current-URL") or own
    return local_address(address)


def local_address(address: str) -> str:
    try:
        parts = urlsplit(address)
    except ValueError:
        return "/"
    path = "/" + parts.path.lstrip("/\\")
    return f"{path}?{parts.query}" if parts.query else path


def typed_texts(fields: Fields, placed: Container[str] = ()) -> Fields:
    return [
        (name, text)
        for name, text in fields
        if text.strip() and not (name.startswith(_UNTYPED) or name in placed or _is_secret(name))
    ]


def has_secret() -> bool:
    """No page repeats a password."""
    return any(map(_is_secret, request.form))


def _is_secret(field_name: str) -> bool:
    return "password" in field_name


def refusal_page(error: UserError) -> Response:
    """For a view that names no page with `on_error`, or that was refused before it could."""
    read_unread_form()
    show_error(error)
    address = came_from()
    if response := _get(address):
        g.form_address = address
    else:
        response = make_response(render_template("refused.html", back=address))
    g.shows_leftovers = True
    response.status_code = error.status
    return response


def keep_typed(response: Response) -> Response:
    """Adds what the page's template has left out."""
    shown = show()
    error = shown["error"]
    if request.method != "POST" or response.mimetype != "text/html" or not error:
        return response
    html, path = response.get_data(as_text=True), request.script_root + request.path
    own_address = request.script_root + request.full_path.removesuffix("?")
    page, leftovers = FormPage(html, g.get("form_address", own_address)), []
    if shown["keeps_typed"]:
        placed = page.fill(path, request.form)
        if not placed or "shows_leftovers" in g:
            leftovers = typed_texts(list(request.form.items(multi=True)), placed)
    causes = dict.fromkeys(error.by_field.values() or [str(error)])
    unsaid = [cause for cause in causes if escape(cause) not in html]
    if unsaid or leftovers:
        page.put_on_top(render_template("refusal.html", causes=unsaid, texts=leftovers))
    response.set_data(page.html())
    return response


def _get(address: str) -> Response | None:
    """The page as this viewer would get it, if they would."""
    path, _, query = address.removeprefix(request.script_root).partition("?")
    environ = request.environ | {
        "REQUEST_METHOD": "GET",
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query.encode().decode("latin-1"),
        "CONTENT_LENGTH": "0",
        "CONTENT_TYPE": "",
        "wsgi.input": io.BytesIO(),
    }
    app, own_session = current_app._get_current_object(), session._get_current_object()  # type: ignore[attr-defined]
    context = RequestContext(app, environ, session=own_session)
    context.request.form = request.form  # So that the form stays as stale as it was.
    with context:
        try:
            if speaks_json():
                return None
            response = make_response(app.preprocess_request() or app.dispatch_request())
        except (UserError, HTTPException):
            return None
    if response.status_code == 200 and response.mimetype == "text/html":
        return response
    response.close()
    return None
