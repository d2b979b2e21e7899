"""Reviews, analysed lines and guarded boards."""

from sqlalchemy import BigInteger, Column, Double, Index, Table, Text

from bot.storage.schema import metadata

# Finished reviews, by a digest of the record. They say nothing of who played.
reviews = Table(
    "reviews",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("record", Text, nullable=False),
    Column("review", Text, nullable=False),
)

# The lines on analysis boards, by a digest too. They say nothing of who looked at them.
saved_lines = Table(
    "saved_lines",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("record", Text, nullable=False),
    Column("saved_at", Double, nullable=False),
    Index("saved_lines_by_age", "saved_at"),
)

# The present board of each vote, and of each rated match that is past its opening, as
# `engine.likeness.key_of`.
guarded_boards = Table(
    "guarded_boards",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, nullable=False),
    Column("board", BigInteger, nullable=False),
    Column("cause", Text, nullable=False, server_default="rated"),
    Index("guarded_boards_by_board", "game", "board"),
)
