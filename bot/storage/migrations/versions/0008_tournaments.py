"""Tournaments and the people in them."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "tournaments",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("guild_id", sa.BigInteger, nullable=False),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("message_id", sa.BigInteger),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("revision", "shown")),
        *(sa.Column(name, sa.Double) for name in ("due_at", "leased_until", "ended_at")),
        sa.Column("time_zone", sa.Text),
        sa.Column("details", sa.Text, nullable=False),
        sa.Column("cause", sa.BigInteger),
    )
    op.create_index("tournaments_by_guild", "tournaments", ["guild_id", "ended_at"])
    for name, column, where, unique in (
        ("tournaments_by_cause", "cause", sa.text("ended_at IS NULL"), True),
        ("tournaments_due", "due_at", sa.text("due_at IS NOT NULL"), False),
    ):
        op.create_index(
            name, "tournaments", [column], unique=unique, sqlite_where=where, postgresql_where=where
        )
    op.create_table(
        "entrants",
        sa.Column("tournament_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_index("entrants_by_user", "entrants", ["user_id"])
