"""Who plays, and their settings."""

from sqlalchemy import BigInteger, Column, Double, Table, Text

from bot.storage.tables.base import metadata

# Players' and servers' settings. Discord's ids are unique across both.
preferences = Table(
    "preferences",
    metadata,
    Column("owner_id", BigInteger, primary_key=True, autoincrement=False),
    Column("chosen", Text, nullable=False),
)

# A Discord user's account has their Discord id, and a guest's a negative one.
accounts = Table(
    "accounts",
    metadata,
    Column("user_id", BigInteger, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("created_at", Double, nullable=False),
)
