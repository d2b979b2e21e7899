"""Votes, and the game that a club keeps going. A position is a match's counter."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from bot.storage.schema import metadata

# Whoever has voted in a match, or has opened its touch board from the channel.
voters = Table(
    "voters",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("place_id", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    # Null until their first vote, and then never changed.
    Column("seat", Integer),
    Index("voters_by_user", "user_id", "place_id"),
)

votes = Table(
    "votes",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("seat", Integer, nullable=False),
    Column("move", Text, nullable=False),
    # In steady time. Of two votes that overtake each other, the later one stands.
    Column("at", Double, nullable=False),
    Index("votes_by_user", "user_id"),
)

# Each move that ever had a vote, numbered in the order in which they came.
proposals = Table(
    "proposals",
    metadata,
    Column("match_id", BigInteger, primary_key=True, autoincrement=False),
    Column("position", Integer, primary_key=True, autoincrement=False),
    Column("move", Text, primary_key=True),
    Column("number", Integer, nullable=False),
    Column("seat", Integer, nullable=False),
    Column("ply", Integer, nullable=False),
    # From 0 to 100, if the AI has weighed it since the match ended.
    Column("accuracy", Double),
)

standing_games = Table(
    "standing_games",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("game", Text, primary_key=True),
    # Null while it is stopped.
    Column("match_id", BigInteger),
    # Levels are given by their numbers. The highest one beaten is 0 until there is one.
    Column("level", Integer, nullable=False),
    Column("highest", Integer, nullable=False),
    Column("wins", Integer, nullable=False),
    Column("losses", Integer, nullable=False),
)
