"""The coach's work in the AI worker: behind live moves, and one position at a time.

Each method that could help in a match between people asks `fair_play` first.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from bot.coach.fair_play import LAST_ROUNDS, FairPlay, Helped
from bot.coach.refusals import CoachRefusal
from bot.coach.reports import Case
from bot.i18n import N_
from bot.matches.model import Match
from bot.refusals import Refused
from bot.workers.ai_worker import AiWorker
from bot.workers.lanes import aside
from engine.coach import advice, puzzles, review
from engine.coach.reasons import Common, Reason
from engine.coach.review import Job, Mistake, Note
from engine.game import Move, Setup, State
from engine.record import Record
from engine.registry import position_of
from engine.search.levels import Level, Line, SearchOptions
from engine.search.player import analyse, best_lines, choose_move

T = TypeVar("T")

HINT_SECONDS = 1.0
ANALYSIS_SECONDS = 0.8
BEST_MOVES = 3
_ANSWERS_REMEMBERED = 300
_FAREWELL_SECONDS = 3.0
_AS_GOOD = 0.01
"""Of two moves whose chances are this near, neither is called better."""


class Errand(Enum):
    """A player has at most one of each under way. The value refuses a second."""

    HINT = N_("The coach is still thinking about your last hint.")
    REVIEW = N_("The coach is still reviewing a game for you. Ask again when it is done.")
    PUZZLE = N_("The coach is still checking your last move.")
    ANALYSIS = N_("The coach is still thinking about your last position.")


class Guess(NamedTuple):
    """The verdict on a try at the better move."""

    move: Move
    good: bool
    chance: float
    """The mover's chance to win after it."""


