"""Making a course, and its settings."""

from collections.abc import Mapping

from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from web.accounts.passwords import random_code
from web.accounts.tables import User
from web.core.errors import ConflictError
from web.core.local_times import read_zone
from web.core.names import checked_name, checked_number, checked_slug, plain_words, slug_rule
from web.courses.membership import CourseMember, log
from web.courses.roster.people import find_account
from web.courses.tables import Course, CourseRole, Enrolment

MAX_GRACE_DAYS = 365
MAX_SLUG_LENGTH = 24
SLUG_RULE = slug_rule(MAX_SLUG_LENGTH)


def create_course(db: Session, founder: User, form: Mapping[str, str]) -> tuple[Course, User]:
    """Returns its lecturer too, who is the founder unless the form names another."""
    course = Course()
    _fill(course, founder, form)
    slug = form.get("slug", "").strip().lower() or plain_words(course.name, "-", MAX_SLUG_LENGTH)
    course.slug = checked_slug(slug, MAX_SLUG_LENGTH, "slug")
    named = form.get("lecturer", "").strip()
    lecturer = find_account(db, named, "lecturer") if named else founder
    db.add(course)
    try:
        db.flush()
    except IntegrityError:
        raise ConflictError("Another course has this address.", field="slug") from None
    ids = {"course_id": course.id, "user_id": lecturer.id}
    db.add(Enrolment(role=CourseRole.LECTURER, name=lecturer.username, **ids))
    log(db, CourseMember(course, founder, None), f"Made it, with {lecturer.username} as lecturer.")
    return course, lecturer


def change_settings(db: Session, member: CourseMember, form: Mapping[str, str]) -> None:
    course, was_staff_only = member.course, member.course.staff_only_public_problems
    _fill(course, member.user, form)
    if course.staff_only_public_problems != was_staff_only:
        who = "only staff" if course.staff_only_public_problems else "its lecturers"
        log(db, member, f"Let {who} give it public problems.")
    log(db, member, f"Set the zone to {course.zone_name} and grace days to {course.grace_days}.")


def set_joining(db: Session, member: CourseMember, *, is_open: bool) -> None:
    """Opening it makes a new code, even if there was one."""
    member.course.join_code = random_code(3) if is_open else None
    log(db, member, "Made a new code for joining." if is_open else "Stopped joining by code.")


def _fill(course: Course, by: User, form: Mapping[str, str]) -> None:
    course.name = checked_name(form.get("name", ""), "the course’s name", "name")
    course.zone_name = read_zone(form.get("zone", "")).key
    grace_days = form.get("grace_days", "").strip() or "0"
    course.grace_days = checked_number(grace_days, 0, MAX_GRACE_DAYS, "grace_days")
    if by.is_staff:
        course.staff_only_public_problems = bool(form.get("confined"))
