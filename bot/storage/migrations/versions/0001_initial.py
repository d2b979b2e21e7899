"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "matches",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("guild_id", sa.BigInteger),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("message_id", sa.BigInteger),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("shown", sa.Integer, nullable=False),
        sa.Column("owed", sa.Boolean, nullable=False),
        sa.Column("wake_at", sa.Double),
        sa.Column("clock", sa.Integer),
        sa.Column("turn_started_at", sa.Double, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("plies", sa.Integer, nullable=False),
        sa.Column("moves", sa.Text, nullable=False),
        sa.Column("details", sa.Text, nullable=False),
    )
    for name, columns, where in (
        ("matches_waking", ["wake_at"], "wake_at IS NOT NULL"),
        ("matches_owed", ["id"], "owed"),
        ("matches_open", ["channel_id"], "ended_at IS NULL"),
        ("matches_ended", ["guild_id", "ended_at"], "ended_at IS NOT NULL"),
    ):
        condition = sa.text(where)
        op.create_index(
            name, "matches", columns, sqlite_where=condition, postgresql_where=condition
        )

    op.create_table(
        "participants",
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger),
        sa.Column("level", sa.Text),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("guild_id", sa.BigInteger),
        sa.Column("channel_id", sa.BigInteger, nullable=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("players", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("result", sa.Text),
        sa.Column("place", sa.Integer),
        sa.Column("rating", sa.Integer),
        sa.Column("ended_at", sa.Double),
    )
    op.create_index("participants_by_user", "participants", ["user_id", "status", "ended_at"])
    op.create_index("participants_by_guild", "participants", ["guild_id", "game"])

    op.create_table(
        "ratings",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("mu", sa.Double, nullable=False),
        sa.Column("sigma", sa.Double, nullable=False),
        sa.Column("rating", sa.Integer, nullable=False),
        sa.Column("games", sa.Integer, nullable=False),
        sa.Column("wins", sa.Integer, nullable=False),
    )
    op.create_index("ratings_ranked", "ratings", ["guild_id", "game", "rating"])
    op.create_index("ratings_by_user", "ratings", ["user_id"])

    op.create_table(
        "preferences",
        sa.Column("owner_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("settings", sa.Text, nullable=False),
    )
    op.create_table(
        "heartbeats",
        sa.Column("shard_id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("beat_at", sa.Double, nullable=False),
    )
    op.create_table(
        "synced_commands",
        sa.Column("application_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("fingerprint", sa.Text, nullable=False),
    )
    op.create_table(
        "reviews",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("review", sa.Text, nullable=False),
    )
    op.create_table(
        "daily_puzzles",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("day", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("misses", sa.Integer, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
    )
