"""Has the AI or an engine move whenever no person is to. The AI also plays seats that were left."""

import asyncio
import logging
import secrets
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from bot.background import Background
from bot.matches import partners, reminders, turns
from bot.matches.changes import Changed
from bot.matches.model import Match
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Departure
from bot.matches.store import Change, MatchStore
from bot.refusals import Outdated
from bot.scheduler.service import LEASE_SECONDS
from bot.workers.ai_worker import AiWorker
from bot.workers.engines import MOVE_SECONDS, Engines
from engine.search.ladder import move_seconds
from engine.search.levels import Choice, Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.client import EngineFaultError, Fault
from engine.tools.selfplay import SEEDS

log = logging.getLogger(__name__)

_FORFEITS = {
    Fault.SILENT: Departure.ENGINE_SILENT,
    Fault.STOPPED: Departure.ENGINE_STOPPED,
    Fault.FLOODED: Departure.ENGINE_FLOODED,
    Fault.NO_LEGAL_MOVE: Departure.ENGINE_ILLEGAL,
}


class AiSeats:
    def __init__(
        self, store: MatchStore, worker: AiWorker, engines: Engines, background: Background
    ) -> None:
        self._engines = engines
        self._store = store
        self._worker = worker
        self._background = background
        self._thinking: dict[int, tuple[int, asyncio.Task[None]]] = {}

    def on_change(self, changed: Changed) -> None:
        if changed.match:
            self.think(changed.match)

    def think(self, match: Match) -> None:
        """Have the AI think about this position if it is to move, and about no earlier one."""
        if match.id in self._thinking:
            position, task = self._thinking[match.id]
            if position > match.position or (match.ai_to_move and position == match.position):
                return
            del self._thinking[match.id]
            task.cancel()
        if match.ai_to_move:
            task = self._background.spawn(f"the AI's move in match {match.id}", self._move(match))
            self._thinking[match.id] = (match.position, task)

    def keeps_waiting(self, match: Match) -> bool:
        """Whether the AI is to move, and has so much else to do that the players should know."""
        if name := _engine_to_move(match):
            return self._engines.keeps_waiting(name)
        return match.ai_to_move and self._worker.keeps_waiting(_seconds(match), live=True)

    async def _move(self, match: Match) -> None:
        try:
            name = _engine_to_move(match)
            change = await (self._ask_engine(match, name) if name else self._search(match))
        finally:
            # From here on nothing cancels this task, so a commit is never cut in half.
            if self._thinking.get(match.id) == (match.position, asyncio.current_task()):
                del self._thinking[match.id]
        with suppress(Outdated):
            await self._store.change(match.id, change)

    async def _search(self, match: Match) -> Change:
        options = _search_options(match)

        def hurried(effort: float) -> tuple[object, ...]:
            return match.state, replace(options, effort=effort)

        choice = await self._worker.run(
            choose_move,
            match.state,
            options,
            setup=match.setup,
            owner=_owner(match),
            live=True,
            seconds=_seconds(match),
            hurried=hurried if _may_think_less(match) else None,
        )
        return lambda stored, now: play(stored, match.position, choice, now)

    async def _ask_engine(self, match: Match, name: str) -> Change:
        if name not in self._engines:
            return lambda stored, now: _withdraw(stored, match.position, now)
        options = replace(_search_options(match), level=Level.CHALLENGER, seconds=MOVE_SECONDS)
        record = " ".join([f"{match.setup}:", *match.moves])
        owner = self._worker.households.of(_owner(match))
        try:
            move = await self._engines.move(name, record, match.state, options, owner)
        except EngineFaultError as error:
            log.warning("The engine %s forfeits match %d: it %s", name, match.id, error)
            why = _FORFEITS[error.fault]
            return lambda stored, now: _forfeit(stored, match.position, why, now)
        return lambda stored, now: turns.play(stored, match.position, move, now)


def _withdraw(match: Match, position: int, now: float) -> Match:
    """Not at once: while two versions overlap in a deploy, the other may have this engine."""
    if now < match.clock.began_at + LEASE_SECONDS:
        return match
    return _forfeit(match, position, Departure.ENGINE_REMOVED, now)


def _forfeit(match: Match, position: int, why: Departure, now: float) -> Match:
    turns.check_position(match, position)
    if not (match.chair_to_move and _engine_to_move(match)):
        return match
    forfeited = partners.hand_on(match, match.chair_to_move, why, now)
    return reminders.tell_the_absent(match, forfeited, now)


def _engine_to_move(match: Match) -> str | None:
    player = match.actor
    return player.engine.engine if player and player.engine and not player.departure else None


def play(match: Match, position: int, choice: Choice, now: float) -> Match:
    """What the move was allowed to spend is noted, for the board and for a win over this AI."""
    turns.check_position(match, position)
    got, last = choice.level or _level(match), match.state.last_mover
    # Several AIs may move before a person looks at the board again.
    is_unseen = match.stakes.hurried and last not in match.seats.people
    match = match.with_stakes(hurried=got != _level(match) or is_unseen)
    if match.seats.alone_against_ai and (seat := match.turn):
        budgets = match.stakes.budgets
        own = Counter(budgets.get(seat)) + Counter([got])
        match = match.with_stakes(budgets={**budgets, seat: dict(own)})
    return turns.play(match, position, choice.move, now)


def _owner(match: Match) -> int:
    """Whose place in the queue it takes: the same in every seating, and an account's if any."""
    playing = map(match.member, match.seats.in_play)
    return max((it.way if it.crowd else it.user_id) or 0 for it in playing)


def _level(match: Match) -> Level:
    return match.player(match.turn or 1).acting.level or Level.NORMAL


def _may_think_less(match: Match) -> bool:
    """Only the top level. A ladder's rung or a standing game's level cannot be won in part."""
    is_a_prize = match.options.unaided or match.origin.source is Source.STANDING
    return not (_level(match).above or is_a_prize)


def _seconds(match: Match) -> float:
    return move_seconds(match.setup.game, _level(match))


def _search_options(match: Match) -> SearchOptions:
    return SearchOptions(
        level=_level(match),
        # New for each search and kept nowhere, so no game says anything about the next.
        seed=secrets.randbelow(SEEDS),
        game=match.id,
        allies=match.seats.allies,
        departed=match.seats.departed,
    )
