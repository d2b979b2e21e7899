"""What play among strangers needs. The seeks themselves are rows of `matches`."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text

from bot.storage.tables.base import metadata

blocks = Table(
    "blocks",
    metadata,
    # Buttons carry this, so that they do not give away who a stranger is.
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("user_id", BigInteger, nullable=False),
    Column("blocked_id", BigInteger, nullable=False),
    Column("name", Text, nullable=False),
    Index("blocks_by_user", "user_id", "blocked_id", unique=True),
)

seek_pings = Table(
    "seek_pings",
    metadata,
    Column("guild_id", BigInteger, primary_key=True, autoincrement=False),
    Column("pinged_at", Double, nullable=False),
)
