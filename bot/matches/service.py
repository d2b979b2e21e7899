"""The work that follows a change: show the board, announce news, and let the AI move."""

import asyncio
import logging
import zlib
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from bot.boards.presenter import Presenter, Show
from bot.boards.surface import Stage
from bot.matches import clocks, turns
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match
from bot.matches.store import LEASE_SECONDS, Change, MatchStore
from bot.refusals import Outdated
from bot.storage import schedule
from bot.storage.database import StorageError
from bot.workers.ai_worker import AiWorker, WorkerError
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move

log = logging.getLogger(__name__)


class Steward:
    """Whatever is cut short here stays marked in the database, and a sweep brings it back."""

    def __init__(self, store: MatchStore, worker: AiWorker, stage: Stage) -> None:
        self._store = store
        self._worker = worker
        self._presenter = Presenter(store, stage)
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._thinking: dict[int, tuple[int, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closing = False

    def lock(self, match_id: int) -> asyncio.Lock:
        """Held from a change until its board is sent, so that boards arrive in order."""
        return self._locks.setdefault(match_id, asyncio.Lock())

    async def open(self, draft: Match, show: Show, origin: int) -> Match:
        match = await self._store.create(draft, origin)
        async with self.lock(match.id):
            await self._follow_up(match, show)
        return match

    async def apply(
        self,
        match_id: int,
        change: Change,
        show: Show | None = None,
        committed: Callable[[Match], Awaitable[None]] | None = None,
    ) -> Match:
        """Commit a change, tell `committed`, and only then let everyone see it."""
        async with self.lock(match_id):
            match = await self._store.change(match_id, change)
            try:
                if committed:
                    await committed(match)
            finally:
                await self._follow_up(match, show)
        return match

    async def close_gone(self, match: Match) -> None:
        async with self.lock(match.id):
            await self._presenter.close_gone(match)

    def attend(self, match_id: int) -> asyncio.Task[None]:
        """Do, in the background, whatever the match is owed or its clock calls for."""
        return self._spawn(match_id, self._attend(match_id))

    async def close(self) -> None:
        self._closing = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _attend(self, match_id: int) -> None:
        async with self.lock(match_id):
            if match := await self._ring_alarms(await self._store.load(match_id)):
                await self._follow_up(match)

    async def _ring_alarms(self, match: Match) -> Match | None:
        """None when a deadline has to wait, as nobody loses in a channel that may be gone."""
        now, deadline = self._store.now(), clocks.deadline(match)
        if match.shown != match.revision and match.turn:
            # Nobody loses on time to a board that they could not see.
            if match.shown or now - match.changed_at < LEASE_SECONDS:
                return match
            return await self._store.change(
                match.id, lambda stored, now: replace(stored, turn_started_at=now)
            )
        if deadline is not None and deadline <= now:
            if not await self._presenter.can_reach(match, deadline):
                return None
            return await self._store.change(match.id, clocks.enforce_deadline)
        if clocks.has_passed(clocks.notice_time(match), now):
            return await self._store.change(match.id, clocks.give_notice, quietly=True)
        return match

    async def _follow_up(self, match: Match, show: Show | None = None) -> None:
        self._think(match)
        try:
            await self._presenter.present(match, show)
        except StorageError as error:
            # The change itself is safe, so its author must not be told that it failed.
            log.warning("match %s: left to the sweep: %s", match.id, error)
        if match.sequel_id and match.shown != match.revision:
            self.attend(match.sequel_id)

    def _think(self, match: Match) -> None:
        """Have the AI think about this position if it is to move, and about no other."""
        position, task = self._thinking.get(match.id, (None, None))
        if task and not task.done() and task is not asyncio.current_task():
            if match.ai_to_move and position == match.position:
                return
            task.cancel()
        self._thinking.pop(match.id, None)
        if match.ai_to_move and not self._closing:
            task = self._spawn(match.id, self._move_for_ai(match))
            self._thinking[match.id] = (match.position, task)

    async def _move_for_ai(self, match: Match) -> None:
        choice = await self._worker.run(
            choose_move,
            match.state,
            _search_options(match),
            setup=match.setup,
            owner=match.player(match.people[0]).user_id or 0,
            live=True,
        )
        try:
            await self.apply(
                match.id, lambda stored, now: turns.play(stored, match.position, choice.move, now)
            )
        except Outdated:
            self._thinking.pop(match.id, None)

    def _spawn(self, match_id: int, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(self._logged(match_id, work))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        # A task that is cancelled before it starts would leave its work never awaited.
        task.add_done_callback(lambda _task: work.close())
        return task

    async def _logged(self, match_id: int, work: Awaitable[None]) -> None:
        try:
            try:
                await work
            except UnreadableMatch as error:
                log.error("%s, and is set aside until the next start", error)
                async with self._store.db.write() as conn:
                    await schedule.set_aside(conn, match_id)
        except (StorageError, WorkerError) as error:
            log.warning("match %s: left to the sweep: %s", match_id, error)
        except Exception:
            log.exception("match %s: left to the sweep", match_id)


def _search_options(match: Match) -> SearchOptions:
    player = match.player(match.turn or 1)
    return SearchOptions(
        level=player.level or Level.NORMAL,
        seed=zlib.crc32(f"{match.id} {match.created_at} {match.position}".encode()),
        allies=match.allies,
        departed=match.departed,
    )
