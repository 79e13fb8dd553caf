from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from web.accounts.audit import AuditEvent
from web.accounts.tables import User
from web.contests.tables import Contest


def read_log(
    db: Session, offset: int, limit: int, contest_id: int | None = None
) -> Sequence[tuple[AuditEvent, str | None, str | None]]:
    """The newest first, each with its username, unless a command did it, and its contest's slug."""
    lines = select(AuditEvent, User.username, Contest.slug).outerjoin_from(AuditEvent, User)
    lines = lines.outerjoin(Contest, Contest.id == AuditEvent.contest_id)
    if contest_id:
        lines = lines.where(AuditEvent.contest_id == contest_id)
    return db.execute(lines.order_by(AuditEvent.id.desc()).offset(offset).limit(limit)).all()
