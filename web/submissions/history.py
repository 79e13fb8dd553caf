"""Finding submissions. A viewer finds only those that they may read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, false, func, or_, select, tuple_
from sqlalchemy.orm import Session, undefer

from checkers.outcome import Verdict
from web.accounts.tables import User
from web.accounts.users import username_key
from web.catalog.tables import ProblemRecord
from web.contests.tables import TeamMember
from web.core.errors import NotFoundError
from web.courses.activity import tasks_concealed_from, tasks_taught_by
from web.jobs.queue import UNFINISHED, State
from web.submissions.tables import IS_CURRENT, Decision, Judging, Rejudging, Submission

PENDING = "pending"


class Entry(NamedTuple):
    submission: Submission
    judging: Judging
    record: ProblemRecord
    author: User


@dataclass(frozen=True)
class Filters:
    """An empty one lets everything through."""

    problem: str = ""
    language: str = ""
    verdict: str = ""  # A verdict or PENDING.
    user: str = ""


_ENTRIES = (
    select(Submission, Judging, ProblemRecord, User)
    .join_from(Submission, Judging, IS_CURRENT)
    .join(ProblemRecord, ProblemRecord.id == Submission.problem_id)
    .join(User, User.id == Submission.user_id)
)
_OWN_TEAMS = select(TeamMember.participant_id).where(TeamMember.user_id == bindparam("viewer_id"))
_IS_OWN = and_(
    or_(Submission.user_id == bindparam("viewer_id"), Submission.participant_id.in_(_OWN_TEAMS)),
    or_(
        ProblemRecord.published, Submission.contest_id.is_not(None), Submission.task_id.is_not(None)
    ),
)
_IS_TAUGHT = Submission.task_id.in_(tasks_taught_by(bindparam("viewer_id")))
_OWN_ENTRIES = _ENTRIES.where(_IS_OWN)
_READABLE_ENTRIES = _ENTRIES.where(or_(_IS_OWN, _IS_TAUGHT))
# Clients poll these, and building a statement costs more than running it.
_ANY_ENTRY, _OWN_ENTRY = (
    entries.where(Submission.id == bindparam("id")).options(undefer(Judging.report_json))
    for entries in (_ENTRIES, _READABLE_ENTRIES)
)


def find_entry(db: Session, viewer: User, submission_id: int) -> Entry:
    query = _ANY_ENTRY if viewer.is_staff else _OWN_ENTRY
    row = db.execute(query, {"id": submission_id, "viewer_id": viewer.id}).one_or_none()
    if row is None:
        raise NotFoundError("There is no such submission, or it is not yours.")
    return Entry(*row)


def list_entries(
    db: Session,
    viewer: User,
    filters: Filters,
    limit: int,
    before_id: int | None = None,
    among: ColumnElement[bool] | None = None,
) -> list[Entry]:
    """The newest first."""
    query = _ENTRIES if viewer.is_staff else _OWN_ENTRIES.params(viewer_id=viewer.id)
    if among is not None:
        query = query.where(among)
    if filters.problem:
        query = query.where(ProblemRecord.slug == filters.problem)
    if filters.language:
        query = query.where(Submission.language == filters.language)
    if filters.user:
        query = query.where(User.username_key == username_key(filters.user))
    if filters.verdict == PENDING:
        query = query.where(Judging.state.in_(UNFINISHED))
    elif filters.verdict:
        is_verdict = filters.verdict in list(Verdict)
        query = query.where(Judging.verdict == filters.verdict if is_verdict else false())
        if not viewer.is_staff and filters.verdict not in (Verdict.CE, Verdict.JE):
            # Being found under a verdict would tell it.
            is_shown = Submission.task_id.not_in(tasks_concealed_from(viewer))
            query = query.where(or_(Submission.task_id.is_(None), is_shown))
    if before_id is not None:
        query = query.where(Submission.id < before_id)
    # The same order either way, but each has an index that spares a sort.
    newest = Judging.submission_id if filters.verdict else Submission.id
    return [Entry(*row) for row in db.execute(query.order_by(newest.desc()).limit(limit))]


def readable_entries(
    db: Session, viewer: User, among: ColumnElement[bool], limit: int
) -> list[Entry]:
    """The newest first. Unlike a history, this has the work of the viewer's students too."""
    query = _ENTRIES if viewer.is_staff else _READABLE_ENTRIES.params(viewer_id=viewer.id)
    rows = db.execute(query.where(among).order_by(Submission.id.desc()).limit(limit))
    return [Entry(*row) for row in rows]


def last_language(db: Session, user: User) -> str | None:
    own = select(Submission.language).where(Submission.user_id == user.id)
    return db.scalar(own.order_by(Submission.id.desc()).limit(1))


def earlier_judgings(db: Session, submission: Submission) -> Sequence[Judging]:
    return db.scalars(
        select(Judging)
        .where(Judging.submission_id == submission.id, Judging.number < submission.current_judging)
        .outerjoin(Rejudging)
        .where(Judging.state == State.DONE)
        .where(or_(Rejudging.id.is_(None), Rejudging.decision == Decision.APPLIED))
        .order_by(Judging.number.desc())
    ).all()


def queued_ahead(db: Session, judging: Judging) -> int:
    place = (judging.urgency, judging.turn, judging.id)
    is_ahead = tuple_(Judging.urgency, Judging.turn, Judging.id) < place
    return db.scalar(select(func.count()).where(Judging.state == State.QUEUED, is_ahead)) or 0


def count_submissions(db: Session, record: ProblemRecord) -> int:
    """Outside assignments, which their lecturers regrade."""
    outside = (Submission.problem_id == record.id, Submission.task_id.is_(None))
    return db.scalar(select(func.count()).where(*outside)) or 0


def count_outdated(db: Session, record: ProblemRecord) -> int:
    """Submissions whose verdict is, or will be, from another version than the current one."""
    current = select(func.count()).select_from(Judging).join(Submission, IS_CURRENT)
    outdated = (Submission.problem_id == record.id, Judging.problem_version != record.version)
    return db.scalar(current.where(*outdated, Submission.task_id.is_(None))) or 0


def count_unfinished(db: Session) -> dict[State, int]:
    counts = select(Judging.state, func.count()).where(Judging.state.in_(UNFINISHED))
    return dict.fromkeys(UNFINISHED, 0) | dict(db.execute(counts.group_by(Judging.state)).all())


def count_judge_errors(db: Session) -> int:
    current = select(func.count()).select_from(Judging).join(Submission, IS_CURRENT)
    return db.scalar(current.where(Judging.verdict == Verdict.JE, ~Submission.is_ignored)) or 0
