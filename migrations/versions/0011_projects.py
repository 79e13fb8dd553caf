"""A submission may have several files, and a comment says which it is on."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("submissions", sa.Column("manifest", sa.Text))
    op.add_column(
        "line_comments", sa.Column("file", sa.Integer, nullable=False, server_default="1")
    )
