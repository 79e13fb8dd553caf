"""What surrounds every view: its one commit, and the page for a refusal or a question."""

from functools import wraps
from typing import Any

from flask import Response, g, make_response, render_template, request, session
from flask.typing import RouteCallable

from web.core.confirmation import UnconfirmedError, allow_questions
from web.core.errors import ConflictError, UserError
from web.http.context import db, services, show_error, speaks_json
from web.http.resending import fields_to_resend, restore_uploads

ANSWERED = "answered"  # A field with the fingerprint of a question that got a yes.
DECLINED = "declined"  # The button that leads from a question back to its form.


def transactional(view: RouteCallable) -> RouteCallable:
    """A request's one commit. With a status of 400 or more, nothing that it wrote is kept."""

    @wraps(view)
    def run(**arguments: Any) -> Response:
        try:
            if request.method == "POST" and not speaks_json():
                response = _take_form(view, arguments)
            else:
                response = make_response(view(**arguments))
        except UserError as error:
            db().rollback()
            if "error_page" not in g:
                raise
            show_error(error)
            return make_response(g.error_page(), error.status)
        if "db" in g and response.status_code < 400:
            db().commit()
            services().waker.wake_for(db())
        return response

    return run


def _take_form(view: RouteCallable, arguments: dict[str, Any]) -> Response:
    restore_uploads()
    allow_questions(db(), request.form.getlist(ANSWERED))
    try:
        response = make_response(view(**arguments))
        if DECLINED not in request.form:
            return response
    except UnconfirmedError as asked:
        if DECLINED not in request.form:
            return _ask(asked)
    session.pop("_flashes", None)
    raise ConflictError("Nothing was changed.")


def _ask(asked: UnconfirmedError) -> Response:
    db().rollback()
    session.pop("_flashes", None)
    came_from = request.referrer or ""
    page = render_template(
        "question.html",
        asked=asked,
        fields=fields_to_resend(),
        has_form="error_page" in g,
        back=came_from if came_from.startswith(request.root_url) else request.root_url,
    )
    return make_response(page, ConflictError.status)
