"""Ratings."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from bot.storage.tables.base import metadata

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
