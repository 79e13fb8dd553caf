"""Moving an end that has passed changes the results, so it asks first."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from judge.wording import counted, utc_time
from web.contests.tables import Contest, Participant
from web.core.confirmation import confirm
from web.core.standings.model import ParticipantKind
from web.submissions.tables import Submission


@contextmanager
def confirming_new_end(db: Session, contest: Contest) -> Iterator[None]:
    """Goes round a change to the contest's end, or to someone's extra time."""
    was_over, was_frozen, were_late = contest.is_over, contest.is_frozen, _late(db, contest)
    yield
    late, changes = _late(db, contest), []
    if was_over and not contest.is_over:
        changes.append(
            f"The contest is over. It would run again until {utc_time(contest.closes_at)}."
        )
        if contest.is_frozen and not was_frozen:
            changes.append("The scoreboard would be frozen again.")
    if count := len(were_late - late):
        changes.append(f"{counted(count, 'submission')} made after the end would become official.")
    if count := len(late - were_late):
        changes.append(f"{counted(count, 'official submission')} would be too late to count.")
    if changes:
        confirm(db, "Move an end that has passed?", *changes, button="Move it")


def _late(db: Session, contest: Contest) -> set[int]:
    """The contestants' submissions that came after their own end."""
    rows = db.execute(
        select(Submission.id, Submission.created_at, Participant.extra_minutes)
        .join(Participant)
        .where(Submission.contest_id == contest.id, Submission.created_at >= contest.ends_at)
        .where(Participant.kind == ParticipantKind.OFFICIAL, ~Submission.is_ignored)
    )
    return {id_ for id_, at, extra in rows if at >= contest.ends_at + timedelta(minutes=extra)}
