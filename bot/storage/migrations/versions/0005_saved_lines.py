"""The lines on analysis boards, and whether a daily puzzle's result was shared."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "saved_lines",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("saved_at", sa.Double, nullable=False),
    )
    op.create_index("saved_lines_by_age", "saved_lines", ["saved_at"])
    op.add_column(
        "daily_puzzles", sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.false())
    )
