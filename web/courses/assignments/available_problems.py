"""The problems that a course may set: the site's public ones, and its own."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Select, func, or_, select
from sqlalchemy.orm import Session

from problems.package import Package
from web.authoring import changes
from web.authoring.tables import Change, Outcome
from web.catalog.problems import visible_to
from web.catalog.tables import Listing
from web.contests.tables import ContestProblem
from web.core.errors import ConflictError, NotFoundError
from web.core.rate_limits import RateLimit
from web.core.site import Site
from web.courses.assignments.details import Sheet
from web.courses.membership import Place
from web.courses.tables import Assignment, Course, CourseChange, Task

UPLOADS = RateLimit("problem uploads", 100, minutes=60)
MAX_SLUG_LENGTH = 64


class Offer(NamedTuple):
    listing: Listing
    is_own: bool
    shares_secrets: bool  # Whether the course's teachers may read of its secret tests.


def offers(db: Session, place: Place, sheet: Sheet | None = None) -> dict[str, Offer]:
    """By slug, with the course's own first. Staff may also give it any draft.

    `sheet` is the assignment that is being changed, which may keep what it has.
    """
    is_own = Listing.slug.in_(_own_slugs(place.course))
    set_here = (
        select(Task.problem_id).join(Assignment).where(Assignment.course_id == place.course.id)
    )
    is_shared = Listing.id.in_(set_here.where(Task.shares_secrets))
    is_lent = or_(visible_to(place.user), Listing.id.in_(set_here))
    if place.is_confined:
        kept = [slot.listing.id for slot in sheet.slots] if sheet else []
        is_lent = or_(Listing.id.in_(kept), ~Listing.published & Listing.id.in_(set_here))
    rows = db.execute(
        select(Listing, is_own, is_shared)
        .where(or_(is_lent, is_own))
        .order_by(is_own.desc(), Listing.title, Listing.id)
    )
    return {
        listing.slug: Offer(listing, bool(own), bool(own or shared or place.user.is_staff))
        for listing, own, shared in rows
    }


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
    db: Session, site: Site, place: Place, package: Package, file_name: str, replaced: str
) -> Change:
    """`replaced` is the slug of the course's problem that this corrects, or empty for a new one."""
    course = place.course
    slug = replaced or f"{course.slug}-{package.problem.slug}"[:MAX_SLUG_LENGTH]
    listing = db.scalar(select(Listing).where(Listing.slug == slug))
    is_own = slug in db.scalars(_own_slugs(course)).all()
    if replaced and not is_own:
        raise NotFoundError("The course has no such problem of its own.", field="replaces")
    if listing and not replaced:
        advice = "choose it under “Replaces”, or " if is_own else ""
        cause = f"There is a problem {slug} already: {advice}rename the zip."
        raise ConflictError(cause, field="package")
    if listing and not place.user.is_staff and _is_used_elsewhere(db, course, listing):
        cause = "Staff have put this problem to use outside the course, so only they can change it."
        raise ConflictError(cause, field="replaces")
    change = changes.propose(
        db,
        site,
        place.user,
        package.problem.model_copy(update={"slug": slug}),
        replaces=listing.version if listing else None,
        origin=f"Imported from {file_name} for the course {course.slug}",
        warnings=[str(warning) for warning in package.warnings],
    )
    db.add(CourseChange(change_id=change.id, course_id=course.id))
    db.commit()
    return change


def _own_slugs(course: Course) -> Select[str]:
    return (
        select(Change.slug)
        .join(CourseChange)
        .where(CourseChange.course_id == course.id)
        .where(Change.replaces.is_(None), Change.outcome == Outcome.APPLIED)
    )


def _is_used_elsewhere(db: Session, course: Course, listing: Listing) -> bool:
    in_contest = select(ContestProblem).where(ContestProblem.problem_id == listing.id).exists()
    set_there = select(Task).join(Assignment).where(Assignment.course_id != course.id)
    in_course = set_there.where(Task.problem_id == listing.id).exists()
    return listing.published or bool(db.scalar(select(or_(in_contest, in_course))))
