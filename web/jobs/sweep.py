"""Recovers from lost workers and lost messages. Any number of sweepers may run at once."""

import logging
import threading
import time
from collections import Counter
from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from judge.protocol import HEARTBEAT_INTERVAL_S
from judge.queue import CHORES, TRIALS
from web.accounts.tokens import forget_expired_logins
from web.authoring import queue
from web.authoring.tables import ProblemJob
from web.core.columns import utc_now
from web.core.database import connect, open_session
from web.core.rate_limits import forget_ended_windows
from web.core.settings import Settings
from web.jobs.queue import LEASE, State
from web.jobs.waker import Waker
from web.jobs.workers import live_workers
from web.runs import queue as trials
from web.submissions import queue as leases
from web.submissions.tables import Judging

SWEEP_INTERVAL_S = 1
TIDY_INTERVAL_S = 600
QUEUED_TOO_LONG = timedelta(seconds=2)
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
                for topic, count in wake_ups_needed(db, utc_now()).items():
                    waker.wake(topic, count)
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
    leases.expire(db, now)
    queue.expire(db, now)
    trials.expire(db, now)


def wake_ups_needed(db: Session, now: datetime) -> dict[str, int]:
    """One for each idle slot that could take overdue work, so a long queue sends none."""
    overdue = db.execute(
        select(Judging.language, func.count())
        .where(Judging.state == State.QUEUED, Judging.queued_at < now - QUEUED_TOO_LONG)
        .group_by(Judging.language)
    ).all()
    overdue_kinds = db.scalars(
        select(ProblemJob.kind)
        .where(ProblemJob.state == State.QUEUED, ProblemJob.queued_at < now - QUEUED_TOO_LONG)
        .distinct()
    ).all()
    trial_languages = trials.overdue_languages(db, now - QUEUED_TOO_LONG)
    if not overdue and not overdue_kinds and not trial_languages:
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
    in_hand = db.execute(
        select(ProblemJob.worker, ProblemJob.kind).where(ProblemJob.state == State.RUNNING)
    ).all()
    for status in (worker.status for worker in workers):
        kinds_free = (kind for kind in overdue_kinds if (status.name, kind) not in in_hand)
        if status.slots > busy[status.name] and any(kinds_free):
            needed[CHORES] = needed.get(CHORES, 0) + 1
    for worker in workers:
        can_try = any(not language or worker.has(language) for language in trial_languages)
        if can_try and worker.status.slots > busy[worker.status.name]:
            needed[TRIALS] = needed.get(TRIALS, 0) + 1
    return needed


def tidy(db: Session) -> None:
    forget_ended_windows(db)
    forget_expired_logins(db)
    trials.forget_old_runs(db)
    db.commit()
