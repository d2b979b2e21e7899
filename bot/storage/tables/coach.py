"""Reviews and daily puzzles."""

from sqlalchemy import BigInteger, Column, Integer, Table, Text

from bot.storage.tables.base import metadata

# Finished reviews, by a digest of the record. They say nothing of who played.
reviews = Table(
    "reviews",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("record", Text, nullable=False),
    Column("review", Text, nullable=False),
)

# One row for each daily puzzle that a player has tried. `day` counts days since 1970.
daily_puzzles = Table(
    "daily_puzzles",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("misses", Integer, nullable=False),
    Column("status", Text, nullable=False),
)
