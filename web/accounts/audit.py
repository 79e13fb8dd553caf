from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from web.core.columns import Base, utc_now


class AuditEvent(Base):
    __tablename__ = "deeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"), index=True)
    text: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)
