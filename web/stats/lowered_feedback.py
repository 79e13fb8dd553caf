"""Where an assignment's hidden results lower a contest's feedback to verdicts only."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.catalog.feedback import FeedbackLevel
from web.catalog.tables import ProblemRecord
from web.contests.tables import Contest, ContestProblem
from web.core.columns import utc_now
from web.courses.activity import AssignmentActivity
from web.courses.grading.rules import Reveal
from web.courses.tables import Assignment

_SHARED = (
    select(ProblemRecord.title)
    .join(ContestProblem)
    .join(Contest)
    .where(AssignmentActivity.hidden_problems)
    .distinct()
    .order_by(ProblemRecord.title)
)


def lowered_in(db: Session, contest: Contest) -> Sequence[str]:
    """The titles of its problems that are affected."""
    if contest.is_over or contest.feedback is FeedbackLevel.VERDICT:
        return []
    return db.scalars(_SHARED.where(Contest.id == contest.id)).all()


def lowered_by(db: Session, assignment: Assignment) -> Sequence[str]:
    """Only for running contests: what a later one will ask is a secret from a lecturer too."""
    hiding = [each.problem_id for each in assignment.problems if each.reveal is not Reveal.ALWAYS]
    is_running = (Contest.starts_at <= utc_now(), Contest.closes_at > utc_now())
    return db.scalars(_SHARED.where(ProblemRecord.id.in_(hiding), *is_running)).all()
