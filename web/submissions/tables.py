from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint, and_
from sqlalchemy.orm import Mapped, mapped_column

from checkers.outcome import Verdict
from web.columns import Base, utc_now


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"  # A rejudge overtook it. Never a submission's current judging.


UNFINISHED = (State.QUEUED, State.RUNNING)


class Submission(Base):
    __tablename__ = "submissions"
    __table_args__ = (Index(None, "user_id", "id"), Index(None, "problem_id", "id"))

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"))
    language: Mapped[str]
    source: Mapped[str]  # A digest.
    file_name: Mapped[str]  # Empty if it was typed.
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    judging_count: Mapped[int] = mapped_column(default=1)
    current_judging: Mapped[int] = mapped_column(default=1)  # The `number` of the one that counts.


class Judging(Base):
    __tablename__ = "judgings"
    __table_args__ = (
        UniqueConstraint("submission_id", "number"),
        Index(None, "state", "id"),
        Index(None, "verdict", "submission_id"),
        Index(None, "solved", "submission_id", "number"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    number: Mapped[int]  # From 1, within its submission.
    problem_version: Mapped[str]
    language: Mapped[str]  # The submission's, repeated so that a claim reads one table.
    state: Mapped[State] = mapped_column(default=State.QUEUED)
    attempt: Mapped[int] = mapped_column(default=0)  # Only rises, so that a stale worker is known.
    lost_attempts: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    queued_at: Mapped[datetime] = mapped_column(default=utc_now)
    started_at: Mapped[datetime | None]
    lease_ends_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]
    verdict: Mapped[Verdict | None]
    score: Mapped[Decimal | None]
    solved: Mapped[bool] = mapped_column(default=False)  # Accepted with the full score.
    cpu_ms: Mapped[int | None]  # The most that any test took.
    memory_kib: Mapped[int | None]
    # A `judge.report.Report` once done; while it runs, only the tests so far.
    report_json: Mapped[str | None] = mapped_column(deferred=True)


IS_CURRENT = and_(
    Judging.submission_id == Submission.id, Judging.number == Submission.current_judging
)
