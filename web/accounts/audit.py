from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, Session, mapped_column

from web.accounts.tables import User
from web.core.columns import Base, utc_now

_AUDITED = "has audited"


class AuditEvent(Base):
    __tablename__ = "deeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))  # None: a command.
    contest_id: Mapped[int | None] = mapped_column(ForeignKey("contests.id"), index=True)
    text: Mapped[str]
    created_at: Mapped[datetime] = mapped_column(default=utc_now)


def audit(db: Session, user: User | None, text: str, contest_id: int | None = None) -> None:
    """Goes into the caller's transaction, so it is kept only if the action is."""
    db.add(AuditEvent(user_id=user.id if user else None, contest_id=contest_id, text=text))
    db.info[_AUDITED] = True


def has_audited(db: Session) -> bool:
    return _AUDITED in db.info
