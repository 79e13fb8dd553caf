"""Work that workers owe: claimed, held by a lease, and queued again when the lease runs out.

Each step is one UPDATE that names the state it leaves.
"""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Row, Select, Update, and_, bindparam, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from judge.protocol import LEASE_S, NOT_CURRENT
from web.columns import Base, utc_now
from web.refusals import ConflictError

LEASE = timedelta(seconds=LEASE_S)
MAX_ATTEMPTS = 3
_MAX_INTEGER = 2**31 - 1

Values = dict[str, object]

log = logging.getLogger(__name__)


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"  # Newer work overtook it. Never a submission's current judging.


UNFINISHED = (State.QUEUED, State.RUNNING)
CANCELLED: Values = {"state": State.CANCELLED, "lease_ends_at": None}
_REQUEUED = {"state": State.QUEUED, "lease_ends_at": None, "started_at": None, "report_json": None}


class Leased(Base):
    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    problem_version: Mapped[str]
    state: Mapped[State] = mapped_column(default=State.QUEUED)
    attempt: Mapped[int] = mapped_column(default=0)  # Only rises, so that a stale worker is known.
    lost_attempts: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    queued_at: Mapped[datetime] = mapped_column(default=utc_now)
    started_at: Mapped[datetime | None]
    lease_ends_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    # The worker's report once done; while it runs, its progress.
    report_json: Mapped[str | None] = mapped_column(deferred=True)

    @property
    def name(self) -> str:
        """For the log."""
        return f"{type(self).__name__} {self.id}"


Work = TypeVar("Work", bound=Leased)


def done_values(report_json: str) -> Values:
    ended = {"finished_at": utc_now(), "lease_ends_at": None}
    return {"state": State.DONE, "report_json": report_json, **ended}


class Leases(Generic[Work]):
    """The steps for one table, with their statements built once."""

    def __init__(self, table: type[Work], waiting: Select[int], *claimed: Any) -> None:
        """`waiting` selects the ids that a claim may take, best first; `claimed` is returned."""
        self._table, self._noun = table, table.__name__.lower()
        # On SQLite the UPDATE has the only write lock anyway.
        first = waiting.limit(1).with_for_update(skip_locked=True).scalar_subquery()
        self._claim = (
            update(table)
            .where(table.id == first, table.state == State.QUEUED)
            .values(state=State.RUNNING, attempt=table.attempt + 1)
            .returning(table.attempt, table.problem_version, *claimed)
        )
        self._progress = select(table.report_json).where(self._is_attempt_in(State.RUNNING))
        self._reported = select(table.id).where(self._is_attempt_in(State.DONE))
        self._update_held: Update = update(table).where(self._is_attempt_in(State.RUNNING))

    def claim(self, db: Session, worker: str, **parameters: object) -> Row[Any] | None:
        """The caller commits."""
        now = utc_now()
        values = {"worker": worker, "started_at": now, "lease_ends_at": now + LEASE}
        return db.connection().execute(self._claim, parameters | values).one_or_none()

    def progress_json(self, db: Session, work_id: int, attempt: int) -> str | None:
        return db.connection().scalar(self._progress, _held(work_id, attempt))

    def renew(self, db: Session, work_id: int, attempt: int, progress_json: str | None) -> None:
        values: Values = {"lease_ends_at": utc_now() + LEASE}
        if progress_json:
            values["report_json"] = progress_json
        is_held = self._change(db, work_id, attempt, values)
        db.commit()
        if not is_held:
            raise self._stale(work_id, attempt)

    def finish(self, db: Session, work_id: int, attempt: int, values: Values) -> bool:
        """False if the report is a repeat. The caller commits."""
        if self._change(db, work_id, attempt, values):
            return True
        if db.connection().scalar(self._reported, _held(work_id, attempt)):
            return False
        raise self._stale(work_id, attempt)

    def release(self, db: Session, work_id: int, attempt: int) -> Work | None:
        """Returns the work if this queued it again."""
        was_held = self._change(db, work_id, attempt, {**_REQUEUED})
        db.commit()
        return db.get(self._table, work_id) if was_held else None

    def retry(self, db: Session, work_id: int, attempt: int) -> Work | None:
        """As `release`, but it counts as a lost attempt. The last one is not queued again."""
        lost = self._table.lost_attempts + 1
        change = self._update_held.where(lost < MAX_ATTEMPTS).values(lost_attempts=lost)
        result = db.connection().execute(change, _held(work_id, attempt) | _REQUEUED)
        db.commit()
        return db.get(self._table, work_id) if result.rowcount else None

    def expire(
        self,
        db: Session,
        now: datetime,
        given_up: Callable[[str], Values],
        on_given_up: Callable[[Session, Work], None] | None = None,
    ) -> None:
        """`given_up` makes the result of work that lost its last attempt on the named worker.

        `on_given_up` runs in the transaction that stores that result.
        """
        table = self._table
        expired = (table.state == State.RUNNING, table.lease_ends_at < now)
        rows = select(table).where(*expired).execution_options(populate_existing=True)
        for row in db.scalars(rows).all():
            lost = row.lost_attempts + 1
            values: Values = {**_REQUEUED}
            if lost >= MAX_ATTEMPTS:
                # A new attempt number tells the last worker that this result is not its report.
                values = given_up(row.worker or "") | {"attempt": row.attempt + 1}
            change = update(table).where(table.id == row.id, table.attempt == row.attempt, *expired)
            result = db.connection().execute(change, values | {"lost_attempts": lost})
            if result.rowcount and lost >= MAX_ATTEMPTS and on_given_up:
                on_given_up(db, row)
            db.commit()
            if result.rowcount:
                log.warning(
                    "%s: worker %s fell silent (attempt %d of %d).",
                    *(row.name, row.worker, lost, MAX_ATTEMPTS),
                )

    def _is_attempt_in(self, state: State) -> ColumnElement[bool]:
        return and_(
            self._table.id == bindparam("work_id"),
            self._table.attempt == bindparam("held_attempt"),
            self._table.state == state,
        )

    def _change(self, db: Session, work_id: int, attempt: int, values: Values) -> bool:
        held = _held(work_id, attempt)
        return db.connection().execute(self._update_held, held | values).rowcount > 0

    def _stale(self, work_id: int, attempt: int) -> ConflictError:
        return ConflictError(f"Attempt {attempt} at {self._noun} {work_id} {NOT_CURRENT}")


def _held(work_id: int, attempt: int) -> Values:
    return {"work_id": work_id, "held_attempt": max(-1, min(attempt, _MAX_INTEGER))}
