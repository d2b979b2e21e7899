"""The way between a bot and Discord: it takes time, and at times nothing gets through."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

REAL_ROUND_TRIP = (0.15, 0.6)
"""The least and the most seconds."""
REAL_UPLOAD_BYTES_A_SECOND = 1_000_000


class Network:
    def __init__(self, pace: float = 1) -> None:
        self.set_pace(pace)
        self.steady_gateway = False
        """Otherwise a slow event holds up those behind it, and they arrive in a bunch."""
        self._random = Random(1)
        self._flowing = asyncio.Event()
        self._flowing.set()

    def set_pace(self, pace: float) -> None:
        """Everything passes `pace` times as quickly as on the way to the real Discord."""
        self.round_trip = (REAL_ROUND_TRIP[0] / pace, REAL_ROUND_TRIP[1] / pace)
        self.upload_bytes_a_second = REAL_UPLOAD_BYTES_A_SECOND * pace

    @property
    def is_stalled(self) -> bool:
        return not self._flowing.is_set()

    def one_way(self, size: int = 0) -> float:
        return self._random.uniform(*self.round_trip) / 2 + size / self.upload_bytes_a_second

    def gateway_delay(self) -> float:
        return sum(self.round_trip) / 4 if self.steady_gateway else self.one_way()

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
