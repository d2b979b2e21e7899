"""A match can start from a puzzle's board. Its players and voters then get no verdict or solution.

Everyone else does, or any two people could keep a puzzle from the rest.
"""

from collections.abc import Awaitable, Callable, Sequence

from bot.coach.fair_play import FairPlay, Helped
from bot.coach.refusals import CoachRefusal
from bot.crowds import vote_rows
from bot.matches.store import MatchStore
from bot.refusals import Refused
from engine.coach.puzzles import Puzzle
from engine.game import Move, State
from engine.likeness import key_of, shape_of
from engine.record import Record
from engine.registry import position_of

_OF_ANYONES_MATCH = CoachRefusal.POSITION_IN_RATED_PLAY, CoachRefusal.POSITION_IN_A_VOTE
"""`FairPlay` gives these only once it has found no match of one's own in the way."""


class Guard:
    def __init__(
        self, store: MatchStore, fair_play: FairPlay, note_hint: Callable[[int], Awaitable[None]]
    ) -> None:
        self._store = store
        self._fair_play = fair_play
        self._note_hint = note_hint

    async def check(self, user_id: int, puzzle: Puzzle, *lines: Sequence[Move]) -> None:
        # From a position, no board of a line counts as an opening that games share.
        setup = position_of(puzzle.state)
        assert setup
        states = [state for line in lines for state in Record(setup, tuple(line)).states()]
        if await self._votes_on_any(user_id, states):
            raise Refused(CoachRefusal.POSITION_IN_A_VOTE)
        for match_id in await self._helped(user_id, states):
            await self._note_hint(match_id)

    async def _helped(self, user_id: int, states: list[State]) -> Helped:
        try:
            return await self._fair_play.check_may_analyse(user_id, states)
        except Refused as refused:
            if refused.reason in _OF_ANYONES_MATCH:
                return Helped()
            raise

    async def _votes_on_any(self, user_id: int, states: list[State]) -> bool:
        async with self._store.db.read() as conn:
            own = await vote_rows.running_of(conn, user_id)
        matches = await self._store.load_readable(*(row.id for row in own))
        boards = {key_of(shape_of(match.state)) for match in matches}
        return bool(boards) and any(key_of(shape_of(state)) in boards for state in states)
