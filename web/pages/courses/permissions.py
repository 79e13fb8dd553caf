"""Who is asking about which course, for the views."""

from typing import Any

from flask import redirect, request, url_for
from werkzeug import Response

from web.core.errors import ForbiddenError, RefusalError
from web.courses.membership import Place, find_place
from web.http.context import db, require_user


def member_place(slug: str) -> Place:
    return find_place(db(), require_user(), slug)


def teacher_place(slug: str) -> Place:
    place = member_place(slug)
    if not place.teaches:
        raise ForbiddenError("This is for the course’s lecturers and assistants.")
    return place


def lecturer_place(slug: str) -> Place:
    place = member_place(slug)
    if not place.leads:
        raise ForbiddenError("This is for the course’s lecturers.")
    return place


def typed(field: str) -> str:
    return request.form.get(field, "")


def see(endpoint: str, place: Place, **arguments: Any) -> Response:
    return redirect(url_for(endpoint, slug=place.course.slug, **arguments), 303)


def refused(refusal: RefusalError) -> dict[str, Any]:
    """Undoes what was begun, and gives what a form needs to be shown again."""
    db().rollback()
    faults = {refusal.field: str(refusal)} if refusal.field else {}
    return {"refusal": refusal, "faults": faults}
