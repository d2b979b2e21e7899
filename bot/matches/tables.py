"""Matches and their seats."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text

from bot.storage.schema import metadata, partial_index

matches = Table(
    "matches",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("club_id", BigInteger),
    Column("game", Text, nullable=False),
    Column("status", Text, nullable=False),
    # Every write is conditional on the revision that it read.
    Column("revision", Integer, nullable=False),
    # Work that a starting process takes up at once: an AI's move.
    Column("owed", Boolean, nullable=False),
    # When the sweep next looks: a deadline, a reminder, or the end of a lease.
    Column("due_at", Double),
    Column("clock", Integer),
    Column("turn_started_at", Double, nullable=False),
    Column("stopped_at", Double),
    Column("ended_at", Double),
    Column("plies", Integer, nullable=False),
    Column("moves", Text, nullable=False),
    Column("details", Text, nullable=False),
    # A fingerprint of the command that opened it, which overlapping processes both get.
    Column("cause", BigInteger),
    # For a seek that waits: since when.
    Column("seeking", Double),
    partial_index("matches_seeking", "seeking", where="seeking IS NOT NULL"),
    partial_index("matches_by_cause", "cause", where="ended_at IS NULL", unique=True),
    partial_index("matches_due", "due_at", where="due_at IS NOT NULL"),
    partial_index("matches_owed", "id", where="owed"),
    partial_index("matches_open", "clock", where="ended_at IS NULL"),
    partial_index("matches_ended", "club_id", "ended_at", where="ended_at IS NOT NULL"),
)

# One row for each seat, derived from `matches.details`: what lists and statistics search.
participants = Table(
    "participants",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger),
    Column("level", Text),
    Column("name", Text, nullable=False),
    Column("club_id", BigInteger),
    Column("game", Text, nullable=False),
    Column("players", Integer, nullable=False),
    # The match's status, or "invited", or "left" for a person who is out of a running match.
    Column("status", Text, nullable=False),
    Column("result", Text),
    Column("place", Integer),
    Column("rating", Integer),
    Column("ended_at", Double),
    Index("participants_by_user", "user_id", "status", "ended_at"),
    Index("participants_by_club", "club_id", "game"),
)

# One row for each reader that has yet to act on the end of a match.
endings = Table(
    "endings",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("reader", Text, primary_key=True),
)
