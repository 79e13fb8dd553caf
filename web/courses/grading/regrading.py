"""Judging an assignment again on its problems' current versions, with a preview of the marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from problems.model import Problem
from web.access.policy import Policy
from web.catalog.groups import marked_groups
from web.catalog.tables import ProblemRecord
from web.core.errors import ConflictError, NotFoundError
from web.core.site import Site
from web.courses.assignments.details import AssignmentDetail
from web.courses.grading.gradebook import load_gradebook
from web.courses.grading.marking import Mark
from web.courses.membership import CourseMember, log
from web.courses.roster.people import Person
from web.courses.tables import Assignment
from web.jobs.queue import UNFINISHED
from web.submissions import rejudge
from web.submissions.tables import IS_CURRENT, Decision, Judging, Rejudging, Submission

_IS_OUTDATED = Judging.problem_version != ProblemRecord.version
_IS_ERROR = Judging.verdict == Verdict.JE


class Stale(NamedTuple):
    """How many submissions need a regrade."""

    outdated: int
    judge_errors: int


class MarkChange(NamedTuple):
    person: Person
    detail: AssignmentDetail  # Perhaps a later one, as grace days move.
    before: Mark
    after: Mark


@dataclass(frozen=True)
class Progress:
    total: int
    unfinished: int
    judge_errors: int


def count_stale(db: Session, detail: AssignmentDetail) -> Stale:
    counts = select(func.count().filter(_IS_OUTDATED), func.count().filter(_IS_ERROR))
    counts = counts.select_from(Submission).join(Judging, IS_CURRENT).join(ProblemRecord)
    chosen = (Submission.assignment_problem_id.in_(detail.task_ids), ~Submission.is_ignored)
    return Stale(*db.execute(counts.where(*chosen)).one())


def unweighed_groups(detail: AssignmentDetail, manifest: Callable[[str], Problem]) -> list[str]:
    """Those that a problem gained after the lecturer set weights for the others."""
    return [
        group.name or record.title
        for task, record in detail.problems
        for group in marked_groups(manifest(record.version))
        if task.weights and group.name not in task.weights
    ]


def open_regrade(db: Session, detail: AssignmentDetail) -> Rejudging | None:
    is_open = (Rejudging.assignment_id == detail.id, Rejudging.decision == Decision.OPEN)
    return db.scalar(select(Rejudging).where(*is_open).order_by(Rejudging.id).limit(1))


def find_regrade(db: Session, detail: AssignmentDetail, rejudging_id: int) -> Rejudging:
    found = db.get(Rejudging, rejudging_id)
    if found is None or found.assignment_id != detail.id:
        raise NotFoundError("There is no such regrade.")
    return found


def start_regrade(
    policy: Policy, site: Site, member: CourseMember, detail: AssignmentDetail, scope: str
) -> Rejudging:
    """`scope` is a problem's slug for all its submissions, or empty for those that need it."""
    if open_regrade(policy.db, detail):
        raise ConflictError("Apply or cancel the regrade that is under way first.")
    if scope:
        assigned = detail.find(scope)
        chosen = Submission.assignment_problem_id == assigned.task.id
        description = f"Every submission to {assigned.record.title}"
    else:
        stale = (
            select(Submission.id)
            .join(Judging, IS_CURRENT)
            .join(ProblemRecord)
            .where(Submission.assignment_problem_id.in_(detail.task_ids), _IS_OUTDATED | _IS_ERROR)
        )
        chosen = Submission.id.in_(stale.correlate(None))
        description = "Submissions judged on an earlier version, or with a judge error"
    regrade = Rejudging(assignment_id=detail.id, description=description)
    rejudge.start_rejudging(policy, site, regrade, chosen)
    log(policy.db, member, f"Started a regrade of “{detail.assignment.title}”.")
    return regrade


def progress_of(db: Session, regrade: Rejudging) -> Progress:
    counts = select(
        func.count(),
        func.count().filter(Judging.state.in_(UNFINISHED)),
        func.count().filter(_IS_ERROR),
    )
    return Progress(*db.execute(counts.where(Judging.rejudging_id == regrade.id)).one())


def mark_changes(db: Session, member: CourseMember, regrade: Rejudging) -> Sequence[MarkChange]:
    now, then = load_gradebook(db, member.course), load_gradebook(db, member.course, regrade)
    proposed = {line.person: line.marks for line in then.lines}
    return [
        MarkChange(line.person, detail, before, after)
        for line in now.lines
        for detail in now.details
        if (after := proposed.get(line.person, {}).get(detail.id))
        and _effect(before := line.marks[detail.id]) != _effect(after)
    ]


def decide(
    policy: Policy, member: CourseMember, assignment: Assignment, regrade: Rejudging, applies: bool
) -> None:
    (rejudge.apply_rejudging if applies else rejudge.cancel_rejudging)(policy, regrade)
    deed = "Applied" if applies else "Cancelled"
    log(policy.db, member, f"{deed} a regrade of “{assignment.title}”.")


def _effect(mark: Mark) -> tuple[object, ...]:
    return mark.status, mark.points, mark.grace_days_spent
