"""Getting a committed match in front of its players, and trying again when that fails."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.boards.surface import Stage, StageGone, StageUnavailable
from bot.matches import clocks, results
from bot.matches.model import Match, MatchEnding
from bot.matches.store import LEASE_SECONDS, MatchStore
from bot.storage import match_rows, schedule

log = logging.getLogger(__name__)

Show = Callable[[Match], Awaitable[int]]
"""Shows a board some other way than the stage would, such as in the answer to a tap."""

_LONGEST_RETRY_SECONDS = 10 * clocks.MINUTE
_SLOW_SHOW_SECONDS = 5
_NEWS_TRIES = 3


class Presenter:
    def __init__(self, store: MatchStore, stage: Stage) -> None:
        self._store = store
        self._stage = stage
        self._started_at = store.now()

    async def present(self, match: Match, show: Show | None) -> None:
        try:
            if show or match.shown != match.revision:
                match = await self._show_in_time(match, show or self._stage.show)
            if match.wants_thread:
                match = await self._move_into_thread(match)
            if match.news:
                match = await self._announce(match)
        except (StageGone, StageUnavailable) as failure:
            await self._failed(match, failure, since=match.changed_at, unshown=True)
        else:
            await self._rest(match)

    async def can_reach(self, match: Match, due_at: float) -> bool:
        """Whether the channel answers. If not, the match is put off, or closed."""
        try:
            await self._stage.check(match)
        except (StageGone, StageUnavailable) as failure:
            await self._failed(match, failure, since=due_at, unshown=False)
            return False
        return True

    async def close_gone(self, match: Match) -> None:
        """Close a match whose channel is gone. There is nowhere left to show it."""

        def close(stored: Match, now: float) -> Match:
            return replace(results.close(stored, MatchEnding.UNREACHABLE, now), news=())

        await self._rest(await self._store.change(match.id, close))

    async def _show_in_time(self, match: Match, show: Show) -> Match:
        """A request can wait out a rate limit for a long time. The player gets that time back."""
        began = self._store.now()
        match = await self._show(match, show)
        delay = self._store.now() - began
        if delay < _SLOW_SHOW_SECONDS or not (match.turn and match.options.clock):
            return match

        def give_back(stored: Match, now: float) -> Match:
            return replace(stored, turn_started_at=min(now, stored.turn_started_at + delay))

        return await self._show(await self._store.change(match.id, give_back), self._stage.show)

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
        writes, refused = 1, []
        for news in taken.news:
            try:
                await self._stage.announce(taken, news)
            except StageUnavailable as failure:
                log.warning("match %s: news was refused: %s", match.id, failure)
                if news.tries + 1 < _NEWS_TRIES:
                    refused.append(replace(news, tries=news.tries + 1))
        if refused:
            rest = await self._store.change(
                match.id, lambda m, _now: replace(m, news=(*refused, *m.news)), quietly=True
            )
            writes += 1
        # If another process changed the match meanwhile, our board is not the latest.
        return rest if rest.revision == match.revision + writes else match

    async def _rest(self, match: Match) -> None:
        """Record that this revision is shown, and when the match next needs attention."""
        owed = match.ai_to_move or bool(match.news)
        wake_at = self._store.now() + LEASE_SECONDS if owed else clocks.next_alarm(match)
        values = {"shown": match.revision, "owed": owed, "wake_at": wake_at}
        # Should this be lost, the sweep only shows the board once more.
        async with self._store.db.write(durable=False) as conn:
            if not await match_rows.replace(conn, match.id, match.revision, values):
                # Our board may have landed on top of another process's newer one.
                await schedule.redraw(conn, match.id, self._store.now())

    async def _failed(self, match: Match, failure: Exception, since: float, unshown: bool) -> None:
        now = self._store.now()
        log.warning("match %s cannot be reached: %s", match.id, failure)
        # After long downtime the first failures say nothing about the channel.
        hopeless = now - since >= clocks.ABANDONED_AFTER and now >= self._started_at + clocks.HOUR
        if isinstance(failure, StageGone) or hopeless:
            await self.close_gone(match)
            return
        retry_at = now + min(now - since, _LONGEST_RETRY_SECONDS)
        async with self._store.db.write() as conn:
            await schedule.postpone(conn, match.id, retry_at, unshown=unshown)
