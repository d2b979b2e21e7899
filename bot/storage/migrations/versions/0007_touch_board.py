"""Sign-in links, signed-in browsers, the keys of matches, and guests who share a device."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "sign_in_links",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("match_id", sa.BigInteger),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "browsers",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "match_keys",
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("user_id", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "companions",
        sa.Column("guest_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger, nullable=False),
    )
    op.create_index("browsers_by_expiry", "browsers", ["expires_at"])
    for table in ("browsers", "match_keys", "companions"):
        op.create_index(f"{table}_by_user", table, ["user_id"])
