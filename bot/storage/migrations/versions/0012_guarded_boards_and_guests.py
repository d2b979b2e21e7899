"""The boards of rated matches are kept for the guard, and guests expire."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_OWE = "INSERT INTO jobs (kind, key, due_at, leased_until, waited) SELECT"
_LONGER_SIGN_IN = (365 - 90) * 86400


def upgrade() -> None:
    op.create_table(
        "guarded_boards",
        sa.Column("match_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("game", sa.Text, nullable=False),
        sa.Column("board", sa.BigInteger, nullable=False),
    )
    op.create_index("guarded_boards_by_board", "guarded_boards", ["game", "board"])
    op.execute(
        f"{_OWE} 'guard', CAST(id AS TEXT), 0, 0, 0 FROM matches "
        "WHERE ended_at IS NULL AND status = 'playing' AND plies >= 8"
    )
    op.execute(f"UPDATE browsers SET expires_at = expires_at + {_LONGER_SIGN_IN} WHERE user_id < 0")
    op.execute(f"{_OWE} 'guests', '', 0, 0, 0 FROM accounts WHERE user_id < 0 LIMIT 1")
