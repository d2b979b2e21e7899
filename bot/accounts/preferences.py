"""Players' and servers' settings. Stored as JSON by name: a new field needs a default."""

import time
from enum import StrEnum
from typing import TypeVar

from cachetools import LRUCache
from pydantic import BaseModel, ValidationError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.tables import preferences
from bot.clocks.controls import StoredClock
from bot.storage import key_values
from bot.storage.database import Database

# Taps read these all the time. A change made in another process shows after this long.
_FRESH_SECONDS = 60
_OWNERS_REMEMBERED = 20_000


class Notices(StrEnum):
    CHANNEL = "channel"
    DIRECT = "direct"
    OFF = "off"


class PlayerPreferences(BaseModel, frozen=True):
    marks: bool = True
    projected: bool = True
    display_name: str | None = None
    language: str | None = None
    notices: Notices = Notices.CHANNEL
    text_board: bool = False
    faster_board_offered: bool = False


class ServerPreferences(BaseModel, frozen=True):
    rules: str | None = None
    clock: StoredClock = None
    threads: bool = False
    seek_role_id: int | None = None
    plays_anywhere: bool = True
    language: str | None = None
    channels: tuple[int, ...] = ()
    """Those in which games may start, with their threads. Empty allows all."""
    results_channel_id: int | None = None
    puzzle_channel_id: int | None = None
    champion_role_id: int | None = None
    monthly_seasons: bool = False
    managers_language: str | None = None
    """Of the manager who last changed any of these. The bot's own posts fall back on it."""


P = TypeVar("P", PlayerPreferences, ServerPreferences)
_PLAYER_DEFAULTS = PlayerPreferences()
_SERVER_DEFAULTS = ServerPreferences()


class Preferences:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cache: LRUCache[int, tuple[BaseModel, float]] = LRUCache(_OWNERS_REMEMBERED)

    async def of_player(self, user_id: int | None) -> PlayerPreferences:
        return await self._get(user_id, _PLAYER_DEFAULTS)

    async def of_server(self, club_id: int | None) -> ServerPreferences:
        return await self._get(club_id, _SERVER_DEFAULTS)

    async def save(self, owner_id: int, chosen: PlayerPreferences | ServerPreferences) -> None:
        await key_values.put(self._db, preferences, owner_id, chosen.model_dump_json())
        self.drop_cached(owner_id)

    async def change_player(self, user_id: int, **changes: object) -> PlayerPreferences:
        """Like the two that follow, it returns what they were, and leaves the other fields."""
        async with self._db.write() as conn:
            return await self._change(conn, user_id, _PLAYER_DEFAULTS, changes)

    async def change_server(self, club_id: int, **changes: object) -> ServerPreferences:
        async with self._db.write() as conn:
            return await self.change_server_in(conn, club_id, **changes)

    async def change_server_in(
        self, conn: AsyncConnection, club_id: int, **changes: object
    ) -> ServerPreferences:
        return await self._change(conn, club_id, _SERVER_DEFAULTS, changes)

    def drop_cached(self, owner_id: int) -> None:
        self._cache.pop(owner_id, None)

    async def _change(
        self, conn: AsyncConnection, owner_id: int, defaults: P, changes: dict[str, object]
    ) -> P:
        before = _read(await key_values.hold(self._db, conn, preferences, owner_id, "{}"), defaults)
        after = before.model_copy(update=changes).model_dump_json()
        await key_values.put_in(self._db, conn, preferences, owner_id, after)
        self._db.after_commit(conn, lambda: self.drop_cached(owner_id))
        return before

    async def _get(self, owner_id: int | None, defaults: P) -> P:
        if owner_id is None:
            return defaults
        cached, read_at = self._cache.get(owner_id) or (None, 0.0)
        if isinstance(cached, type(defaults)) and time.monotonic() - read_at < _FRESH_SECONDS:
            return cached
        chosen = _read(await key_values.get(self._db, preferences, owner_id), defaults)
        self._cache[owner_id] = (chosen, time.monotonic())
        return chosen


def _read(stored: str | None, defaults: P) -> P:
    try:
        return defaults.model_validate_json(stored) if stored else defaults
    except ValidationError:
        return defaults
