"""Asks, now and then, whether each way in that this process serves really works."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.background import Background
from bot.times import Now

Probe = Callable[[bool], Awaitable[bool]]
"""Whether it works. Unless it is told to be thorough, it need not make sure by a round trip."""
_FAILURES_THAT_TELL = 3


@dataclass(slots=True)
class ProbedScope:
    """One scope that this process serves."""

    probe: Probe | None
    address: str | None
    """Where the probe goes, if its failures count only once it has got through there."""
    worked_at: float
    reached: str | None = None
    """The address at which a probe, of any process, has got through."""
    sure_at: float = 0
    """When the latest thorough probe that worked began."""
    asked_at: float = 0
    failures: int = 0
    is_broken: bool = False
    is_news: bool = True
    """Whether the next heartbeat has something to write down about it."""
    asking: asyncio.Task[None] | None = None


class Probes:
    def __init__(
        self,
        background: Background,
        now: Now,
        has_stalled_since: Callable[[float], bool],
        on_change: Callable[[], None],
    ) -> None:
        self._background = background
        self._now = now
        self._has_stalled_since = has_stalled_since
        self._on_change = on_change
        self.served: dict[str, ProbedScope] = {}

    def serve(self, scope: str, probe: Probe | None = None, address: str | None = None) -> None:
        """It works from now on. With no probe, it does so for as long as this process does."""
        self.served[scope] = ProbedScope(probe, address, self._now())
        self._on_change()

    def broke(self, scope: str) -> None:
        """It has been out of order since the last probe that worked."""
        if (served := self.served.get(scope)) and not served.is_broken:
            served.is_broken = served.is_news = True
            self._on_change()

    def ask_all(self, period: float, *, thorough: bool) -> None:
        """Those that are broken are asked at every call."""
        for scope, served in self.served.items():
            if served.is_broken or self._now() - served.asked_at >= period - 0.01:
                self._ask_once(scope, served, thorough or served.is_broken)

    async def has_worked_since(self, scope: str, moment: float) -> bool:
        served = self.served[scope]
        for _attempt in range(2):  # The first may have begun too early.
            if served.sure_at < moment and not served.is_broken:
                await asyncio.wait([self._ask_once(scope, served, thorough=True)])
        return served.sure_at >= moment and not served.is_broken

    def _ask_once(self, scope: str, served: ProbedScope, thorough: bool) -> asyncio.Task[None]:
        if served.asking is None or served.asking.done():
            served.asking = self._background.spawn("a probe", self._ask(scope, served, thorough))
        return served.asking

    async def _ask(self, scope: str, served: ProbedScope, thorough: bool) -> None:
        began = served.asked_at = self._now()
        if served.probe is None or await served.probe(thorough):
            served.reached = served.address
        elif served.reached == served.address:
            served.failures += 1
            if self._has_stalled_since(began) and served.failures < _FAILURES_THAT_TELL:
                served.asked_at = 0  # It may have timed out because we stood still.
            elif self.served[scope] is served:
                self.broke(scope)
            return
        served.worked_at, served.is_news, served.failures = began, True, 0
        served.sure_at = began if thorough else served.sure_at
        if served.is_broken:
            served.is_broken = False
            self._on_change()
