"""A player's reviewed games and their drills. Nobody else is shown either."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from bot.storage.schema import metadata, partial_index
from engine.coach.reasons import Phase

# A row also says that the game's mistakes have been made drills, so that none is made twice.
reviewed_games = Table(
    "reviewed_games",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, nullable=False),
    Column("ended_at", Double, nullable=False),
    # The player's moves in each phase, and the sum of their accuracies.
    *(Column(f"{phase}_moves", Integer, nullable=False) for phase in Phase),
    *(Column(f"{phase}_points", Double, nullable=False) for phase in Phase),
    # For each mistake, the name of the kind of reason for the better move.
    Column("missed", Text, nullable=False),
    # How many of its drills were solved twice.
    Column("learned", Integer, nullable=False),
    Index("reviewed_games_by_end", "user_id", "game", "ended_at", "match_id"),
    partial_index("reviewed_games_learned", "user_id", "learned", where="learned > 0"),
)

drills = Table(
    "drills",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("ply", Integer, primary_key=True, autoincrement=False),
    Column("game", Text, nullable=False),
    # The digest of the review, and that of the moves before the mistake.
    Column("review", Text, nullable=False),
    Column("line", Text, nullable=False),
    Column("added_at", Double, nullable=False),
    Column("status", Text, nullable=False),
    Column("solves", Integer, nullable=False),
    Column("due_at", Double, nullable=False),
)
