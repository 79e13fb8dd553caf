"""Recovers from lost workers and lost messages. Any number of sweepers may run at once."""

import logging
import threading
import time
from collections import Counter
from datetime import datetime, timedelta

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from checkers.outcome import Verdict
from judge.protocol import HEARTBEAT_INTERVAL_S
from judge.report import Report
from web.accounts.tokens import forget_expired_logins
from web.columns import utc_now
from web.database import connect, open_session
from web.rate_limits import forget_ended_windows
from web.settings import Settings
from web.submissions.leases import LEASE, REQUEUED, finished_values
from web.submissions.tables import Judging, State
from web.workers.roster import live_workers
from web.workers.waker import Waker

SWEEP_INTERVAL_S = 1
TIDY_INTERVAL_S = 600
QUEUED_TOO_LONG = timedelta(seconds=2)
MAX_ATTEMPTS = 3
TWO_HEARTBEATS_S = 2 * HEARTBEAT_INTERVAL_S

log = logging.getLogger(__name__)


def run_sweeper(settings: Settings, stop: threading.Event) -> None:
    engine = connect(settings)
    waker = Waker(settings)
    reachable_since_s = tidied_at_s = time.monotonic()
    is_failing = False
    while not stop.wait(SWEEP_INTERVAL_S):
        try:
            with open_session(engine) as db:
                # While the site was down no worker could renew its lease; give them time to.
                if time.monotonic() - reachable_since_s > TWO_HEARTBEATS_S:
                    expire_leases(db, utc_now())
                for language, count in wake_ups_needed(db, utc_now()).items():
                    waker.wake(language, count)
                if time.monotonic() - tidied_at_s > TIDY_INTERVAL_S:
                    tidy(db)
                    tidied_at_s = time.monotonic()
            is_failing = False
        except Exception as error:  # Whatever it was, queued work needs the next sweep.
            if not is_failing:
                log.warning("The sweep failed, and will keep trying: %s", error)
            is_failing = True
            reachable_since_s = time.monotonic()
    engine.dispose()


def expire_leases(db: Session, now: datetime) -> None:
    expired = (Judging.state == State.RUNNING, Judging.lease_ends_at < now)
    rows = db.execute(
        select(
            Judging.id,
            Judging.submission_id,
            Judging.attempt,
            Judging.lost_attempts,
            Judging.worker,
        ).where(*expired)
    ).all()
    for row in rows:
        lost = row.lost_attempts + 1
        values: dict[str, object] = {**REQUEUED}
        if lost >= MAX_ATTEMPTS:
            # A new attempt number tells the last worker that this result is not its report.
            values = finished_values(_given_up(row.worker), now) | {"attempt": row.attempt + 1}
        change = update(Judging).where(Judging.id == row.id, Judging.attempt == row.attempt)
        result = db.connection().execute(change.where(*expired), values | {"lost_attempts": lost})
        db.commit()
        if result.rowcount:
            log.warning(
                "Submission %d: worker %s fell silent (attempt %d of %d).",
                *(row.submission_id, row.worker, lost, MAX_ATTEMPTS),
            )


def wake_ups_needed(db: Session, now: datetime) -> dict[str, int]:
    """One for each idle slot that could take overdue work, so a long queue sends none."""
    overdue = db.execute(
        select(Judging.language, func.count())
        .where(Judging.state == State.QUEUED, Judging.queued_at < now - QUEUED_TOO_LONG)
        .group_by(Judging.language)
    ).all()
    if not overdue:
        return {}
    lately_renewed = now + LEASE - timedelta(seconds=TWO_HEARTBEATS_S)
    busy = Counter(
        db.scalars(
            select(Judging.worker).where(
                Judging.state == State.RUNNING, Judging.lease_ends_at > lately_renewed
            )
        )
    )
    workers = live_workers(db)
    needed = {}
    for language, waiting in overdue:
        able = (worker.status for worker in workers if worker.has(language))
        if idle := sum(max(0, status.slots - busy[status.name]) for status in able):
            needed[language] = min(waiting, idle)
    return needed


def tidy(db: Session) -> None:
    forget_ended_windows(db)
    forget_expired_logins(db)
    db.commit()


def _given_up(worker: str | None) -> Report:
    cause = f"Judging was interrupted {MAX_ATTEMPTS} times."
    return Report(
        verdict=Verdict.JE,
        message=f"{cause} The last worker to fall silent was {worker}.",
        public_message=cause,
    )
