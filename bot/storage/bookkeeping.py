"""What the bot notes about itself."""

from sqlalchemy import BigInteger, Column, Double, Integer, Table, Text

from bot.storage.schema import metadata

# When each shard, or the web as number -1, last worked, to give downtime back to the clocks.
heartbeats = Table(
    "heartbeats",
    metadata,
    Column("shard_id", Integer, primary_key=True, autoincrement=False),
    Column("beat_at", Double, nullable=False),
)

# Fingerprints of the slash commands last sent to Discord.
synced_commands = Table(
    "synced_commands",
    metadata,
    Column("application_id", BigInteger, primary_key=True, autoincrement=False),
    Column("fingerprint", Text, nullable=False),
)
