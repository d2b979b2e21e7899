"""The notices that stand under a board, so that they can be removed once they are spent."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("boards", sa.Column("notices", sa.Text, nullable=False, server_default=""))
