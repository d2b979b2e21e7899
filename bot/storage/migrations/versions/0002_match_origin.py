"""Which command opened a match, so that two processes that both get it open one."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("matches", sa.Column("origin", sa.BigInteger))
    is_open = sa.text("ended_at IS NULL")
    op.create_index(
        "matches_by_origin",
        "matches",
        ["origin"],
        unique=True,
        sqlite_where=is_open,
        postgresql_where=is_open,
    )
