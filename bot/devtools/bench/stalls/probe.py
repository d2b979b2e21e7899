"""The bot against the loopback Discord, printing each stall that it has."""

import asyncio
import gc
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple, Self
from unittest.mock import patch

from bot.coach import reviews
from bot.commands import lifetime, run
from bot.devtools.simulation import redirected
from bot.storage.database import Database

LOOP, LOCK, COLLECTION = "loop", "lock", "collection"
_MARK = "stall:"
_TICK_SECONDS = 0.002
_WORTH_PRINTING = 0.002
_REVIEW_SECONDS = 2.0
"""The search is another process's work, and the bot's own part of a review stays the same."""


class Stall(NamedTuple):
    of: str
    at: float
    """When it ended, by the monotonic clock, which all processes share."""
    seconds: float
    processor: float
    """What the loop's own thread used meanwhile. Other programs do not lengthen it."""

    @classmethod
    def read(cls, line: str) -> Self | None:
        if not line.startswith(_MARK):
            return None
        _mark, of, *figures = line.split()
        return cls(of, *map(float, figures))


def _note(of: str, since: float, used: float) -> None:
    now = time.monotonic()
    if now - since > _WORTH_PRINTING:
        stall = Stall(of, now, now - since, time.thread_time() - used)
        sys.stdout.write(f"{_MARK} {' '.join(map(str, stall))}\n")


def _tick() -> None:
    """A timer is late by just as much as a move that arrives at its moment would be."""

    def ring(due: float, used: float) -> None:
        _note(LOOP, due, used)
        _tick()

    due = time.monotonic() + _TICK_SECONDS
    asyncio.get_running_loop().call_later(_TICK_SECONDS, ring, due, time.thread_time())


def _time_collections() -> None:
    """A full one stops every thread, whichever request happens to set it off."""
    began = [0.0, 0.0]

    def hear(phase: str, _details: object) -> None:
        if phase == "start":
            began[:] = time.monotonic(), time.thread_time()
        else:
            _note(COLLECTION, *began)

    gc.callbacks.append(hear)


def main(*arguments: str) -> int:
    turn = vars(Database)["_file_turn"]

    @asynccontextmanager
    async def timed_turn(db: Database) -> AsyncIterator[None]:
        async with turn(db):
            since, used = time.monotonic(), time.thread_time()
            try:
                yield
            finally:
                _note(LOCK, since, used)

    def started() -> None:
        lifetime.settle_memory()
        _time_collections()
        _tick()

    with (
        patch.object(Database, "_file_turn", timed_turn),
        patch.object(reviews, "REVIEW_SECONDS", _REVIEW_SECONDS),
        patch.object(run, "settle_memory", started),
    ):
        return redirected.main(*arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
