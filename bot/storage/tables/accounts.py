"""Who plays, and their settings."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.storage.tables.base import metadata

# Players' and servers' settings. Discord's ids are unique across both.
preferences = Table(
    "preferences",
    metadata,
    Column("owner_id", BigInteger, primary_key=True, autoincrement=False),
    Column("settings", Text, nullable=False),
)
