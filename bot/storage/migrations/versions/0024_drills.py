"""A player's reviewed games, and the drills of their mistakes."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"

_PHASES = ("opening", "middle", "end")


def upgrade() -> None:
    op.create_table(
        "reviewed_games",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        *(sa.Column(f"{phase}_moves", sa.Integer, nullable=False) for phase in _PHASES),
        *(sa.Column(f"{phase}_points", sa.Double, nullable=False) for phase in _PHASES),
        sa.Column("missed", sa.Text, nullable=False),
        sa.Column("learned", sa.Integer, nullable=False),
    )
    op.create_index(
        "reviewed_games_by_end", "reviewed_games", ["user_id", "game", "ended_at", "match_id"]
    )
    any_learned = sa.text("learned > 0")
    op.create_index(
        "reviewed_games_learned",
        "reviewed_games",
        ["user_id", "learned"],
        sqlite_where=any_learned,
        postgresql_where=any_learned,
    )
    op.create_table(
        "drills",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("ply", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("review", sa.Text, nullable=False),
        sa.Column("line", sa.Text, nullable=False),
        sa.Column("added_at", sa.Double, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("solves", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
    )
