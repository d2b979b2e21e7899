"""Writes the votes that come together in one transaction, and counts them once for all."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from bot.background import Background
from bot.crowds.rules import Tally, Vote
from bot.matches.model import Match

_MANY_VOTES = 25
_REST_SECONDS = 0.25
"""Once a turn has many votes, they wait this long for company. That leaves the disk to others."""


class Count(NamedTuple):
    tally: Tally
    is_decided: bool


Write = Callable[[Match, Sequence[Vote]], Awaitable[Count | None]]
"""Gives None if the match has moved on, and then writes nothing."""
_Waiting = list[tuple[Vote, "asyncio.Future[Count | None]"]]


class BallotBox:
    def __init__(self, background: Background, write: Write) -> None:
        self._background = background
        self._write = write
        self._waiting: dict[tuple[int, int], _Waiting] = {}
        """By match and revision, for as long as a task is at work on them."""

    async def put(self, match: Match, vote: Vote) -> Count | None:
        """It returns once the vote is on disk."""
        key, done = (match.id, match.revision), asyncio.get_running_loop().create_future()
        if key not in self._waiting:
            self._waiting[key] = []
            self._background.spawn(f"the votes of match {match.id}", self._empty(match))
        self._waiting[key].append((vote, done))
        count: Count | None = await done
        return count

    async def _empty(self, match: Match) -> None:
        key = match.id, match.revision
        try:
            while batch := self._waiting[key]:
                self._waiting[key], count = [], None
                try:
                    count = await self._write(match, [vote for vote, _done in batch])
                except Exception as error:
                    for _vote, done in batch:
                        with suppress(asyncio.InvalidStateError):  # Its author was cancelled.
                            done.set_exception(error)
                for _vote, done in batch:
                    if not done.done():
                        done.set_result(count)
                if count and count.tally.votes >= _MANY_VOTES:
                    await asyncio.sleep(_REST_SECONDS)
        finally:
            del self._waiting[key]
