"""Feedback levels, exhibits and trials."""

import sqlalchemy as sa
from alembic import op

from migrations.columns import CHOICE, index, required

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table, level in {
        "problems": "full",
        "contests": "verdict",
        "assignments": "message",
    }.items():
        op.add_column(table, sa.Column("feedback", CHOICE, nullable=False, server_default=level))
    # Whoever added these was told that their tests stay secret.
    op.execute("UPDATE problems SET feedback = 'message' WHERE bundled_version IS NULL")
    op.create_table(
        "exhibits",
        required("judging_id", sa.Integer),
        required("exhibit_json", sa.Text),
        sa.PrimaryKeyConstraint("judging_id", name="pk_exhibits"),
        _owner("exhibits", "judging_id", "judgings"),
    )
    op.create_table(
        "trials",
        required("id", sa.Integer),
        required("kind", CHOICE),
        required("user_id", sa.Integer),
        required("problem_id", sa.Integer),
        sa.Column("submission_id", sa.Integer),
        required("language", sa.Text),
        required("task_json", sa.Text),
        required("problem_version", sa.Text),
        required("state", CHOICE),
        required("attempt", sa.Integer),
        required("lost_attempts", sa.Integer),
        sa.Column("worker", sa.Text),
        required("queued_at", sa.DateTime),
        sa.Column("started_at", sa.DateTime),
        sa.Column("lease_ends_at", sa.DateTime),
        sa.Column("finished_at", sa.DateTime),
        sa.Column("report_json", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_trials"),
        _owner("trials", "user_id", "users"),
        _owner("trials", "problem_id", "problems"),
        _owner("trials", "submission_id", "submissions"),
        sqlite_autoincrement=True,
    )
    index("trials", "state", "id")
    index("trials", "user_id")
    index("trials", "submission_id", "id")


def _owner(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [f"{target}.id"], name=name, ondelete="CASCADE")
