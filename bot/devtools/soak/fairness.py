"""Measures, from Discord's side, how long each player could move before they lost on time."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from bot.devtools.simulation.players import Crowd
from bot.matches import timing
from bot.matches.model import Match
from bot.matches.parts.seats import Departure

SAMPLE_SECONDS = 0.02
UNNOTICED_SECONDS = 10
"""The bot looks every five seconds, and takes a gap for an outage when a look is five late."""

Turn = tuple[int, str, int]
"""A match, the name of the person to move, and the position."""


class Fairness:
    def __init__(self, crowd: Crowd, bot_works: Callable[[], bool] = lambda: True) -> None:
        self._crowd = crowd
        self._bot_works = bot_works
        self.usable: defaultdict[tuple[int, str], dict[int, float]] = defaultdict(dict)
        """By match and name, then by position: the seconds for which a tap would have worked."""

    async def watch(self) -> None:
        before, then = set[Turn](), time.perf_counter()
        while True:
            await asyncio.sleep(SAMPLE_SECONDS)
            turns, now = set(self._usable_turns()), time.perf_counter()
            seconds = (now - then) * self._crowd.discord.clock.speed
            for match_id, name, position in turns | before:
                so_far = self.usable[match_id, name]
                so_far[position] = so_far.get(position, 0) + seconds
            before, then = turns, now

    def problems(self, matches: Iterable[Match]) -> Iterator[str]:
        for match in matches:
            clock = match.options.clock
            for player in match.players:
                if clock is None or player.departure is not Departure.OUT_OF_TIME:
                    continue
                turns = self.usable[match.id, player.name]
                had = (
                    sum(turns.values())
                    if match.clock.banks
                    else turns.get(max(turns, default=0), 0)
                )
                is_first_round = clock.is_whole_game and not match.clock.banks
                due = timing.FIRST_MOVE_SECONDS if is_first_round else clock.seconds
                if had < due - UNNOTICED_SECONDS:
                    yield (
                        f"lost on time without a usable board: {player.name} in match {match.id} "
                        f"could move for {had:.0f} of {due} seconds"
                    )

    def _usable_turns(self) -> Iterator[Turn]:
        discord = self._crowd.discord
        if not (discord.sessions and self._bot_works()) or discord.network.is_stalled:
            return
        for table in self._crowd:
            for board in filter(table.can_tap, table.boards.values()):
                if board.mover and board.position:
                    yield board.match_id, board.mover, board.position
