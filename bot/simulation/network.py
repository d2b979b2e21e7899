"""The way between a bot and Discord: it takes time, and at times nothing gets through."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

REAL_ROUND_TRIP = (0.15, 0.6)
"""The least and the most seconds."""


class Network:
    def __init__(self, round_trip: tuple[float, float] = (0, 0)) -> None:
        self.round_trip = round_trip
        self._random = Random(1)
        self._flowing = asyncio.Event()
        self._flowing.set()

    @property
    def is_stalled(self) -> bool:
        return not self._flowing.is_set()

    def one_way(self) -> float:
        return self._random.uniform(*self.round_trip) / 2

    async def cross(self, seconds: float | None = None) -> None:
        if (seconds := self.one_way() if seconds is None else seconds) > 0:
            await asyncio.sleep(seconds)
        await self._flowing.wait()

    @contextmanager
    def stalled(self) -> Iterator[None]:
        """Every socket stays open, and all that is sent arrives afterwards."""
        self._flowing.clear()
        try:
            yield
        finally:
            self._flowing.set()
