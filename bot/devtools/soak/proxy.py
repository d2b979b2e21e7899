"""The proxy in front of the touch board. It spreads pages over the processes, and can fail."""

import asyncio
import math
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress

from bot.devtools.simulation.host import until
from bot.devtools.soak.referee import PROBE, WEB, Referee, Trouble

PAGE_HEADER = "X-Page"
_PAGE = re.compile(rf"(?s)GET /socket.*{PAGE_HEADER}: (\w+)")
_BAD_GATEWAY = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n"
_CHUNK_BYTES = 2**16


class Proxy:
    def __init__(self, referee: Referee, ports: Callable[[], list[int]]) -> None:
        """`ports` are tried in their order, for each connection."""
        self.is_down = self.hangs = False
        self.pages: dict[str, tuple[int, float]] = {}
        """By player: the port that their page was last led to, and since when if it is open."""
        self._led: list[tuple[str, int, float]] = []
        self._referee = referee
        self._ports = ports
        self._connections: set[asyncio.StreamWriter] = set()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.address = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        with closing(server):
            yield
        self.fail()
        await until(lambda: not self._connections)

    def led_away(self, name: str, port: int, since: float) -> float:
        """When that player's page next reached another process than the one at that port."""
        times = (at for who, to, at in self._led if who == name and to != port and at >= since)
        return min(times, default=math.inf)

    def fail(self) -> None:
        self.is_down = True
        for connection in self._connections:
            connection.transport.abort()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections.add(writer)
        began, head, answer = self._referee.now(), b"", b""
        with closing(writer), suppress(OSError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            answer = await self._forward(head, reader, writer)
        self._connections.remove(writer)
        if head.startswith(b"GET /health") and not answer.startswith(b"HTTP/1.1 200"):
            # Whatever the cause, the rules take a failed probe for a failed proxy.
            failed = Trouble([WEB], began, self._referee.now(), before=PROBE, after=2)
            self._referee.troubles += [] if self.is_down else [failed]

    async def _forward(
        self, head: bytes, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> bytes:
        await until(lambda: not self.hangs)
        for port in [] if self.is_down else self._ports():
            try:
                answers, requests = await asyncio.open_connection("127.0.0.1", port)
            except OSError:
                continue
            if page := _PAGE.match(head.decode()):
                self.pages[page[1]] = route = (port, self._referee.now())
                self._led.append((page[1], *route))
            # Only a connection's first request is looked at, so it must be the only one.
            is_socket = head.startswith(b"GET /socket")
            requests.write(head if is_socket else head[:-2] + b"Connection: close\r\n\r\n")
            _, answer = await asyncio.gather(
                self._pass(reader, requests), self._pass(answers, writer)
            )
            if page and self.pages[page[1]] == route:
                self.pages[page[1]] = (port, math.inf)
            return answer
        writer.write(_BAD_GATEWAY)
        return _BAD_GATEWAY

    async def _pass(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> bytes:
        """Returns the first of what got through."""
        first = b""
        with closing(writer), suppress(OSError):
            while data := await reader.read(_CHUNK_BYTES):
                await until(lambda: not self.hangs)
                if writer.is_closing():
                    break
                writer.write(data)
                first = first or data
        return first
