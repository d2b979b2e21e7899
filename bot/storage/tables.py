"""The tables. Times are seconds since 1970, UTC. Every change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()


def _partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    """Finished matches pile up for ever, so the hot indexes leave them out."""
    return Index(
        name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where)
    )


matches = Table(
    "matches",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("guild_id", BigInteger),
    Column("channel_id", BigInteger, nullable=False),
    Column("message_id", BigInteger),
    Column("game", Text, nullable=False),
    Column("status", Text, nullable=False),
    # Every write is conditional on the revision that it read.
    Column("revision", Integer, nullable=False),
    Column("shown", Integer, nullable=False),
    # Work that a starting process takes up at once: a board to show, or an AI's move.
    Column("owed", Boolean, nullable=False),
    Column("wake_at", Double),
    Column("clock", Integer),
    Column("turn_started_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("plies", Integer, nullable=False),
    Column("moves", Text, nullable=False),
    Column("details", Text, nullable=False),
    # A fingerprint of the command that opened it, which overlapping processes both get.
    Column("origin", BigInteger),
    _partial_index("matches_by_origin", "origin", where="ended_at IS NULL", unique=True),
    _partial_index("matches_waking", "wake_at", where="wake_at IS NOT NULL"),
    _partial_index("matches_owed", "id", where="owed"),
    _partial_index("matches_open", "channel_id", where="ended_at IS NULL"),
    _partial_index("matches_ended", "guild_id", "ended_at", where="ended_at IS NOT NULL"),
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
    Column("guild_id", BigInteger),
    Column("channel_id", BigInteger, nullable=False),
    Column("game", Text, nullable=False),
    Column("players", Integer, nullable=False),
    # The match's status, or "invited", or "left" for a person who is out of a running match.
    Column("status", Text, nullable=False),
    Column("result", Text),
    Column("place", Integer),
    Column("rating", Integer),
    Column("ended_at", Double),
    Index("participants_by_user", "user_id", "status", "ended_at"),
    Index("participants_by_guild", "guild_id", "game"),
)

ratings = Table(
    "ratings",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("games", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Index("ratings_ranked", "guild_id", "game", "rating"),
    Index("ratings_by_user", "user_id"),
)

# Players' and servers' settings. Discord's ids are unique across both.
preferences = Table(
    "preferences",
    metadata,
    Column("owner_id", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", Text, nullable=False),
)

# When each shard was last seen alive, to give downtime back to the clocks.
heartbeats = Table(
    "heartbeats",
    metadata,
    Column("shard_id", Integer, primary_key=True, autoincrement=False),
    Column("beat_at", Double, nullable=False),
)

# Fingerprints of the slash commands last sent to Discord.
synced_commands = Table(
    "synced_commands",
    metadata,
    Column("application_id", BigInteger, primary_key=True, autoincrement=False),
    Column("fingerprint", Text, nullable=False),
)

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
