from datetime import datetime

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from web.catalog.feedback import FeedbackLevel
from web.core.columns import Base, utc_now


class ProblemRecord(Base):
    """A problem's place on the site. What it asks is in the manifest that `version` names."""

    __tablename__ = "problems"

    id: Mapped[int] = mapped_column(primary_key=True)
    slug: Mapped[str] = mapped_column(unique=True)
    title: Mapped[str]
    version: Mapped[str]
    published: Mapped[bool]
    # The version that came with Adjudge. While it is the current one, upgrades may replace it.
    bundled_version: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    changed_at: Mapped[datetime | None]  # When staff last chose its version.
    feedback: Mapped[FeedbackLevel] = mapped_column(server_default=FeedbackLevel.FULL)


class ProblemVersion(Base):
    __tablename__ = "problem_versions"
    __table_args__ = (UniqueConstraint("problem_id", "number"),)

    problem_id: Mapped[int] = mapped_column(ForeignKey("problems.id"), primary_key=True)
    version: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int]  # From 1, within its problem.
    origin: Mapped[str]
    author_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    warnings: Mapped[list[str]] = mapped_column(JSON)  # From reading its files.
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
    judging_key: Mapped[str | None]  # Equal for versions that give the same results.