class Coach:
    def __init__(
        self,
        worker: AiWorker,
        fair_play: FairPlay,
        note_hint: Callable[[int], Awaitable[None]],
    ) -> None:
        self._fair_play = fair_play
        self._note_hint = note_hint
        self._worker = worker
        self._errands: dict[tuple[int, Errand], asyncio.Task[Any]] = {}
        self._answers: LRUCache[Hashable, Any] = LRUCache(_ANSWERS_REMEMBERED)
        self._closing = False

    @contextmanager
    def errand(self, user_id: int, errand: Errand) -> Iterator[None]:
        """The task that is inside this block when the bot closes is cancelled."""
        if self._closing:
            raise Refused(CoachRefusal.RESTARTING)
        if (user_id, errand) in self._errands:
            raise Refused(errand)
        task = asyncio.current_task()
        assert task
        self._errands[user_id, errand] = task
        try:
            yield
        finally:
            del self._errands[user_id, errand]

    async def wait_out(self, user_id: int, errand: Errand) -> None:
        """For a page that has moved on from a question which is still being answered."""
        if task := self._errands.get((user_id, errand)):
            await asyncio.wait([task])

    async def close(self) -> None:
        """The first cancellation leaves a moment to tell the player, and the second does not."""
        self._closing = True
        tasks = set(self._errands.values())
        while tasks:
            for task in tasks:
                task.cancel()
            _done, tasks = await asyncio.wait(tasks, timeout=_FAREWELL_SECONDS)

    async def hint(self, user_id: int, match: Match, move: Move | None = None) -> Reason:
        """The best move is the first of the reason's line. With `move`, an earlier hint again."""
        await self._note_help(await self._fair_play.check_may_hint(user_id, match))
        if move is None:
            options = SearchOptions(
                Level.CHALLENGER,
                HINT_SECONDS,
                allies=match.seats.allies,
                departed=match.seats.departed,
            )
            move = await self._best_move(user_id, match.state, options)
        reason = await self._once(user_id, match.setup, advice.advise, match.state, move, live=True)
        return await self._fair_reason(user_id, match.state, reason)

    async def best_moves(self, user_id: int, record: Record) -> list[Line]:
        """At the end of the record, best first. There are none once the game is over."""
        state = await self._analysable(user_id, record)
        lines = await self._best_lines(user_id, state) if state.turn else []
        return [replace(it, moves=await self._fair_line(user_id, state, it.moves)) for it in lines]

    async def why(self, user_id: int, record: Record, move: Move) -> Reason:
        """What speaks for a move at the end of the record, and which is better, if one is."""
        state = await self._analysable(user_id, record)
        await self._fair_play.check_may_advise(user_id, state.play(move))
        lines, own = await self._best_lines(user_id, state), (state.turn or 1) - 1
        as_good = lines[0].chances[own] - _AS_GOOD
        reason = await self._once(user_id, record.setup, advice.advise, state, move)
        if move != (best := lines[0].moves[0]):
            is_close = any(it.moves[0] == move and it.chances[own] >= as_good for it in lines)
            reason = replace(reason, preferred=best, is_close=is_close)
        return await self._fair_reason(user_id, state, reason)

    async def judge(
        self, user_id: int, puzzle: puzzles.Puzzle, line: tuple[Move, ...]
    ) -> puzzles.Verdict:
        return await self._once(
            user_id, puzzle.state.setup, puzzles.respond, puzzle, line, live=True
        )

    async def solution(self, user_id: int, puzzle: puzzles.Puzzle) -> Reason:
        return await self._once(user_id, puzzle.state.setup, puzzles.explain_solution, puzzle)

    async def annotate(self, user_id: int, state: State, mistake: Mistake) -> Note:
        """The line that punishes a mistake, and the reason for the better move. See `fair_note`."""
        return await self._once(user_id, state.setup, advice.annotate, state, mistake)

    async def fair_note(self, user_id: int, state: State, note: Note) -> Note:
        punishment = await self._fair_line(user_id, state, note.punishment)
        return Note(punishment, await self._fair_reason(user_id, state, note.reason))

    async def guess(self, user_id: int, case: Case, move: Move) -> Guess:
        """Any move that is about as good as the coach's own is right."""
        state, mistake = case.state, case.mistake
        await self.check_may_show(user_id, case.record, (move,))
        if move in (mistake.better, mistake.played):
            is_good, loss = (True, 0.0) if move == mistake.better else (False, mistake.loss)
        else:
            job = Job(state, ANALYSIS_SECONDS, move)
            found = await self._once(user_id, state.setup, analyse, *job)
            is_good, loss = review.is_good(job, found, mistake), review.loss_of(job, found)
        return Guess(move, is_good, max(case.chance - loss, 0.0))

    async def helped_by(self, user_id: int, record: Record, *lines: tuple[Move, ...]) -> Helped:
        """Refuses lines from the record's end. Of the way there, only the last rounds count."""
        states = await aside(lambda: list(record.states()))
        boards = [board for line in lines for board in _boards_of(states[-1], line)]
        latest = states[-LAST_ROUNDS * record.setup.players - 1 :]
        helped = await self._fair_play.check_may_analyse(user_id, [*boards, *latest])
        for line in filter(None, lines):
            await self._fair_play.check_may_advise(user_id, states[-1].play(line[0]))
        return helped

    async def check_may_show(self, user_id: int, record: Record, *lines: tuple[Move, ...]) -> None:
        await self._note_help(await self.helped_by(user_id, record, *lines))

    async def _analysable(self, user_id: int, record: Record) -> State:
        await self._note_help(await self._fair_play.check_may_analyse(user_id, record.states()))
        return await aside(record.final_state)

    async def check_may_study(self, user_id: int, record: Record) -> None:
        await self._note_help(await self._fair_play.check_may_study(user_id, record))

    async def check_may_solve(
        self, user_id: int, puzzle: puzzles.Puzzle, *lines: tuple[Move, ...]
    ) -> None:
        """Only one's own matches are in the way, or any two could keep a puzzle from the rest."""
        # From a position, no board of a line counts as an opening that games share.
        setup = position_of(puzzle.state)
        assert setup
        states = [state for line in lines for state in Record(setup, line).states()]
        await self._note_help(await self._fair_play.check_own_matches(user_id, states))

    async def _best_lines(self, user_id: int, state: State) -> list[Line]:
        asked = state, BEST_MOVES, ANALYSIS_SECONDS
        return await self._once(user_id, state.setup, best_lines, *asked)

    async def _fair_line(
        self, user_id: int, state: State, line: tuple[Move, ...]
    ) -> tuple[Move, ...]:
        """It stops on a board that is in play, where its next move would be advice."""
        if len(line) < 2:
            return line
        boards = _boards_of(state, line)
        in_play = await self._fair_play.in_play_among(user_id, state.setup.game, boards)
        return line[: in_play[0] + 1] if in_play else line

    async def _fair_reason(self, user_id: int, state: State, reason: Reason) -> Reason:
        line = await self._fair_line(user_id, state, reason.line)
        otherwise = await self._fair_line(user_id, state, reason.otherwise)
        fair = replace(reason, line=line, otherwise=otherwise)
        if fair != reason and "instead" in reason.details:  # The sentence rests on those lines.
            return Reason(Common.NONE, line=line, preferred=fair.preferred, is_close=fair.is_close)
        return fair

    async def _note_help(self, helped: Helped) -> None:
        for match_id in helped:
            await self._note_hint(match_id)

    async def _once(
        self, user_id: int, setup: Setup, job: Callable[..., T], *args: Hashable, live: bool = False
    ) -> T:
        """Stepping through an answer asks for it again at each tap. `live` ranks it with moves."""
        answer: T | None = self._answers.get((job, args))
        if answer is None:
            answer = await self._worker.run(job, *args, setup=setup, owner=user_id, live=live)
            self._answers[job, args] = answer
        return answer

    async def _best_move(self, user_id: int, state: State, options: SearchOptions) -> Move:
        def hurried(effort: float) -> tuple[object, ...]:
            return state, replace(options, seconds=HINT_SECONDS * effort)

        choice = await self._worker.run(
            choose_move,
            state,
            options,
            setup=state.setup,
            owner=user_id,
            live=True,
            seconds=HINT_SECONDS,
            hurried=hurried,
        )
        return choice.move


def _boards_of(state: State, line: tuple[Move, ...]) -> list[State]:
    """After each move."""
    return list(accumulate(line, lambda before, move: before.play(move), initial=state))[1:]
