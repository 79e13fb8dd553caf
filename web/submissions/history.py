"""Finding submissions. A viewer finds only those that they may read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, false, func, or_, select, tuple_
from sqlalchemy.orm import Session, undefer

from checkers.outcome import Verdict
from web.access.activity import Condition
from web.access.policy import Policy
from web.accounts.tables import User
from web.accounts.users import username_key
from web.catalog.tables import ProblemRecord
from web.core.errors import NotFoundError
from web.jobs.queue import UNFINISHED, State
from web.submissions.tables import (
    IS_ALL_VISIBLE,
    IS_CURRENT,
    Decision,
    Judging,
    Rejudging,
    Submission,
)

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


def find_entry(policy: Policy, submission_id: int) -> Entry:
    query = _entry_query(policy.readable_submissions(taught=True))
    row = policy.db.execute(query, {"id": submission_id, "viewer_id": policy.user.id}).one_or_none()
    if row is None:
        raise NotFoundError("There is no such submission, or it is not yours.")
    return Entry(*row)


@cache  # Clients poll it, and building a statement costs more than running it.
def _entry_query(is_readable: Condition) -> Select[Submission, Judging, ProblemRecord, User]:
    chosen = _ENTRIES.where(is_readable, Submission.id == bindparam("id"))
    return chosen.options(undefer(Judging.report_json))


def list_entries(
    policy: Policy,
    filters: Filters,
    limit: int,
    before_id: int | None = None,
    among: ColumnElement[bool] | None = None,
    taught: bool = False,
) -> list[Entry]:
    """The newest first. `taught` adds the work of the viewer's students to their own."""
    query = _ENTRIES.where(policy.readable_submissions(taught=taught))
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
        if filters.verdict not in (Verdict.CE, Verdict.JE):
            # Being found under a verdict would tell it.
            query = query.where(~policy.concealed_submissions())
            query = query.where(or_(IS_ALL_VISIBLE, policy.taught_submissions()))
    if before_id is not None:
        query = query.where(Submission.id < before_id)
    # The same order either way, but each has an index that spares a sort.
    newest = Judging.submission_id if filters.verdict else Submission.id
    query = query.order_by(newest.desc()).limit(limit)
    return [Entry(*row) for row in policy.db.execute(query, {"viewer_id": policy.user.id})]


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
    place = (judging.priority, judging.turn, judging.id)
    is_ahead = tuple_(Judging.priority, Judging.turn, Judging.id) < place
    return db.scalar(select(func.count()).where(Judging.state == State.QUEUED, is_ahead)) or 0


def count_unfinished(db: Session) -> dict[State, int]:
    counts = select(Judging.state, func.count()).where(Judging.state.in_(UNFINISHED))
    return dict.fromkeys(UNFINISHED, 0) | dict(db.execute(counts.group_by(Judging.state)).all())


def count_judge_errors(db: Session) -> int:
    current = select(func.count()).select_from(Judging).join(Submission, IS_CURRENT)
    return db.scalar(current.where(Judging.verdict == Verdict.JE, ~Submission.is_ignored)) or 0
