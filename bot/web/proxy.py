"""Asks whether players can reach the touch board, by going the way that they do."""

import logging

import aiohttp

from bot.times import MINUTE, Now

log = logging.getLogger(__name__)

_PATIENCE = aiohttp.ClientTimeout(total=3)


class ProxyProbe:
    def __init__(self, public_url: str, now: Now) -> None:
        self._url = f"{public_url}/health"
        self._now = now
        self._asked_at = 0.0
        self._works = False

    async def __call__(self, thorough: bool) -> bool:
        if thorough or abs(self._now() - self._asked_at) >= MINUTE:
            self._asked_at, worked = self._now(), self._works
            self._works = await self._ask()
            if worked and not self._works:
                log.warning("%s does not answer, so the touch board's clocks wait", self._url)
        return self._works

    async def _ask(self) -> bool:
        """On a new connection, as a page that comes back would need."""
        try:
            async with aiohttp.request(
                "GET", self._url, timeout=_PATIENCE, allow_redirects=False
            ) as answer:
                return bool(await answer.json() == {"status": "ok"})
        except (aiohttp.ClientError, TimeoutError, ValueError):
            return False
