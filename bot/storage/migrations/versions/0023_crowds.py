"""Votes, standing games, and why a board is guarded."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_table(
        "voters",
        _key("match_id", sa.BigInteger()),
        _key("user_id", sa.BigInteger()),
        sa.Column("place_id", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("seat", sa.Integer),
    )
    op.create_index("voters_by_user", "voters", ["user_id", "place_id"])
    op.create_table(
        "votes",
        _key("match_id", sa.BigInteger()),
        _key("position", sa.Integer()),
        _key("user_id", sa.BigInteger()),
        sa.Column("seat", sa.Integer, nullable=False),
        sa.Column("move", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_index("votes_by_user", "votes", ["user_id"])
    op.create_table(
        "proposals",
        _key("match_id", sa.BigInteger()),
        _key("position", sa.Integer()),
        sa.Column("move", sa.Text, primary_key=True),
        *_numbers("number", "seat", "ply"),
        sa.Column("accuracy", sa.Double),
    )
    op.create_table(
        "standing_games",
        _key("club_id", sa.BigInteger()),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("match_id", sa.BigInteger),
        *_numbers("level", "highest", "wins", "losses"),
    )
    running = sa.text("ended_at IS NULL AND source IN ('crowd', 'standing')")
    op.create_index(
        "matches_of_crowds", "matches", ["id"], sqlite_where=running, postgresql_where=running
    )
    op.add_column(
        "guarded_boards", sa.Column("cause", sa.Text, nullable=False, server_default="rated")
    )


def _key(name: str, kind: sa.Integer) -> sa.Column[int]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _numbers(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, sa.Integer, nullable=False) for name in names]
