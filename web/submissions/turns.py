"""Takes people in turn, so that one's hundred submissions do not hold up another's one.

Within a priority, the least turn is judged first. A submission joins the round after the one being
served, or the round after its author's last, if that is later. So nobody waits for ever.
"""

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from web.jobs.queue import Priority, State
from web.submissions.tables import Judging, Submission

RECENT_SUBMISSIONS = 32  # The very last may be judged already, or wait at another priority.

_WAITS = (Judging.state == State.QUEUED, Judging.priority == bindparam("priority"))
_TURN_IF_WAITING = select(Judging.turn).where(
    *_WAITS, Judging.submission_id == Submission.id, Judging.number == 1
)
_OWN = (
    select(_TURN_IF_WAITING.scalar_subquery().label("turn"))
    .select_from(Submission)
    .where(Submission.user_id == bindparam("user_id"))
    .order_by(Submission.id.desc())
    .limit(RECENT_SUBMISSIONS)
    .subquery()
)
_TURNS = select(
    select(func.min(Judging.turn)).where(*_WAITS).scalar_subquery(),
    select(func.max(_OWN.c.turn)).scalar_subquery(),
)


def next_turn(db: Session, user_id: int, priority: Priority) -> int:
    """Ask before adding the submission."""
    turns = db.connection().execute(_TURNS, {"user_id": user_id, "priority": priority}).one()
    return int(max(turn or 0 for turn in turns)) + 1
