"""The problems that a course may set: the site's public ones, and its own."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import or_, select

from web.access.policy import Policy
from web.catalog.tables import ProblemRecord
from web.core.errors import UserError
from web.courses.assignments.lookup import assigned_ids_in
from web.courses.assignments.own_problems import MAX_SLUG_LENGTH, own_slugs
from web.courses.membership import CourseMember
from web.courses.tables import Assignment, AssignmentProblem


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
    is_own = ProblemRecord.slug.in_(own_slugs(member.course))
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
