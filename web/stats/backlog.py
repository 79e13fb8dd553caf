"""The state of the queue, for the staff's page and for metrics."""

import json
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from web.core.columns import utc_now
from web.jobs.queue import Priority, State
from web.submissions.history import Entry
from web.submissions.tables import Judging


class Backlog(NamedTuple):
    priority: Priority
    language: str
    size: int
    longest_wait: timedelta


def backlogs(db: Session) -> list[Backlog]:
    """The most urgent first."""
    kind = (Judging.priority, Judging.language)
    waiting = select(*kind, func.count(), func.min(Judging.queued_at))
    rows = db.execute(waiting.where(Judging.state == State.QUEUED).group_by(*kind).order_by(*kind))
    now = utc_now()
    return [
        Backlog(Priority(priority), language, size, max(now - since, timedelta()))
        for priority, language, size, since in rows
    ]


def judge_error_causes(db: Session, failed: Sequence[Entry]) -> dict[int, str]:
    """For staff, by submission."""
    ids = [entry.judging.id for entry in failed]
    rows = db.execute(select(Judging.submission_id, Judging.report_json).where(Judging.id.in_(ids)))
    return {number: json.loads(report or "{}").get("message", "") for number, report in rows}
