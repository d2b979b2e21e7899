"""What the bot notes about itself."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.storage.schema import metadata

# Fingerprints of the slash commands last sent to Discord.
synced_commands = Table(
    "synced_commands",
    metadata,
    Column("application_id", BigInteger, primary_key=True, autoincrement=False),
    Column("fingerprint", Text, nullable=False),
)
