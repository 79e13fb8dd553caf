"""No change to a contest publishes a frozen verdict unless staff confirm it."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.wording import utc_time
from web.contests.tables import Contest, GhostAttempt, Participant
from web.core.columns import utc_now
from web.core.confirmation import confirm
from web.submissions.tables import Submission

_NOTED = "freezes before the request"
_MILLISECOND = timedelta(milliseconds=1)


def note_freeze(db: Session, contest: Contest) -> None:
    """Call it before changing the contest."""
    if contest.is_frozen:
        db.info.setdefault(_NOTED, {}).setdefault(
            contest.id, (contest.starts_at, contest.freezes_at)
        )


def confirm_publishing(db: Session, contest: Contest) -> None:
    """Asks if the changes since `note_freeze` show what it hid. Unfreezing is its own request."""
    before = db.info.get(_NOTED, {}).get(contest.id)
    if not before or contest.thawed_at:
        return
    starts_at, freezes_at = before
    if _shows_submission(db, contest, freezes_at) or _shows_ghost(db, contest, *before):
        # No count: submissions keep coming, and the question would never stay the same.
        shown = f"those before {utc_time(contest.freezes_at)}" if contest.freezes_at else "them all"
        confirm(
            db,
            "Publish frozen verdicts?",
            f"The freeze hides the verdicts from {utc_time(freezes_at)} on.",
            f"This change shows {shown} to everyone at once.",
            button="Publish them",
            facts=[starts_at, contest.starts_at],
        )


def _shows_submission(db: Session, contest: Contest, frozen_at: datetime) -> bool:
    shown = select(Submission.id).filter_by(contest_id=contest.id)
    shown = shown.where(Submission.created_at >= frozen_at)
    if contest.freezes_at:
        shown = shown.where(Submission.created_at < contest.freezes_at)
    return db.scalar(shown.limit(1)) is not None


def _shows_ghost(db: Session, contest: Contest, started_at: datetime, frozen_at: datetime) -> bool:
    """Their times count from the start."""
    public_for = min(contest.freezes_at or utc_now(), utc_now()) - contest.starts_at
    shown = select(GhostAttempt.id).join(Participant).where(Participant.contest_id == contest.id)
    shown = shown.where(GhostAttempt.at_ms >= (frozen_at - started_at) // _MILLISECOND)
    shown = shown.where(GhostAttempt.at_ms < public_for // _MILLISECOND)
    return db.scalar(shown.limit(1)) is not None
