"""What PostgreSQL's connections need behind a pooler."""

import asyncpg

UNPREPARED = {"statement_cache_size": 0}
"""asyncpg then names no statement, so that none has to outlive its transaction."""


async def is_behind_proxy(connection: asyncpg.Connection) -> bool:
    """A pooler makes up the process number that it gives at the login."""
    return bool(await connection.fetchval("SELECT pg_backend_pid()") != connection.get_server_pid())
