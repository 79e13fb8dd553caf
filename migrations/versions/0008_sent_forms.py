"""The forms that have acted."""

import sqlalchemy as sa
from alembic import op

from migrations.columns import index, required

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "sent_forms",
        required("digest", sa.Text),
        sa.Column("encrypted_response", sa.Text),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("digest", name="pk_sent_forms"),
    )
    index("sent_forms", "created_at")
