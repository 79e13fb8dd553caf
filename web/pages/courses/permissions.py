"""Who is asking about which course, for the views."""

from typing import Any

from flask import flash, redirect, url_for
from werkzeug import Response

from web.core.errors import ForbiddenError
from web.courses.membership import CourseMember, find_member
from web.http.context import db, note_privilege, require_user, show


def as_member(slug: str) -> CourseMember:
    member = find_member(db(), require_user(), slug)
    show(member=member)
    return member


def as_teacher(slug: str) -> CourseMember:
    member = as_member(slug)
    if not member.teaches:
        raise ForbiddenError("This is for the course’s lecturers and assistants.")
    note_privilege()
    return member


def as_lecturer(slug: str) -> CourseMember:
    member = as_member(slug)
    if not member.is_lecturer:
        raise ForbiddenError("This is for the course’s lecturers.")
    note_privilege()
    return member


def redirect_to(endpoint: str, member: CourseMember, **arguments: Any) -> Response:
    return redirect(url_for(endpoint, slug=member.course.slug, **arguments), 303)


def saved(endpoint: str, member: CourseMember, **arguments: Any) -> Response:
    flash("Saved.")
    return redirect_to(endpoint, member, **arguments)
