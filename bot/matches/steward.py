"""The work that follows a change: show the board, announce news, and let the AI move."""

import asyncio
import logging
import zlib
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from bot.matches import clocks, results, turns
from bot.matches.errors import Outdated, UnreadableMatch
from bot.matches.model import Match, MatchEnding
from bot.matches.stage import Stage, StageGone, StageUnavailable
from bot.matches.store import LEASE_SECONDS, Change, MatchStore
from bot.storage import match_rows, schedule
from bot.storage.database import StorageError
from bot.worker.pool import AiWorker
from engine.ai.levels import Level, SearchOptions
from engine.ai.player import choose_move

log = logging.getLogger(__name__)

Show = Callable[[Match], Awaitable[int]]
"""Shows a board some other way than the stage would, such as in the answer to a tap."""

_LONGEST_RETRY_SECONDS = 10 * clocks.MINUTE


class Steward:
    """Whatever is cut short here stays marked in the database, and a sweep brings it back."""

    def __init__(self, store: MatchStore, worker: AiWorker, stage: Stage) -> None:
        self._store = store
        self._worker = worker
        self._stage = stage
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._thinking: dict[int, tuple[int, asyncio.Task[None]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._closing = False
        self._started_at = store.now()

    def lock(self, match_id: int) -> asyncio.Lock:
        """Held from a change until its board is sent, so that boards arrive in order."""
        return self._locks.setdefault(match_id, asyncio.Lock())

    async def open(self, draft: Match, show: Show) -> Match:
        match = await self._store.create(draft)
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
        """Close a match whose channel is gone. There is nowhere left to show it."""

        def close(stored: Match, now: float) -> Match:
            return replace(results.close(stored, MatchEnding.UNREACHABLE, now), news=())

        match = await self._store.change(match.id, close)
        self._think(match)
        await self._rest(match)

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
            match = await self._store.load(match_id)
            try:
                match = await self._ring_alarms(match)
            except (StageGone, StageUnavailable) as failure:
                await self._stage_failed(match, failure)
            else:
                await self._follow_up(match)

    async def _ring_alarms(self, match: Match) -> Match:
        now = self._store.now()
        if match.shown != match.revision and match.turn:
            # Nobody loses on time to a board that they could not see.
            if match.shown or now - match.changed_at < LEASE_SECONDS:
                return match
            return await self._store.change(
                match.id, lambda stored, now: replace(stored, turn_started_at=now)
            )
        if clocks.has_passed(clocks.deadline(match), now):
            await self._stage.check(match)
            return await self._store.change(match.id, clocks.enforce_deadline)
        if clocks.has_passed(clocks.notice_time(match), now):
            return await self._store.change(match.id, clocks.give_notice, quietly=True)
        return match

    async def _follow_up(self, match: Match, show: Show | None = None) -> None:
        self._think(match)
        try:
            try:
                await self._present(match, show)
            except (StageGone, StageUnavailable) as failure:
                await self._stage_failed(match, failure)
        except StorageError as error:
            # The change itself is safe, so its author must not be told that it failed.
            log.warning("match %s: left to the sweep: %s", match.id, error)
        if match.sequel_id and match.shown != match.revision:
            self.attend(match.sequel_id)

    async def _present(self, match: Match, show: Show | None) -> None:
        if show or match.shown != match.revision:
            match = await self._show(match, show or self._stage.show)
        if match.wants_thread:
            match = await self._move_into_thread(match)
        if match.news:
            match = await self._announce(match)
        await self._rest(match)

    async def _show(self, match: Match, show: Show) -> Match:
        message_id = await show(match)
        if message_id == match.message_id:
            return match
        async with self._store.db.write() as conn:
            moved = await match_rows.move_board(conn, match.id, match.message_id, message_id)
        current = message_id if moved else (await self._store.load(match.id)).message_id
        spare = match.message_id if moved else message_id
        if spare and spare != current:
            await self._stage.remove(match.channel_id, spare)
        return replace(match, message_id=current)

    async def _move_into_thread(self, match: Match) -> Match:
        thread_id = await self._stage.open_thread(match)

        def move(stored: Match, _now: float) -> Match:
            return replace(stored, wants_thread=False, channel_id=thread_id or stored.channel_id)

        return await self._show(await self._store.change(match.id, move), self._stage.show)

    async def _announce(self, match: Match) -> Match:
        """News is struck off before it is sent: better lost to a crash than told twice."""
        taken = match

        def take(stored: Match, _now: float) -> Match:
            nonlocal taken
            taken = stored
            return replace(stored, news=())

        rest = await self._store.change(match.id, take, quietly=True)
        for news in taken.news:
            await self._stage.announce(taken, news)
        # If another process changed the match meanwhile, our board is not the latest.
        return rest if taken.revision == match.revision else match

    async def _rest(self, match: Match) -> None:
        """Record that this revision is shown, and when the match next needs attention."""
        retry_at = self._store.now() + LEASE_SECONDS
        values = {
            "shown": match.revision,
            "owed": match.ai_to_move,
            "wake_at": retry_at if match.ai_to_move else clocks.next_alarm(match),
        }
        # Should this be lost, the sweep only shows the board once more.
        async with self._store.db.write(durable=False) as conn:
            if not await match_rows.replace(conn, match.id, match.revision, values):
                # Our board may have landed on top of another process's newer one.
                await schedule.mark_unshown(conn, match.id, self._store.now())

    async def _stage_failed(self, match: Match, failure: Exception) -> None:
        now = self._store.now()
        waited = now - match.changed_at
        log.warning("match %s cannot be shown: %s", match.id, failure)
        # After long downtime the first failures say nothing about the channel.
        hopeless = waited >= clocks.ABANDONED_AFTER and now >= self._started_at + clocks.HOUR
        if isinstance(failure, StageGone) or hopeless:
            await self.close_gone(match)
            return
        async with self._store.db.write() as conn:
            await schedule.mark_unshown(conn, match.id, now + min(waited, _LONGEST_RETRY_SECONDS))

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
        except StorageError as error:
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
