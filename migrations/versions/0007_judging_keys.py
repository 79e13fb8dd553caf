"""Versions of a problem that judge alike need no regrade."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("problem_versions", sa.Column("judging_key", sa.Text))
