"""Problems solved, worked out from the submissions each time. `public` is a visitor's policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Select, case, func, select, true

from checkers.outcome import Verdict
from web.access.activity import Condition
from web.access.policy import Policy
from web.accounts.tables import Role, User
from web.catalog.tables import ProblemRecord
from web.submissions.tables import IS_ALL_VISIBLE, IS_CURRENT, Judging, Submission


@dataclass(frozen=True)
class Standing:
    rank: int
    username: str
    solved: int
    last_solved_at: datetime


def is_public(public: Policy) -> Condition:
    return ~Submission.is_ignored & ~public.private_submissions()


def is_about_public_problem(public: Policy) -> Condition:
    return Submission.problem_id.in_(
        select(ProblemRecord.id).where(public.visible_problems()).correlate(None)
    )


def standings(public: Policy) -> list[Standing]:
    """Everyone who has solved something. Equal counts share a rank; the earlier comes first."""
    # While a contest or an assignment borrows a problem, only the staff's solves drop out.
    is_published = Submission.problem_id.in_(
        select(ProblemRecord.id).where(ProblemRecord.published)
    )
    is_by_staff = Submission.user_id.in_(select(User.id).where(User.role != Role.USER))
    counts = is_about_public_problem(public) | (is_published & ~is_by_staff)
    solves = _first_solves(public).where(counts).subquery()
    solved, last_solved_at = func.count(), func.max(solves.c.solved_at)
    rows = public.db.execute(
        select(func.rank().over(order_by=solved.desc()), User.username, solved, last_solved_at)
        .join_from(solves, User, User.id == solves.c.user_id)
        .group_by(User.id)
        .order_by(solved.desc(), last_solved_at, User.id)
    )
    return [Standing(*row) for row in rows]


def solver_counts(public: Policy) -> dict[int, int]:
    """By problem id. The caller shows only those of problems that the viewer may see."""
    solves = _first_solves(public).subquery()
    rows: Sequence[tuple[int, int]] = public.db.execute(
        select(solves.c.problem_id, func.count()).group_by(solves.c.problem_id)
    ).all()
    return dict(rows)


def own_progress(policy: Policy) -> dict[int, bool]:
    """For the id of each problem that the user has tried, whether they solved it."""
    rows = policy.db.execute(
        select(Submission.problem_id, func.max(case((Judging.solved, 1), else_=0)))
        .join(Judging, IS_CURRENT)
        .where(Submission.user_id == policy.user.id, Judging.verdict != Verdict.JE)
        .where(~policy.graded_submissions(), IS_ALL_VISIBLE)
        .group_by(Submission.problem_id)
    )
    return {problem_id: bool(solved) for problem_id, solved in rows}


def _first_solves(public: Policy) -> Select[int, int, datetime]:
    return (
        select(
            Submission.user_id,
            Submission.problem_id,
            func.min(Submission.created_at).label("solved_at"),
        )
        .join(Judging, IS_CURRENT)
        .where(Judging.solved == true(), is_public(public), IS_ALL_VISIBLE)
        .group_by(Submission.user_id, Submission.problem_id)
    )
