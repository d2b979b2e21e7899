"""Ratings, seasons, and what a server's managers have done."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, false

from bot.storage.schema import BLANKED, metadata, partial_index

# `club_id` and `season` name a pool: see `bot.club.pools`. `bot.club.former_players` says what
# becomes of the row of someone who is forgotten.
ratings = Table(
    "ratings",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("season", Integer, primary_key=True, autoincrement=False, default=1),
    Column("game", Text, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("rating", Integer, nullable=False),
    Column("games", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("provisional", Boolean, nullable=False, default=False),
    # See `bot.club.skill.Skill`.
    Column("whole_mu", Double),
    Column("whole_sigma", Double),
    # The number on this person's `rated_seats`. Those up to the id `since` are no longer their own,
    # as after a reset, and count for their opponents alone.
    Column("career", BigInteger),
    Column("since", BigInteger, nullable=False, server_default="0"),
    Index("ratings_ranked", "club_id", "season", "game", "provisional", "rating"),
    Index("ratings_by_user", "user_id"),
    Index("ratings_by_career", "career"),
)

# Each seat of each rated result, in the order counted, so that ratings can be worked out again.
rated_seats = Table(
    "rated_seats",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("match_id", BigInteger, nullable=False),
    Column("club_id", BigInteger, nullable=False),
    Column("season", Integer, nullable=False),
    Column("game", Text, nullable=False),
    # Null for those who were forgotten before careers were numbered.
    Column("career", BigInteger),
    Column("place", Integer, nullable=False),
    # Before the match.
    Column("mu", Double),
    Column("sigma", Double),
    Column("whole_mu", Double),
    Column("whole_sigma", Double),
    Column("rating_before", Integer),
    Column("rating_after", Integer, nullable=False),
    # The skill before the match has changed, and what follows from that has not yet.
    Column("stale", Boolean, nullable=False, server_default=false()),
    Index("rated_seats_by_match", "match_id"),
    Index("rated_seats_by_pool", "club_id", "season", "game", "id"),
    Index("rated_seats_by_career", "career", "id"),
    partial_index("rated_seats_stale", "club_id", "season", "game", "id", where="stale"),
)

# The seats of forgotten people in rated matches that are running, or count in the daily limit.
former_seats = Table(
    "former_seats",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("seat", Integer, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, nullable=False),
    Column("started_at", Double, nullable=False),
    Index("former_seats_by_user", "user_id"),
)

# Rated matches that a player called off before everyone had moved. Only the last day's matter.
call_offs = Table(
    "call_offs",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
)

# The seasons that have ended. A server is in the one after its latest.
seasons = Table(
    "seasons",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("ended_at", Double, nullable=False),
)

# Players whom a server's leaderboards leave out, because they are "barred" or "gone".
unlisted = Table(
    "unlisted",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("why", Text, primary_key=True),
)

# The first half of a win against the AI may not repeat an earlier one. `opening` finds those.
practice_wins = Table(
    "practice_wins",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("opening", Text, primary_key=True),
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
)

# The number of each level over which someone has a win that counts.
beaten_levels = Table(
    "beaten_levels",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("level", Integer, primary_key=True, autoincrement=False),
)

# Who was given the champion's role. Discord lists a role's holders only with a privileged intent.
role_holders = Table(
    "role_holders",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("role_id", BigInteger, primary_key=True, autoincrement=False),
)

manager_acts = Table(
    "manager_acts",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("club_id", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Column("manager_id", BigInteger, info=BLANKED),
    Column("kind", Text, nullable=False),
    # The player that it was done to.
    Column("user_id", BigInteger, info=BLANKED),
    # JSON: a season's or a match's number, or a setting's new value.
    Column("detail", Text, nullable=False),
    Index("manager_acts_by_club", "club_id", "id"),
)

# Who shared a solved daily puzzle in a server, kept until the next day's post is past.
puzzle_sharers = Table(
    "puzzle_sharers",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("misses", Integer, nullable=False),
    Column("shared_at", Double, nullable=False),
)

# The latest week whose digest was sent, or was about to be.
digests = Table(
    "digests",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("week", Integer, nullable=False),
)
