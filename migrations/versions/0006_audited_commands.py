"""An audit event may have no user, as when a command did it."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    with op.batch_alter_table("deeds") as table:
        table.alter_column("user_id", existing_type=sa.Integer, nullable=True)
