"""The simulation's time, in a small file, so that Discord and every bot process agree on it."""

import asyncio
import mmap
import struct
import time
from pathlib import Path

_LAYOUT = struct.Struct("4d")
"""A real instant, the simulated time then, the speed since, and the error of the host's clock."""
_LONGEST_NAP_SECONDS = 0.25


class SharedClock:
    def __init__(self, file: Path) -> None:
        self.file = file
        if not file.exists():
            file.write_bytes(_LAYOUT.pack(time.monotonic(), time.time(), 1, 0))
        with file.open("r+b") as opened:
            self._memory = mmap.mmap(opened.fileno(), _LAYOUT.size)

    def now(self) -> float:
        """The true time, as Discord has it. It never goes back."""
        real, simulated, speed, _error = _LAYOUT.unpack(self._memory)
        return float(simulated + (time.monotonic() - real) * speed)

    def host_time(self) -> float:
        """What the clock of the bot's machine shows."""
        return self.now() + float(_LAYOUT.unpack(self._memory)[3])

    @property
    def speed(self) -> float:
        return float(_LAYOUT.unpack(self._memory)[2])

    @speed.setter
    def speed(self, speed: float) -> None:
        self._set(self.now(), speed, 0)

    async def sleep(self, seconds: float) -> None:
        """In naps, so that it follows a change of speed."""
        end = self.now() + seconds
        while (left := end - self.now()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(min(left / self.speed, _LONGEST_NAP_SECONDS))

    def skip(self, seconds: float) -> None:
        self._set(self.now() + seconds, self.speed, 0)

    def set_host_clock(self, by_seconds: float) -> None:
        """Turn the host's clock forward or back, while the true time goes on."""
        self._set(self.now(), self.speed, by_seconds)

    def close(self) -> None:
        self._memory.close()

    def _set(self, now: float, speed: float, more_error: float) -> None:
        error = _LAYOUT.unpack(self._memory)[3] + more_error
        self._memory[:] = _LAYOUT.pack(time.monotonic(), now, speed, error)
