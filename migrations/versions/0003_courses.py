"""Courses, assignments, and links that set a password."""

import sqlalchemy as sa
from alembic import op

from migrations.columns import CHOICE, index, reference, required

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    _add_courses()
    _add_assignments()
    _add_records()
    _extend_submissions()


def _add_courses() -> None:
    op.create_table(
        "courses",
        required("id", sa.Integer),
        required("slug", sa.Text),
        required("name", sa.Text),
        required("zone_name", sa.Text),
        required("grace_days", sa.Integer),
        sa.Column("join_code", sa.Text),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_courses"),
        sa.UniqueConstraint("slug", name="uq_courses_slug"),
        sa.UniqueConstraint("join_code", name="uq_courses_join_code"),
    )
    op.create_table(
        "enrolments",
        required("id", sa.Integer),
        required("course_id", sa.Integer),
        required("user_id", sa.Integer),
        required("part", CHOICE),
        required("name", sa.Text),
        required("number", sa.Text),
        required("email", sa.Text),
        required("login", sa.Text),
        required("canvas_id", sa.Text),
        required("section", sa.Text),
        required("extra_grace_days", sa.Integer),
        required("is_dropped", sa.Boolean),
        required("made_account", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_enrolments"),
        sa.UniqueConstraint("course_id", "user_id", name="uq_enrolments_course_id_user_id"),
        reference("enrolments", "course_id", "courses"),
        reference("enrolments", "user_id", "users"),
        sqlite_autoincrement=True,
    )
    index("enrolments", "user_id")
    op.create_table(
        "password_links",
        required("secret_hash", sa.Text),
        required("user_id", sa.Integer),
        required("issuer_id", sa.Integer),
        required("expires_at", sa.DateTime),
        sa.PrimaryKeyConstraint("secret_hash", name="pk_password_links"),
        reference("password_links", "user_id", "users"),
        reference("password_links", "issuer_id", "users"),
    )
    index("password_links", "user_id")
    op.create_table(
        "course_changes",
        required("change_id", sa.Integer),
        required("course_id", sa.Integer),
        sa.PrimaryKeyConstraint("change_id", name="pk_course_changes"),
        reference("course_changes", "change_id", "changes"),
        reference("course_changes", "course_id", "courses"),
    )
    index("course_changes", "course_id")


def _add_assignments() -> None:
    op.create_table(
        "assignments",
        required("id", sa.Integer),
        required("course_id", sa.Integer),
        required("title", sa.Text),
        required("notes", sa.Text),
        required("opens_at", sa.DateTime),
        required("due_at", sa.DateTime),
        required("closes_at", sa.DateTime),
        required("penalty_percent", sa.Text),
        sa.Column("max_grace_days", sa.Integer),
        sa.Column("attempt_limit", sa.Integer),
        required("counting", CHOICE),
        required("is_released", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_assignments"),
        reference("assignments", "course_id", "courses"),
        sqlite_autoincrement=True,
    )
    index("assignments", "course_id")
    op.create_table(
        "tasks",
        required("id", sa.Integer),
        required("assignment_id", sa.Integer),
        required("problem_id", sa.Integer),
        required("position", sa.Integer),
        required("points", sa.Text),
        required("credit", CHOICE),
        required("weights", sa.JSON),
        required("reveals", sa.JSON),
        required("reveal", CHOICE),
        required("starter", sa.Text),
        required("shares_secrets", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_tasks"),
        sa.UniqueConstraint(
            "assignment_id", "problem_id", name="uq_tasks_assignment_id_problem_id"
        ),
        reference("tasks", "assignment_id", "assignments"),
        reference("tasks", "problem_id", "problems"),
        sqlite_autoincrement=True,
    )
    index("tasks", "problem_id")


def _add_records() -> None:
    op.create_table(
        "concessions",
        required("enrolment_id", sa.Integer),
        required("assignment_id", sa.Integer),
        sa.Column("extended_to", sa.DateTime),
        required("extra_attempts", sa.Integer),
        required("is_excused", sa.Boolean),
        sa.PrimaryKeyConstraint("enrolment_id", "assignment_id", name="pk_concessions"),
        reference("concessions", "enrolment_id", "enrolments"),
        reference("concessions", "assignment_id", "assignments"),
    )
    index("concessions", "assignment_id")
    op.create_table(
        "adjustments",
        required("id", sa.Integer),
        required("assignment_id", sa.Integer),
        required("enrolment_id", sa.Integer),
        required("points", sa.Text),
        required("reason", sa.Text),
        required("author_id", sa.Integer),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_adjustments"),
        reference("adjustments", "assignment_id", "assignments"),
        reference("adjustments", "enrolment_id", "enrolments"),
        reference("adjustments", "author_id", "users"),
        sqlite_autoincrement=True,
    )
    index("adjustments", "assignment_id")
    op.create_table(
        "line_comments",
        required("id", sa.Integer),
        required("submission_id", sa.Integer),
        required("line", sa.Integer),
        required("text", sa.Text),
        required("author_id", sa.Integer),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_line_comments"),
        reference("line_comments", "submission_id", "submissions"),
        reference("line_comments", "author_id", "users"),
        sqlite_autoincrement=True,
    )
    index("line_comments", "submission_id")


def _extend_submissions() -> None:
    op.add_column("submissions", sa.Column("task_id", sa.Integer))
    with op.batch_alter_table("submissions") as table:
        table.create_foreign_key("fk_submissions_task_id", "tasks", ["task_id"], ["id"])
    index("submissions", "task_id", "user_id")

    op.add_column("rejudgings", sa.Column("assignment_id", sa.Integer))
    with op.batch_alter_table("rejudgings") as table:
        table.create_foreign_key(
            "fk_rejudgings_assignment_id", "assignments", ["assignment_id"], ["id"]
        )
    index("rejudgings", "assignment_id")

    op.add_column("judgings", sa.Column("thorough_version", sa.Text))
    op.add_column("judgings", sa.Column("group_scores", sa.Text))
