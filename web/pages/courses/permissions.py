"""Who is asking about which course, for the views."""

from typing import Any

from flask import redirect, request, url_for
from werkzeug import Response

from web.core.errors import ForbiddenError, UserError
from web.courses.membership import CourseMember, find_member
from web.http.context import db, require_user


def as_member(slug: str) -> CourseMember:
    return find_member(db(), require_user(), slug)


def as_teacher(slug: str) -> CourseMember:
    member = as_member(slug)
    if not member.teaches:
        raise ForbiddenError("This is for the course’s lecturers and assistants.")
    return member


def as_lecturer(slug: str) -> CourseMember:
    member = as_member(slug)
    if not member.leads:
        raise ForbiddenError("This is for the course’s lecturers.")
    return member


def typed(field: str) -> str:
    return request.form.get(field, "")


def see(endpoint: str, member: CourseMember, **arguments: Any) -> Response:
    return redirect(url_for(endpoint, slug=member.course.slug, **arguments), 303)


def refused(refusal: UserError) -> dict[str, Any]:
    """What a form needs to be shown again."""
    return {"refusal": refusal, "faults": refusal.by_field}
