"""An autograder may hide a judging's score for a time."""

import sqlalchemy as sa
from alembic import op

from migrations.columns import CHOICE

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("judgings", sa.Column("visibility", CHOICE))
