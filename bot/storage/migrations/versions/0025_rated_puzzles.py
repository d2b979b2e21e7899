"""The ratings of solvers and puzzles, and rushes."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.create_table(
        "puzzle_solvers",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("mu", sa.Double, nullable=False),
        sa.Column("sigma", sa.Double, nullable=False),
        sa.Column("tried", sa.Integer, nullable=False),
        sa.Column("solved", sa.Integer, nullable=False),
    )
    op.create_table(
        "dealt_puzzles",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("puzzle_id", sa.Text, primary_key=True),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("theme", sa.Text),
        sa.Column("rating_before", sa.Integer),
        sa.Column("rating_after", sa.Integer),
        sa.Column("puzzle_rating", sa.Integer),
    )
    op.create_table(
        "puzzle_shifts",
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("puzzle_id", sa.Text, primary_key=True),
        sa.Column("points", sa.Double, nullable=False),
    )
    op.create_table(
        "rushes",
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, primary_key=True),
        sa.Column("turn", sa.Integer, nullable=False),
        sa.Column("ends_at", sa.Double, nullable=False),
        sa.Column("asked", sa.Text, nullable=False),
        sa.Column("missed", sa.Text, nullable=False),
        sa.Column("score", sa.Integer, nullable=False),
        sa.Column("earlier_best", sa.Integer, nullable=False),
        sa.Column("best", sa.Integer, nullable=False),
        sa.Column("best_at", sa.Double, nullable=False),
    )
    op.create_table(
        "rushers",
        sa.Column("club_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_index("rushers_by_user", "rushers", ["user_id"])
