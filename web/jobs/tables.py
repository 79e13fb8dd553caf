from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from web.core.columns import Base


class WorkerRow(Base):
    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    status_json: Mapped[str]  # A `judge.protocol.WorkerStatus`.
    seen_at: Mapped[datetime]
