"""What stands for a forgotten person in the few rows that outlive them: a keyed hash of their id.

The key is read each time, since a backup may be restored under a bot that is running.
"""

import hmac
import secrets
from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.id_ranges import HIGHEST_ALIAS, is_alias
from bot.accounts.tables import keys
from bot.storage import key_values
from bot.storage.database import Database

_KEY = "aliases"


async def make(db: Database, conn: AsyncConnection, user_id: int) -> int:
    """The key is made when the first person is forgotten."""
    return _alias(await key_values.hold(db, conn, keys, _KEY, secrets.token_hex(32)), user_id)


async def of(conn: AsyncConnection, user_ids: Iterable[int]) -> dict[int, int]:
    """The ids by their aliases. Empty if nobody has ever been forgotten."""
    key = await conn.scalar(select(keys.c.secret).where(keys.c.name == _KEY))
    return {_alias(key, id_): id_ for id_ in user_ids if not is_alias(id_)} if key else {}


async def and_ids(conn: AsyncConnection, user_ids: Iterable[int]) -> dict[int, int]:
    """The ids by all that a row may call these people."""
    own = {user_id: user_id for user_id in user_ids}
    return own | await of(conn, own)


def _alias(key: str, user_id: int) -> int:
    digest = hmac.digest(key.encode(), str(user_id).encode(), "sha256")
    return HIGHEST_ALIAS - int.from_bytes(digest) % -HIGHEST_ALIAS
