from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.accounts.audit import AuditEvent
from web.accounts.tables import User
from web.contests.tables import Contest


class LogLine(NamedTuple):
    event: AuditEvent
    username: str
    contest_slug: str | None


def read_log(db: Session, offset: int, limit: int, contest_id: int | None = None) -> list[LogLine]:
    """The newest first."""
    lines = select(AuditEvent, User.username, Contest.slug).join_from(AuditEvent, User)
    lines = lines.outerjoin(Contest, Contest.id == AuditEvent.contest_id)
    if contest_id:
        lines = lines.where(AuditEvent.contest_id == contest_id)
    rows = db.execute(lines.order_by(AuditEvent.id.desc()).offset(offset).limit(limit))
    return [LogLine(*row) for row in rows]
