"""A student's course page tells of comments that they have not opened yet."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    # Nobody knows whether the older ones were read, and calling a term's worth new would mislead.
    op.add_column(
        "line_comments",
        sa.Column("is_unread", sa.Boolean, nullable=False, server_default=sa.false()),
    )
