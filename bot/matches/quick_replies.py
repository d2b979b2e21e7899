"""Waiting a moment for the AI, so that one answer can show a player's move and its reply."""

import asyncio
import time

from cachetools import LRUCache

from bot.matches.changes import Changed
from bot.matches.model import Match

WAIT_SECONDS = 0.6
_SLOW_TURNS_BORNE = 2
_MATCHES_REMEMBERED = 5000


class QuickReplies:
    def __init__(self) -> None:
        self._waiting: dict[int, list[asyncio.Future[Match]]] = {}
        self._thinking: LRUCache[int, tuple[float, int]] = LRUCache(_MATCHES_REMEMBERED)
        """By match: when its AIs began to think, or 0, and how often in a row they were slow."""

    def on_change(self, changed: Changed) -> None:
        match = changed.match
        if match is None or not (match.ai_to_move or match.id in self._thinking):
            return
        now = time.perf_counter()
        began, slow_turns = self._thinking.get(match.id, (0.0, 0))
        if match.ai_to_move:
            self._thinking[match.id] = (began or now, slow_turns)
            return
        if began:
            self._thinking[match.id] = (0.0, slow_turns + 1 if now - began > WAIT_SECONDS else 0)
        for reply in self._waiting.get(match.id, ()):
            if not reply.done():
                reply.set_result(match)

    async def after(self, match: Match) -> Match:
        """The match once the AIs have moved, or as it is. A slow AI is not waited for."""
        began, slow_turns = self._thinking.get(match.id, (0.0, 0))
        if not (match.ai_to_move and began) or slow_turns >= _SLOW_TURNS_BORNE:
            return match
        reply: asyncio.Future[Match] = asyncio.get_running_loop().create_future()
        waiting = self._waiting.setdefault(match.id, [])
        waiting.append(reply)
        try:
            await asyncio.wait([reply], timeout=began + WAIT_SECONDS - time.perf_counter())
            return reply.result() if reply.done() else match
        finally:
            waiting.remove(reply)
            if not waiting:
                del self._waiting[match.id]
