"""When each server's role was last pinged. The seeks themselves are rows of `matches`."""

from sqlalchemy import BigInteger, Column, Double, Table

from bot.storage.schema import metadata

seek_pings = Table(
    "seek_pings",
    metadata,
    Column("club_id", BigInteger, primary_key=True, autoincrement=False),
    Column("pinged_at", Double, nullable=False),
)
