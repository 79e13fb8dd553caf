"""What anyone may know of one person's results, or of one problem's."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, case, func, select, true
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.access.policy import Policy
from web.accounts.tables import User
from web.accounts.users import username_key
from web.catalog.tables import ProblemRecord
from web.contests.tables import Contest, Participant, TeamMember
from web.core.columns import utc_now
from web.core.errors import NotFoundError
from web.stats.leaderboard import is_about_public_problem, is_public
from web.submissions.tables import IS_ALL_VISIBLE, IS_CURRENT, Judging, Submission

LISTED_SOLVERS = 10
ACTIVE_WEEKS = 26

_SOLVED_AT = func.min(case((Judging.solved, Submission.created_at)))


class VerdictCount(NamedTuple):
    verdict: Verdict
    is_solved: bool
    total: int


class LanguageCount(NamedTuple):
    language: str
    total: int
    solved: int


@dataclass(frozen=True)
class Tally:
    """Of judged submissions, the most frequent first."""

    verdicts: list[VerdictCount]
    languages: list[LanguageCount]

    @property
    def total(self) -> int:
        return sum(each.total for each in self.languages)

    @property
    def solved(self) -> int:
        return sum(each.solved for each in self.languages)


class TriedProblem(NamedTuple):
    record: ProblemRecord
    submissions: int
    solved_at: datetime | None


class Solution(NamedTuple):
    username: str
    language: str
    cpu_ms: int | None
    created_at: datetime


@dataclass(frozen=True)
class Profile:
    username: str
    tally: Tally
    tried: list[TriedProblem]  # The latest solved is first, and the unsolved are last.
    activity: dict[date, int]  # For every day in UTC, from a Monday until today.
    contests: Sequence[Contest]


@dataclass(frozen=True)
class ProblemStatistics:
    tally: Tally
    tried_by: int
    solved_by: int
    first: list[Solution]
    fastest: list[Solution]


def profile_of(public: Policy, username: str) -> Profile:
    db = public.db
    user = db.scalar(select(User).where(User.username_key == username_key(username)))
    if user is None:
        raise NotFoundError(f"There is no such user: {username[:64]}.")
    theirs = (Submission.user_id == user.id) & is_about_public_problem(public) & is_public(public)
    tried = db.execute(
        _judged(theirs, ProblemRecord, func.count(), _SOLVED_AT)
        .join(ProblemRecord, ProblemRecord.id == Submission.problem_id)
        .group_by(ProblemRecord.id)
        .order_by(_SOLVED_AT.desc().nulls_last(), ProblemRecord.id)
    )
    return Profile(
        user.username,
        _tally(db, theirs),
        [TriedProblem(*row) for row in tried],
        _activity(db, theirs),
        _contests(db, user),
    )


def statistics_of(public: Policy, record: ProblemRecord) -> ProblemStatistics:
    """The caller has found that the viewer may see the problem."""
    db, its = public.db, (Submission.problem_id == record.id) & is_public(public)
    solver = case((Judging.solved, Submission.user_id))
    people = _judged(its, func.count(Submission.user_id.distinct()), func.count(solver.distinct()))
    tried_by, solved_by = db.execute(people).one()
    return ProblemStatistics(
        _tally(db, its),
        tried_by,
        solved_by,
        first=_best_solutions(db, its, Submission.created_at),
        fastest=_best_solutions(db, its & Judging.cpu_ms.is_not(None), Judging.cpu_ms),
    )


def _judged(condition: ColumnElement[bool], *columns: Any) -> Select[*tuple[Any, ...]]:
    return (
        select(*columns)
        .select_from(Submission)
        .join(Judging, IS_CURRENT)
        .where(condition, Judging.verdict != Verdict.JE, IS_ALL_VISIBLE)
    )


def _tally(db: Session, condition: ColumnElement[bool]) -> Tally:
    total, solved = func.count(), func.count(case((Judging.solved, 1)))
    kind, language = (Judging.verdict, Judging.solved), Submission.language
    verdicts = _judged(condition, *kind, total).group_by(*kind).order_by(total.desc(), *kind)
    languages = _judged(condition, language, total, solved).group_by(language)
    return Tally(
        [VerdictCount(*row) for row in db.execute(verdicts)],
        [LanguageCount(*row) for row in db.execute(languages.order_by(total.desc(), language))],
    )


def _best_solutions(db: Session, condition: ColumnElement[bool], least: Any) -> list[Solution]:
    """One for each person."""
    place = func.row_number().over(partition_by=Submission.user_id, order_by=(least, Submission.id))
    shown = (User.username, Submission.language, Judging.cpu_ms, Submission.created_at)
    ordering = (least.label("figure"), Submission.id, place.label("place"))
    solutions = (
        _judged(condition & (Judging.solved == true()), *shown, *ordering)
        .join(User, User.id == Submission.user_id)
        .subquery()
    )
    best = select(solutions).where(solutions.c.place == 1).limit(LISTED_SOLVERS)
    rows = db.execute(best.order_by(solutions.c.figure, solutions.c.id))
    return [Solution(*row[: len(shown)]) for row in rows]


def _activity(db: Session, condition: ColumnElement[bool]) -> dict[date, int]:
    today = utc_now().date()
    first = today - timedelta(weeks=ACTIVE_WEEKS - 1, days=today.weekday())
    is_recent = Submission.created_at >= datetime.combine(first, time(), UTC)
    day = func.date(Submission.created_at)
    rows = db.execute(_judged(condition & is_recent, day, func.count()).group_by(day))
    counts = {str(each): count for each, count in rows}  # SQLite's dates are text.
    days = (first + timedelta(days=n) for n in range((today - first).days + 1))
    return {each: counts.get(str(each), 0) for each in days}


def _contests(db: Session, user: User) -> Sequence[Contest]:
    """Those whose boards name them. Who is in a team is not public."""
    is_named = (Participant.name == user.username) & ~Participant.is_disqualified
    return db.scalars(
        select(Contest)
        .join(TeamMember, TeamMember.contest_id == Contest.id)
        .join(Participant, Participant.id == TeamMember.participant_id)
        .where(TeamMember.user_id == user.id, ~TeamMember.is_virtual, is_named)
        .order_by(Contest.starts_at.desc(), Contest.id)
    ).all()
