"""Judging an assignment again on its problems' current versions, with a preview of the marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from problems.model import Problem
from web.catalog.groups import marked_groups
from web.catalog.tables import Listing
from web.core.errors import ConflictError, NotFoundError
from web.core.site import Site
from web.courses.assignments.details import Sheet
from web.courses.grading.gradebook import load_book
from web.courses.grading.marking import Mark
from web.courses.membership import Place, log
from web.courses.roster.people import Person
from web.jobs.queue import UNFINISHED
from web.submissions import rejudge
from web.submissions.tables import IS_CURRENT, Decision, Judging, Rejudging, Submission


class Stale(NamedTuple):
    """How many submissions need a regrade."""

    outdated: int
    judge_errors: int


class MarkChange(NamedTuple):
    person: Person
    sheet: Sheet  # Perhaps a later one, as grace days move.
    before: Mark
    after: Mark


@dataclass(frozen=True)
class Progress:
    total: int
    unfinished: int
    judge_errors: int


def count_stale(db: Session, sheet: Sheet) -> Stale:
    counts = select(
        func.count().filter(Judging.problem_version != Listing.version),
        func.count().filter(Judging.verdict == Verdict.JE),
    )
    counts = counts.select_from(Submission).join(Judging, IS_CURRENT).join(Listing)
    chosen = (Submission.task_id.in_(sheet.task_ids), ~Submission.is_ignored)
    return Stale(*db.execute(counts.where(*chosen)).one())


def unweighed_groups(sheet: Sheet, manifest: Callable[[str], Problem]) -> list[str]:
    """Those that a problem gained after the lecturer set weights for the others."""
    return [
        group.name or listing.title
        for task, listing in sheet.slots
        for group in marked_groups(manifest(listing.version))
        if task.weights and group.name not in task.weights
    ]


def open_regrade(db: Session, sheet: Sheet) -> Rejudging | None:
    is_open = (Rejudging.assignment_id == sheet.id, Rejudging.decision == Decision.OPEN)
    return db.scalar(select(Rejudging).where(*is_open).order_by(Rejudging.id).limit(1))


def find_regrade(db: Session, sheet: Sheet, rejudging_id: int) -> Rejudging:
    found = db.get(Rejudging, rejudging_id)
    if found is None or found.assignment_id != sheet.id:
        raise NotFoundError("There is no such regrade.")
    return found


def start_regrade(db: Session, site: Site, place: Place, sheet: Sheet, scope: str) -> Rejudging:
    """`scope` is a problem's slug for all its submissions, or empty for those that need it."""
    if open_regrade(db, sheet):
        raise ConflictError("Apply or cancel the regrade that is under way first.")
    if scope:
        slot = sheet.slot(scope)
        chosen = Submission.task_id == slot.task.id
        description = f"Every submission to {slot.listing.title}"
    else:
        stale = (
            select(Submission.id)
            .join(Judging, IS_CURRENT)
            .join(Listing)
            .where(Submission.task_id.in_(sheet.task_ids))
            .where(or_(Judging.problem_version != Listing.version, Judging.verdict == Verdict.JE))
        )
        chosen = Submission.id.in_(stale.correlate(None))
        description = "Submissions judged on an earlier version, or with a judge error"
    regrade = Rejudging(assignment_id=sheet.id, description=description)
    rejudge.start_rejudging(db, site, regrade, chosen)
    log(db, place, f"Started a regrade of “{sheet.assignment.title}”.")
    db.commit()
    return regrade


def progress_of(db: Session, regrade: Rejudging) -> Progress:
    counts = select(
        func.count(),
        func.count().filter(Judging.state.in_(UNFINISHED)),
        func.count().filter(Judging.verdict == Verdict.JE),
    )
    return Progress(*db.execute(counts.where(Judging.rejudging_id == regrade.id)).one())


def mark_changes(db: Session, place: Place, regrade: Rejudging) -> Sequence[MarkChange]:
    now, then = load_book(db, place.course), load_book(db, place.course, regrade)
    proposed = {line.person: line.marks for line in then.lines}
    return [
        MarkChange(line.person, sheet, before, after)
        for line in now.lines
        for sheet in now.sheets
        if (after := proposed.get(line.person, {}).get(sheet.id))
        and _effect(before := line.marks[sheet.id]) != _effect(after)
    ]


def decide(db: Session, place: Place, sheet: Sheet, regrade: Rejudging, *, applies: bool) -> None:
    (rejudge.apply_rejudging if applies else rejudge.cancel_rejudging)(db, regrade)
    deed = "Applied" if applies else "Cancelled"
    log(db, place, f"{deed} a regrade of “{sheet.assignment.title}”.")
    db.commit()


def _effect(mark: Mark) -> tuple[object, ...]:
    return mark.status, mark.points, mark.grace_days_spent
