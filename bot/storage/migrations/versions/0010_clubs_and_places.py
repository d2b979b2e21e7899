"""Discord's servers and channels become clubs and places, and a board's notices its sent news."""

from alembic import op

revision = "0010"
down_revision = "0009"

_WITH_A_CLUB = (
    *("matches", "participants", "boards", "tournaments", "seek_pings", "ratings", "rated_seats"),
    *("seasons", "unlisted", "role_holders", "manager_acts", "duties", "puzzle_sharers"),
)
_INDEXES = (
    ("boards", "channel", "place", "match_id"),
    ("participants", "guild", "club", "game"),
    ("manager_acts", "guild", "club", "id"),
    ("tournaments", "guild", "club", "ended_at"),
)


def upgrade() -> None:
    for table in _WITH_A_CLUB:
        op.execute(f"ALTER TABLE {table} RENAME COLUMN guild_id TO club_id")
    for table in ("boards", "tournaments"):
        op.execute(f"ALTER TABLE {table} RENAME COLUMN channel_id TO place_id")
    op.execute("ALTER TABLE boards RENAME COLUMN notices TO sent_news")
    for table, old, new, second in _INDEXES:
        op.drop_index(f"{table}_by_{old}", table)
        op.create_index(f"{table}_by_{new}", table, [f"{new}_id", second])
