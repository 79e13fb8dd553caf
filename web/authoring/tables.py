from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from judge.protocol import ProblemJobKind
from web.core.columns import Base, utc_now
from web.jobs.queue import LeasedJob


class ProblemJob(LeasedJob):
    """A worker's work on a problem. Its report is a `judge.protocol.ProblemJobReport`."""

    __tablename__ = "chores"
    __table_args__ = (Index(None, "state", "id"), Index(None, "problem_version", "id"))

    kind: Mapped[ProblemJobKind]


class Outcome(StrEnum):
    WAITING = "waiting"
    APPLIED = "applied"
    UNCHANGED = "unchanged"  # It equalled the current version.
    FAILED = "refused"  # It could not be prepared.
    CONFLICT = "overtaken"  # Another change came first, and this one would have undone it.


class Change(Base):
    """An upload or an edit on its way to being a problem's current version."""

    __tablename__ = "changes"
    __table_args__ = (Index(None, "chore_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    slug: Mapped[str]
    title: Mapped[str]
    origin: Mapped[str]  # For the list of versions: "Imported from sum.zip".
    proposed: Mapped[str]  # The digest of its manifest, which may be unprepared.
    replaces: Mapped[str | None]  # The version that its author saw as current. None: a new problem.
    draft: Mapped[str | None] = mapped_column("worksheet")  # Its digest. None for an import.
    warnings: Mapped[list[str]] = mapped_column(JSON)
    outcome: Mapped[Outcome] = mapped_column(default=Outcome.WAITING)
    cause: Mapped[str] = mapped_column(default="")  # Of a failure.
    job_id: Mapped[int | None] = mapped_column("chore_id", ForeignKey("chores.id"))
    version_number: Mapped[int | None]  # What it became.
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
