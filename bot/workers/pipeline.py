"""A worker process for short calls, fed from the event loop so that it never waits for the next."""

import asyncio
from collections import deque
from typing import Any, Self, cast

from bot.workers.process import ChildLostError, command, environment
from bot.workers.wire import Reply, Role, encode, take_replies


class Pipeline(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self._unread = bytearray()
        self._waiting: deque[asyncio.Future[tuple[Reply, Any]]] = deque()
        self._replies = 0

    @classmethod
    async def start(cls, role: Role) -> Self:
        loop = asyncio.get_running_loop()
        try:
            started = await loop.subprocess_exec(
                cls, *command(role), env=environment(), stderr=None
            )
        except OSError as error:
            raise ChildLostError(f"could not start ({error})") from error
        return started[1]

    @property
    def pid(self) -> int:
        return self._process.get_pid()

    async def call(self, call: bytes, patience: float) -> tuple[Reply, Any]:
        """Make a pickled call. The process is hung once it answers nobody for that many seconds."""
        if self._requests.is_closing():
            raise ChildLostError("died")
        answer: asyncio.Future[tuple[Reply, Any]] = asyncio.get_running_loop().create_future()
        self._waiting.append(answer)
        self._requests.write(encode((call, False, False)))
        while not answer.done():
            replies = self._replies
            await asyncio.wait([answer], timeout=patience)
            if self._replies == replies:
                raise ChildLostError("died" if answer.done() else "hung")
        if answer.cancelled():
            raise ChildLostError("died")
        return answer.result()

    def kill(self) -> None:
        self._process.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._process = cast(asyncio.SubprocessTransport, transport)
        self._requests = cast(asyncio.WriteTransport, self._process.get_pipe_transport(0))

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._unread += data
        for reply in take_replies(self._unread):
            self._replies += 1
            if self._waiting:
                self._waiting.popleft().set_result(reply)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        while self._waiting:
            self._waiting.popleft().cancel()
