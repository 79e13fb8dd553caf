"""Problems solved, worked out from the submissions each time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Select, case, func, select, true
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from web.accounts.tables import Role, User
from web.catalog.problems import visible_to
from web.catalog.tables import ProblemRecord
from web.contests.activity import is_public_result
from web.submissions.tables import IS_CURRENT, Judging, Submission


@dataclass(frozen=True)
class Standing:
    rank: int
    username: str
    solved: int
    last_solved_at: datetime


def is_public() -> ColumnElement[bool]:
    """Of a `Submission`: no freeze hides it, and it is not coursework."""
    return is_public_result() & Submission.task_id.is_(None)


def is_about_public_problem() -> ColumnElement[bool]:
    return Submission.problem_id.in_(
        select(ProblemRecord.id).where(visible_to(None)).correlate(None)
    )


def standings(db: Session) -> list[Standing]:
    """Everyone who has solved something. Equal counts share a rank; the earlier comes first."""
    # While a contest or an assignment borrows a problem, only the staff's trials of it drop out.
    is_published = Submission.problem_id.in_(
        select(ProblemRecord.id).where(ProblemRecord.published)
    )
    is_by_staff = Submission.user_id.in_(select(User.id).where(User.role != Role.USER))
    counts = is_about_public_problem() | (is_published & ~is_by_staff)
    solves = _first_solves().where(counts).subquery()
    solved, last_solved_at = func.count(), func.max(solves.c.solved_at)
    rows = db.execute(
        select(func.rank().over(order_by=solved.desc()), User.username, solved, last_solved_at)
        .join_from(solves, User, User.id == solves.c.user_id)
        .group_by(User.id)
        .order_by(solved.desc(), last_solved_at, User.id)
    )
    return [Standing(*row) for row in rows]


def solver_counts(db: Session) -> dict[int, int]:
    """By problem id. The caller shows only those of problems that the viewer may see."""
    solves = _first_solves().subquery()
    rows: Sequence[tuple[int, int]] = db.execute(
        select(solves.c.problem_id, func.count()).group_by(solves.c.problem_id)
    ).all()
    return dict(rows)


def own_progress(db: Session, user: User) -> dict[int, bool]:
    """For the id of each problem that the user has tried, whether they solved it."""
    rows = db.execute(
        select(Submission.problem_id, func.max(case((Judging.solved, 1), else_=0)))
        .join(Judging, IS_CURRENT)
        .where(Submission.user_id == user.id, Judging.verdict != Verdict.JE)
        .where(Submission.task_id.is_(None))
        .group_by(Submission.problem_id)
    )
    return {problem_id: bool(solved) for problem_id, solved in rows}


def _first_solves() -> Select[int, int, datetime]:
    return (
        select(
            Submission.user_id,
            Submission.problem_id,
            func.min(Submission.created_at).label("solved_at"),
        )
        .join(Judging, IS_CURRENT)
        .where(Judging.solved == true(), is_public())
        .group_by(Submission.user_id, Submission.problem_id)
    )
