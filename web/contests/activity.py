"""What contests keep from the rest of the site, as conditions for its queries."""

from sqlalchemy import ColumnElement, and_, exists, or_, select
from sqlalchemy.orm import aliased

from web.accounts.tables import User
from web.catalog.tables import ProblemRecord
from web.contests.tables import Contest, ContestProblem, Practice, Registration, TeamMember
from web.core.columns import utc_now
from web.submissions.tables import Submission

_contest = aliased(Contest)  # The query may have a contest of its own.
_problem = aliased(ContestProblem)
_HOLDING_THE_PROBLEM = (
    select(_problem.contest_id).join(_contest).where(_problem.problem_id == ProblemRecord.id)
)


def is_held_back() -> ColumnElement[bool]:
    """Of a `ProblemRecord`: a contest keeps it out of practice for now."""
    now = utc_now()
    return _HOLDING_THE_PROBLEM.where(
        or_(
            and_(_contest.practice == Practice.AFTER_START, _contest.starts_at > now),
            and_(_contest.practice == Practice.AFTER_END, _contest.closes_at > now),
        )
    ).exists()


def is_in_contest_open_to(viewer: User | None) -> ColumnElement[bool]:
    """Of a `ProblemRecord`: `Participation.reads_problems` holds in some contest that has it."""
    is_admitted = _contest.admission == Registration.OPEN
    if viewer:
        is_admitted |= exists().where(
            TeamMember.contest_id == _contest.id, TeamMember.user_id == viewer.id
        )
    return _HOLDING_THE_PROBLEM.where(_contest.starts_at <= utc_now(), is_admitted).exists()


def is_public_result() -> ColumnElement[bool]:
    """Of a `Submission`: its verdict may be counted or shown where anyone can see."""
    is_secret = exists().where(
        _contest.id == Submission.contest_id,
        or_(
            _contest.starts_at > utc_now(),
            and_(_contest.thawed_at.is_(None), _contest.freezes_at <= Submission.created_at),
        ),
    )
    return and_(~Submission.is_ignored, or_(Submission.contest_id.is_(None), ~is_secret))
