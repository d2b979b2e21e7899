"""What every table shares. Times are seconds since 1970, UTC. Every change needs a migration."""

from sqlalchemy import Index, MetaData, text

metadata = MetaData()

BLANKED = {"forgetting": "blank"}
"""The `info` of a column of people's ids. Forgetting one sets it to null, and keeps the row."""


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    """Finished matches pile up for ever, so the hot indexes leave them out."""
    return Index(
        name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where)
    )
