"""Accounts, problems, submissions, judgings, workers, chores and changes."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from migrations.columns import CHOICE, index, reference, required

revision = "0001"
down_revision = None


def lease_columns() -> list[sa.Column[Any]]:
    return [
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
    ]


def upgrade() -> None:
    op.create_table(
        "users",
        required("id", sa.Integer),
        required("username", sa.Text),
        required("username_key", sa.Text),
        required("password_hash", sa.Text),
        required("role", CHOICE),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
        sa.UniqueConstraint("username_key", name="uq_users_username_key"),
    )
    op.create_table(
        "tokens",
        required("id", sa.Integer),
        required("user_id", sa.Integer),
        required("kind", CHOICE),
        required("name", sa.Text),
        required("secret_hash", sa.Text),
        required("created_at", sa.DateTime),
        sa.Column("expires_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("secret_hash", name="uq_tokens_secret_hash"),
        reference("tokens", "user_id", "users"),
        sqlite_autoincrement=True,
    )
    index("tokens", "user_id")
    op.create_table(
        "rate_windows",
        required("name", sa.Text),
        required("used", sa.Integer),
        required("ends_at", sa.DateTime),
        sa.PrimaryKeyConstraint("name", name="pk_rate_windows"),
    )
    op.create_table(
        "problems",
        required("id", sa.Integer),
        required("slug", sa.Text),
        required("title", sa.Text),
        required("version", sa.Text),
        required("published", sa.Boolean),
        sa.Column("bundled_version", sa.Text),
        required("created_at", sa.DateTime),
        sa.Column("changed_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_problems"),
        sa.UniqueConstraint("slug", name="uq_problems_slug"),
    )
    op.create_table(
        "problem_versions",
        required("problem_id", sa.Integer),
        required("version", sa.Text),
        required("number", sa.Integer),
        required("origin", sa.Text),
        sa.Column("author_id", sa.Integer),
        required("warnings", sa.JSON),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("problem_id", "version", name="pk_problem_versions"),
        sa.UniqueConstraint("problem_id", "number", name="uq_problem_versions_problem_id_number"),
        reference("problem_versions", "problem_id", "problems"),
        reference("problem_versions", "author_id", "users"),
    )
    op.create_table(
        "submissions",
        required("id", sa.Integer),
        required("user_id", sa.Integer),
        required("problem_id", sa.Integer),
        required("language", sa.Text),
        required("source", sa.Text),
        required("file_name", sa.Text),
        required("created_at", sa.DateTime),
        required("judging_count", sa.Integer),
        required("current_judging", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        reference("submissions", "user_id", "users"),
        reference("submissions", "problem_id", "problems"),
    )
    index("submissions", "user_id", "id")
    index("submissions", "problem_id", "id")
    op.create_table(
        "judgings",
        required("id", sa.Integer),
        required("submission_id", sa.Integer),
        required("number", sa.Integer),
        required("language", sa.Text),
        sa.Column("verdict", CHOICE),
        sa.Column("score", sa.Text),
        required("solved", sa.Boolean),
        sa.Column("cpu_ms", sa.Integer),
        sa.Column("memory_kib", sa.Integer),
        *lease_columns(),
        sa.PrimaryKeyConstraint("id", name="pk_judgings"),
        sa.UniqueConstraint("submission_id", "number", name="uq_judgings_submission_id_number"),
        reference("judgings", "submission_id", "submissions"),
    )
    index("judgings", "state", "id")
    index("judgings", "verdict", "submission_id")
    index("judgings", "solved", "submission_id", "number")
    op.create_table(
        "workers",
        required("name", sa.Text),
        required("status_json", sa.Text),
        required("seen_at", sa.DateTime),
        sa.PrimaryKeyConstraint("name", name="pk_workers"),
    )
    op.create_table(
        "chores",
        required("id", sa.Integer),
        required("kind", CHOICE),
        *lease_columns(),
        sa.PrimaryKeyConstraint("id", name="pk_chores"),
    )
    index("chores", "state", "id")
    index("chores", "problem_version", "id")
    op.create_table(
        "changes",
        required("id", sa.Integer),
        required("author_id", sa.Integer),
        required("slug", sa.Text),
        required("title", sa.Text),
        required("origin", sa.Text),
        required("proposed", sa.Text),
        sa.Column("replaces", sa.Text),
        sa.Column("worksheet", sa.Text),
        required("warnings", sa.JSON),
        required("outcome", CHOICE),
        required("cause", sa.Text),
        sa.Column("chore_id", sa.Integer),
        sa.Column("version_number", sa.Integer),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_changes"),
        reference("changes", "author_id", "users"),
        reference("changes", "chore_id", "chores"),
    )
    index("changes", "chore_id")
