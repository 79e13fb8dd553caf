"""The problems that a course may set: the site's public ones, and its own."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Select, func, or_, select
from sqlalchemy.orm import Session

from problems.package import Package
from web.access.policy import Policy
from web.authoring import changes
from web.authoring.tables import Change, Outcome
from web.catalog.tables import ProblemRecord
from web.core.errors import ConflictError, NotFoundError, UserError
from web.core.rate_limits import RateLimit
from web.core.site import Site
from web.courses.assignments.lookup import assigned_ids_in
from web.courses.membership import CourseMember
from web.courses.tables import Assignment, AssignmentProblem, Course, CourseChange

UPLOADS = RateLimit("problem uploads", 100, minutes=60)
MAX_SLUG_LENGTH = 64


class AvailableProblem(NamedTuple):
    record: ProblemRecord
    is_own: bool
    shares_secrets: bool  # Whether the course's teachers may read of its secret tests.


def list_available(
    policy: Policy, member: CourseMember, assignment: Assignment | None = None
) -> dict[str, AvailableProblem]:
    """By slug, with the course's own first. Staff may also give it any draft.

    An `assignment` that is being changed may keep what it has.
    """
    is_own = ProblemRecord.slug.in_(_own_slugs(member.course))
    set_here = assigned_ids_in(member.course).with_only_columns(AssignmentProblem.problem_id)
    is_shared = ProblemRecord.id.in_(set_here.where(AssignmentProblem.shares_secrets))
    is_allowed = or_(policy.visible_problems(), ProblemRecord.id.in_(set_here))
    if not member.may_add_public_problems:
        kept = [each.record.id for each in assignment.problems] if assignment else []
        is_allowed = or_(
            ProblemRecord.id.in_(kept), ~ProblemRecord.published & ProblemRecord.id.in_(set_here)
        )
    rows = policy.db.execute(
        select(ProblemRecord, is_own, is_shared)
        .where(or_(is_allowed, is_own))
        .order_by(is_own.desc(), ProblemRecord.title, ProblemRecord.id)
    )
    return {
        record.slug: AvailableProblem(record, bool(own), bool(own or shared or policy.is_staff))
        for record, own, shared in rows
    }


def choose(available: dict[str, AvailableProblem], slugs: Iterable[str]) -> list[AvailableProblem]:
    try:
        return [available[slug] for slug in slugs]
    except KeyError as error:
        raise UserError(f"There is no such problem: {error.args[0][:MAX_SLUG_LENGTH]}.") from None


def latest_uploads(db: Session, course: Course) -> Sequence[Change]:
    """One for each problem, the newest first."""
    latest = (
        select(func.max(Change.id))
        .join(CourseChange)
        .where(CourseChange.course_id == course.id)
        .group_by(Change.slug)
    )
    return db.scalars(select(Change).where(Change.id.in_(latest)).order_by(Change.id.desc())).all()


def upload(
    policy: Policy, site: Site, course: Course, package: Package, file_name: str, replaced: str
) -> Change:
    """`replaced` is the slug of the course's problem that this corrects, or empty for a new one."""
    db = policy.db
    slug = replaced or f"{course.slug}-{package.problem.slug}"[:MAX_SLUG_LENGTH]
    record = db.scalar(select(ProblemRecord).where(ProblemRecord.slug == slug))
    is_own = slug in db.scalars(_own_slugs(course)).all()
    if replaced and not is_own:
        raise NotFoundError("The course has no such problem of its own.", field="replaces")
    if record and not replaced:
        advice = "choose it under “Replaces”, or " if is_own else ""
        cause = f"There is a problem {slug} already: {advice}rename the zip."
        raise ConflictError(cause, field="package")
    set_here = assigned_ids_in(course).with_only_columns(AssignmentProblem.problem_id)
    uses_here = db.scalars(set_here).all().count(record.id) if record else 0
    if record and not policy.is_staff and policy.count_uses(record) > uses_here:
        cause = "Staff have put this problem to use outside the course, so only they can change it."
        raise ConflictError(cause, field="replaces")
    change = changes.propose(
        policy,
        site,
        package.problem.model_copy(update={"slug": slug}),
        replaces=record.version if record else None,
        origin=f"Imported from {file_name} for the course {course.slug}",
        warnings=[str(warning) for warning in package.warnings],
    )
    db.add(CourseChange(change_id=change.id, course_id=course.id))
    return change


def _own_slugs(course: Course) -> Select[str]:
    return (
        select(Change.slug)
        .join(CourseChange)
        .where(CourseChange.course_id == course.id)
        .where(Change.replaces.is_(None), Change.outcome == Outcome.APPLIED)
    )
