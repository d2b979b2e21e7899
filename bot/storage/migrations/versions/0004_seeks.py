"""Seeks, blocks, and boards that only an interaction's token can edit."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("matches", sa.Column("seeking", sa.Double))
    waits = sa.text("seeking IS NOT NULL")
    op.create_index(
        "matches_seeking", "matches", ["seeking"], sqlite_where=waits, postgresql_where=waits
    )
    op.add_column("boards", sa.Column("reach", sa.Text, nullable=False, server_default="channel"))
    op.add_column("boards", sa.Column("token", sa.Text))
    op.add_column("boards", sa.Column("token_until", sa.Double))
    op.add_column("boards", sa.Column("token_message_id", sa.BigInteger))
    op.create_table(
        "blocks",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False),
        sa.Column("blocked_id", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_index("blocks_by_user", "blocks", ["user_id", "blocked_id"], unique=True)
    op.create_table(
        "seek_pings",
        sa.Column("guild_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("pinged_at", sa.Double, nullable=False),
    )
