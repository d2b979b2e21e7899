"""The work that is owed."""

from sqlalchemy import BigInteger, Column, Double, Index, Table, Text

from bot.storage.schema import metadata

jobs = Table(
    "jobs",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    # Which process may do it: the one whose share has this number. With none, any.
    Column("scope", BigInteger),
    # Never before `leased_until`.
    Column("due_at", Double, nullable=False),
    Column("leased_until", Double, nullable=False),
    # A random number that tells one claim from the next.
    Column("claim", BigInteger),
    # The time that was asked for since the latest claim.
    Column("owed_at", Double),
    # The sum of the pauses between its failures so far.
    Column("waited", Double, nullable=False),
    Index("jobs_due", "kind", "due_at"),
)
