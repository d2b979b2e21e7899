"""Daily puzzles, the ratings of solvers and puzzles, and rushes."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, Table, Text, false

from bot.storage.schema import metadata

# One row for each daily puzzle that a player has tried. `day` counts days since 1970.
daily_puzzles = Table(
    "daily_puzzles",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("misses", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("shared", Boolean, nullable=False, server_default=false()),
)

# A player's puzzle rating. Whatever deals them a puzzle, or rates one, holds this row.
puzzle_solvers = Table(
    "puzzle_solvers",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("mu", Double, nullable=False),
    Column("sigma", Double, nullable=False),
    Column("tried", Integer, nullable=False),
    Column("solved", Integer, nullable=False),
)

# Each puzzle that a player was dealt. `theme` is what they asked for, and the last three are set
# when a rated one ends.
dealt_puzzles = Table(
    "dealt_puzzles",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("puzzle_id", Text, primary_key=True),
    Column("status", Text, nullable=False),
    Column("theme", Text),
    Column("rating_before", Integer),
    Column("rating_after", Integer),
    Column("puzzle_rating", Integer),
)

# What people's results have added to a puzzle's first rating, which a new AI may change.
puzzle_shifts = Table(
    "puzzle_shifts",
    metadata,
    Column("game", Text, primary_key=True),
    Column("puzzle_id", Text, primary_key=True),
    Column("points", Double, nullable=False),
)

# A player's latest rush. `asked` and `missed` list puzzles' ids, and `turn` never starts again.
rushes = Table(
    "rushes",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    Column("turn", Integer, nullable=False),
    Column("ends_at", Double, nullable=False),
    Column("asked", Text, nullable=False),
    Column("missed", Text, nullable=False),
    Column("score", Integer, nullable=False),
    Column("earlier_best", Integer, nullable=False),
    Column("best", Integer, nullable=False),
    Column("best_at", Double, nullable=False),
)

# Whoever has started a rush in a server is on its table, under their name there.
rushers = Table(
    "rushers",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Index("rushers_by_user", "user_id"),
)
