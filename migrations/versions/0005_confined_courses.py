"""Staff can keep a course to its own problems."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column(
        "courses", sa.Column("is_confined", sa.Boolean, nullable=False, server_default=sa.false())
    )
