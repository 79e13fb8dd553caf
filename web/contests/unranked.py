"""Says of a submission to a contest why the scoreboard leaves it out, if it does."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from web.contests.participation import Participation
from web.contests.tables import Contest, ContestProblem, Participant
from web.submissions.tables import Submission


class Unranked(NamedTuple):
    label: str
    reason: str


IGNORED = Unranked("Ignored", "Staff have ignored it. It counts for nothing and costs nothing.")
VIRTUAL = Unranked("Virtual", "It counts in a virtual run, and not on the official scoreboard.")

_IS_LISTED = and_(
    ContestProblem.contest_id == Contest.id, ContestProblem.problem_id == Submission.problem_id
)
_WITH_CONTESTS = (
    select(Submission, Contest, Participant, ContestProblem.position.is_not(None))
    .join(Contest, Contest.id == Submission.contest_id)
    .outerjoin(Participant, Participant.id == Submission.participant_id)
    .outerjoin(ContestProblem, _IS_LISTED)
)


def unranked_among(db: Session, submissions: Iterable[Submission]) -> dict[int, Unranked]:
    """By id. Those that count, and those made outside any contest, are left out."""
    if not (ids := [each.id for each in submissions if each.contest_id]):
        return {}
    rows = db.execute(_WITH_CONTESTS.where(Submission.id.in_(ids)))
    return {row[0].id: found for row in rows if (found := _unranked(*row))}


def _unranked(
    submission: Submission, contest: Contest, who: Participant | None, is_listed: bool
) -> Unranked | None:
    if submission.is_ignored:
        return IGNORED
    own = Participation(contest, official=who, virtual=who if who and who.starts_at else None)
    if submission.created_at < own.starts_at:
        reason = "It was sent before the start"
    elif submission.created_at >= own.ends_at:
        reason = "It was sent after the time was up"
    elif who is None:
        reason = "Its author was not taking part"
    elif who.is_disqualified:
        reason = "Its author is disqualified"
    elif not is_listed:
        reason = "Its problem is no longer in the contest"
    else:
        return VIRTUAL if own.virtual else None
    return Unranked("Unranked", f"{reason}, so it does not count on the scoreboard.")
