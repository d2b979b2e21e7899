"""A verdict or a solution is help like any other, since a match can start from a puzzle's board."""

from collections.abc import Awaitable, Callable, Sequence
from itertools import chain

from bot.coach.fair_play import FairPlay
from engine.coach.puzzles import Puzzle
from engine.game import Move
from engine.record import Record
from engine.registry import position_of


class Guard:
    def __init__(self, fair_play: FairPlay, note_hint: Callable[[int], Awaitable[None]]) -> None:
        self._fair_play = fair_play
        self._note_hint = note_hint

    async def check(self, user_id: int, puzzle: Puzzle, *lines: Sequence[Move]) -> None:
        """Refuses if a board on these lines is in play between people."""
        # From a position, no board of a line counts as an opening that games share.
        setup = position_of(puzzle.state)
        assert setup
        states = chain.from_iterable(Record(setup, tuple(line)).states() for line in lines)
        for match_id in await self._fair_play.check_may_analyse(user_id, states):
            await self._note_hint(match_id)
