from datetime import datetime
from decimal import Decimal

from sqlalchemy import ForeignKey, Index, UniqueConstraint, and_
from sqlalchemy.orm import Mapped, mapped_column

from checkers.outcome import Verdict
from web.columns import Base, utc_now
from web.workers.leasing import Leased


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


class Judging(Leased):
    """Its report is a `judge.report.Report`; while it runs, only the tests so far."""

    __tablename__ = "judgings"
    __table_args__ = (
        UniqueConstraint("submission_id", "number"),
        Index(None, "state", "id"),
        Index(None, "verdict", "submission_id"),
        Index(None, "solved", "submission_id", "number"),
    )

    submission_id: Mapped[int] = mapped_column(ForeignKey("submissions.id"))
    number: Mapped[int]  # From 1, within its submission.
    language: Mapped[str]  # The submission's, repeated so that a claim reads one table.
    verdict: Mapped[Verdict | None]
    score: Mapped[Decimal | None]
    solved: Mapped[bool] = mapped_column(default=False)  # Accepted with the full score.
    cpu_ms: Mapped[int | None]  # The most that any test took.
    memory_kib: Mapped[int | None]


IS_CURRENT = and_(
    Judging.submission_id == Submission.id, Judging.number == Submission.current_judging
)
