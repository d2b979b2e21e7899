"""Matches and their seats."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, false

from bot.storage.schema import metadata, partial_index

OF_CROWDS = "ended_at IS NULL AND source IN ('crowd', 'standing')"

matches = Table(
    "matches",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("club_id", BigInteger),
    Column("game", Text, nullable=False),
    Column("status", Text, nullable=False),
    # Every write is conditional on the revision that it read.
    Column("revision", Integer, nullable=False),
    # Null for matches that ended before this was kept.
    Column("source", Text),
    # Whether a live clock is running, and since when this turn has, in steady time.
    Column("ticking", Boolean, nullable=False, server_default=false()),
    Column("turn_started_at", Double, nullable=False),
    # The latest position that its mover could see, and since when. Noting that is no revision.
    Column("seen_position", Integer, nullable=False, server_default="0"),
    Column("seen_at", Double),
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
    partial_index("matches_open", "turn_started_at", where="ended_at IS NULL"),
    partial_index("matches_of_crowds", "id", where=OF_CROWDS),
    partial_index("matches_ticking", "id", where="ticking"),
    partial_index("matches_ended", "club_id", "ended_at", where="ended_at IS NOT NULL"),
    # For the status page. No list has this condition, so none is drawn away from its own index.
    partial_index("matches_by_end", "ended_at", "status", where="ended_at <> 0"),
)

# One row for each chair, derived from `matches.details`: what lists and statistics search.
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

# These three follow from the two above, so that a long history costs no more than a short one.
# `bot.matches.past_rows` keeps them, in the transaction that ends or changes a match.

# A row for each person of a past match, and one more for each person whom they met there.
past_matches = Table(
    "past_matches",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("rival_id", BigInteger, primary_key=True, autoincrement=False),
    # All else that a history is filtered by, as in "korridor win rated".
    Column("kind", Text, nullable=False),
    Column("club_id", BigInteger),
    Column("ended_at", Double, nullable=False),
    # The practice rating that it led to.
    Column("practice", Integer),
    Index("past_matches_by_kind", "user_id", "rival_id", "kind", "ended_at", "match_id"),
)

result_counts = Table(
    "result_counts",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    # The number of the highest level at the table, unless another person was there.
    Column("against", Integer, primary_key=True, autoincrement=False),
    Column("result", Text, primary_key=True),
    Column("matches", Integer, nullable=False),
)

rival_counts = Table(
    "rival_counts",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("rival_id", BigInteger, primary_key=True, autoincrement=False),
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("matches", Integer, nullable=False),
    Column("ahead", Integer, nullable=False),
    Column("behind", Integer, nullable=False),
    # The match that has the rival's latest name.
    Column("latest", BigInteger, nullable=False),
    Index("rival_counts_by_matches", "user_id", "club_id", "matches", "latest"),
)
