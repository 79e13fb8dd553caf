"""Jobs that workers owe: claimed, held by a lease, and queued again when the lease runs out.

Each step is one UPDATE that names the state it leaves.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Row, Select, Update, and_, bindparam, select, update
from sqlalchemy.orm import Mapped, Session, mapped_column

from judge.protocol import NOT_CURRENT, Attempt, ClaimedJob, Heartbeat
from web.core.columns import Base, utc_now
from web.core.errors import ConflictError
from web.core.site import Site

MAX_ATTEMPTS = 3
_MAX_INTEGER = 2**31 - 1

Values = dict[str, object]

log = logging.getLogger(__name__)


class Priority(IntEnum):
    """The least is judged first."""

    HIGH = 10
    ORDINARY = 20
    REJUDGE = 30


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"  # Newer work overtook it. Never a submission's current judging.


UNFINISHED = (State.QUEUED, State.RUNNING)
CANCELLED: Values = {"state": State.CANCELLED, "lease_ends_at": None}
_REQUEUED = {"state": State.QUEUED, "lease_ends_at": None, "started_at": None, "report_json": None}


class LeasedJob(Base):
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


Claim = TypeVar("Claim", bound=BaseModel)
Final = TypeVar("Final", bound=Attempt)


def done_values(report_json: str) -> Values:
    ended = {"finished_at": utc_now(), "lease_ends_at": None}
    return {"state": State.DONE, "report_json": report_json, **ended}


def interrupted(worker: str) -> str:
    return f"The work was interrupted {MAX_ATTEMPTS} times, the last time on {worker}."


class JobQueue(ABC, Generic[Claim, Final]):
    """A kind of job fills in the abstract methods, and is listed in `web/app.py`."""

    name: ClassVar[str]  # In the worker API's addresses.
    claim_model: type[Claim]
    report_model: type[Final]

    def __init__(self, table: type[LeasedJob], waiting: Select[int], *claimed: Any) -> None:
        """`waiting` selects the ids that a claim may take, best first; `claimed` is returned."""
        self.table = table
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

    @abstractmethod
    def claim(self, db: Session, site: Site, request: Claim) -> ClaimedJob | None:
        """Calls `_lease`, and makes the worker's message of its row."""

    @abstractmethod
    def progress(self, db: Session, job_id: int, beat: Heartbeat) -> str | None:
        """The JSON to store of a heartbeat, if it brings news."""

    @abstractmethod
    def report(self, db: Session, site: Site, job_id: int, final: Final) -> None:
        """Calls `_finish`, and acts on the result if it is new."""

    @abstractmethod
    def failure(self, attempt: int, worker: str) -> Final:
        """The report on a job that has lost its last attempt."""

    @abstractmethod
    def topic(self, language: str) -> str:
        """Where a message wakes a worker for such a job."""

    def tidy(self, db: Session) -> None:
        """Deletes jobs that nobody will ask for again."""

    def heartbeat(self, db: Session, site: Site, job_id: int, beat: Heartbeat) -> None:
        values: Values = {"lease_ends_at": _lease_end(site)}
        if progress_json := self.progress(db, job_id, beat):
            values["report_json"] = progress_json
        if not self._change(db, job_id, beat.attempt, values):
            raise self._stale(job_id, beat.attempt)

    def release(self, db: Session, job_id: int, attempt: int) -> bool:
        """Whether this queued the job again. The sweep wakes a worker for it."""
        return self._change(db, job_id, attempt, {**_REQUEUED})

    def expire(self, db: Session, site: Site, job: LeasedJob, now: datetime) -> None:
        """Does nothing if the lease has been renewed since the job was read."""
        lost, attempt, worker = job.lost_attempts + 1, job.attempt, job.worker or ""
        # A new attempt number tells the last worker that the failure is not its report.
        values = {"attempt": attempt + 1} if lost >= MAX_ATTEMPTS else _REQUEUED
        change = self._update_held.where(self.table.lease_ends_at < now).values(lost_attempts=lost)
        if db.connection().execute(change, _held(job.id, attempt) | values).rowcount:
            said = "%s: worker %s fell silent (attempt %d of %d)."
            log.warning(said, job.name, worker, lost, MAX_ATTEMPTS)
            if lost >= MAX_ATTEMPTS:
                self.report(db, site, job.id, self.failure(attempt + 1, worker))

    def _lease(self, db: Session, site: Site, worker: str, **wanted: object) -> Row[Any] | None:
        values = {"worker": worker, "started_at": utc_now(), "lease_ends_at": _lease_end(site)}
        return db.connection().execute(self._claim, wanted | values).one_or_none()

    def _progress_json(self, db: Session, job_id: int, attempt: int) -> str | None:
        return db.connection().scalar(self._progress, _held(job_id, attempt))

    def _finish(self, db: Session, job_id: int, attempt: int, values: Values) -> bool:
        """False if the report is a repeat."""
        if self._change(db, job_id, attempt, values):
            return True
        if db.connection().scalar(self._reported, _held(job_id, attempt)):
            return False
        raise self._stale(job_id, attempt)

    def _retry(self, db: Session, job_id: int, attempt: int) -> bool:
        """As `release`, but it counts as a lost attempt. The last one is not queued again."""
        lost = self.table.lost_attempts + 1
        change = self._update_held.where(lost < MAX_ATTEMPTS).values(lost_attempts=lost)
        return db.connection().execute(change, _held(job_id, attempt) | _REQUEUED).rowcount > 0

    def _is_attempt_in(self, state: State) -> ColumnElement[bool]:
        job = self.table
        return and_(
            job.id == bindparam("job_id"), job.attempt == bindparam("held"), job.state == state
        )

    def _change(self, db: Session, job_id: int, attempt: int, values: Values) -> bool:
        held = _held(job_id, attempt)
        return db.connection().execute(self._update_held, held | values).rowcount > 0

    def _stale(self, job_id: int, attempt: int) -> ConflictError:
        noun = self.name.removesuffix("s")
        return ConflictError(f"Attempt {attempt} at {noun} {job_id} {NOT_CURRENT}")


Queues = Sequence[JobQueue[Any, Any]]


def _lease_end(site: Site) -> datetime:
    return utc_now() + timedelta(seconds=site.settings.lease_s)


def _held(job_id: int, attempt: int) -> Values:
    return {"job_id": job_id, "held": max(-1, min(attempt, _MAX_INTEGER))}
