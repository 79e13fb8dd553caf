"""Contests, rejudges with a preview, the queue's order, idempotency keys and the audit log."""

import sqlalchemy as sa
from alembic import op

from migrations.columns import CHOICE, index, reference, required

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_contests()
    _add_participants()
    _add_records()
    _extend_submissions()
    _add_keyed_requests()


def _add_contests() -> None:
    op.create_table(
        "contests",
        required("id", sa.Integer),
        required("slug", sa.Text),
        required("name", sa.Text),
        required("scoring", CHOICE),
        required("zone", sa.Text),
        required("starts_at", sa.DateTime),
        required("ends_at", sa.DateTime),
        required("closes_at", sa.DateTime),
        sa.Column("freezes_at", sa.DateTime),
        sa.Column("thawed_at", sa.DateTime),
        sa.Column("finalised_at", sa.DateTime),
        required("penalty_minutes", sa.Integer),
        required("penalises_ce", sa.Boolean),
        required("admission", CHOICE),
        required("invitation_code", sa.Text),
        required("team_size", sa.Integer),
        required("practice", CHOICE),
        required("is_demo", sa.Boolean),
        required("edition", sa.Text),
        required("revision", sa.Integer),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_contests"),
        sa.UniqueConstraint("slug", name="uq_contests_slug"),
    )
    op.create_table(
        "contest_problems",
        required("contest_id", sa.Integer),
        required("problem_id", sa.Integer),
        required("position", sa.Integer),
        required("score_places", sa.Integer),
        sa.PrimaryKeyConstraint("contest_id", "problem_id", name="pk_contest_problems"),
        reference("contest_problems", "contest_id", "contests"),
        reference("contest_problems", "problem_id", "problems"),
    )
    index("contest_problems", "problem_id")


def _add_participants() -> None:
    op.create_table(
        "participants",
        required("id", sa.Integer),
        required("contest_id", sa.Integer),
        required("kind", CHOICE),
        sa.Column("handle", sa.Text),
        required("name", sa.Text),
        sa.Column("name_key", sa.Text),
        required("group_name", sa.Text),
        sa.Column("team_code", sa.Text),
        sa.Column("starts_at", sa.DateTime),
        required("extra_minutes", sa.Integer),
        required("is_disqualified", sa.Boolean),
        sa.PrimaryKeyConstraint("id", name="pk_participants"),
        sa.UniqueConstraint("contest_id", "name_key", name="uq_participants_contest_id_name_key"),
        reference("participants", "contest_id", "contests"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "members",
        required("contest_id", sa.Integer),
        required("user_id", sa.Integer),
        required("is_virtual", sa.Boolean),
        required("participant_id", sa.Integer),
        required("is_from_list", sa.Boolean),
        required("name", sa.Text),
        sa.PrimaryKeyConstraint("contest_id", "user_id", "is_virtual", name="pk_members"),
        reference("members", "contest_id", "contests"),
        reference("members", "user_id", "users"),
        reference("members", "participant_id", "participants"),
    )
    index("members", "user_id")
    index("members", "participant_id")
    op.create_table(
        "ghost_attempts",
        required("id", sa.Integer),
        required("participant_id", sa.Integer),
        required("position", sa.Integer),
        required("at_ms", sa.Integer),
        required("outcome", CHOICE),
        required("score", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_ghost_attempts"),
        reference("ghost_attempts", "participant_id", "participants"),
    )
    index("ghost_attempts", "participant_id")


def _add_records() -> None:
    op.create_table(
        "board_changes",
        required("id", sa.Integer),
        required("contest_id", sa.Integer),
        required("revision", sa.Integer),
        sa.Column("submission_id", sa.Integer),
        sa.Column("participant_id", sa.Integer),
        sa.PrimaryKeyConstraint("id", name="pk_board_changes"),
        reference("board_changes", "contest_id", "contests"),
    )
    index("board_changes", "contest_id", "revision")
    op.create_table(
        "notices",
        required("id", sa.Integer),
        required("contest_id", sa.Integer),
        sa.Column("participant_id", sa.Integer),
        sa.Column("problem_id", sa.Integer),
        required("question", sa.Text),
        required("answer", sa.Text),
        required("is_public", sa.Boolean),
        required("created_at", sa.DateTime),
        sa.Column("answered_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_notices"),
        reference("notices", "contest_id", "contests"),
        reference("notices", "participant_id", "participants"),
        reference("notices", "problem_id", "problems"),
    )
    index("notices", "contest_id")
    op.create_table(
        "deeds",
        required("id", sa.Integer),
        required("user_id", sa.Integer),
        sa.Column("contest_id", sa.Integer),
        required("text", sa.Text),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_deeds"),
        reference("deeds", "user_id", "users"),
        reference("deeds", "contest_id", "contests"),
    )
    index("deeds", "contest_id")
    op.create_table(
        "rejudgings",
        required("id", sa.Integer),
        sa.Column("contest_id", sa.Integer),
        required("description", sa.Text),
        required("decision", CHOICE),
        required("created_at", sa.DateTime),
        sa.PrimaryKeyConstraint("id", name="pk_rejudgings"),
        reference("rejudgings", "contest_id", "contests"),
    )
    index("rejudgings", "contest_id")


def _extend_submissions() -> None:
    op.add_column("submissions", sa.Column("contest_id", sa.Integer))
    op.add_column("submissions", sa.Column("participant_id", sa.Integer))
    op.add_column("submissions", sa.Column("is_ignored", sa.Boolean))
    op.execute("UPDATE submissions SET is_ignored = FALSE")
    with op.batch_alter_table("submissions") as table:
        table.alter_column("is_ignored", nullable=False)
        table.create_foreign_key("fk_submissions_contest_id", "contests", ["contest_id"], ["id"])
        table.create_foreign_key(
            "fk_submissions_participant_id", "participants", ["participant_id"], ["id"]
        )
    index("submissions", "contest_id", "id")
    index("submissions", "participant_id", "id")

    op.add_column("judgings", sa.Column("subtasks", sa.Text))
    op.add_column("judgings", sa.Column("urgency", sa.Integer))
    op.add_column("judgings", sa.Column("rejudging_id", sa.Integer))
    op.add_column("judgings", sa.Column("turn", sa.Integer))
    op.execute("UPDATE judgings SET urgency = 20, turn = 0")
    op.drop_index("ix_judgings_state_id", "judgings")
    with op.batch_alter_table("judgings") as table:
        table.alter_column("urgency", nullable=False)
        table.alter_column("turn", nullable=False)
        table.create_foreign_key("fk_judgings_rejudging_id", "rejudgings", ["rejudging_id"], ["id"])
    index("judgings", "state", "urgency", "turn", "id")
    index("judgings", "rejudging_id")


def _add_keyed_requests() -> None:
    op.create_table(
        "keyed_requests",
        required("user_id", sa.Integer),
        required("key", sa.Text),
        required("body_digest", sa.Text),
        required("submission_id", sa.Integer),
        sa.PrimaryKeyConstraint("user_id", "key", name="pk_keyed_requests"),
        reference("keyed_requests", "user_id", "users"),
        reference("keyed_requests", "submission_id", "submissions"),
    )
