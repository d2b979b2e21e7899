"""A private message that says that the coach is at work, and then becomes the answer."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.chat.common.context import Context, Denied
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Part, Screen, build
from bot.coach.service import Errand
from bot.i18n import N_, _
from bot.storage.errors import StorageError
from bot.wording.words import AI_IS_BUSY
from bot.workers.ai_worker import WorkerError

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_EDITS = 2.0
_STOPPED = N_("The coach had to stop. Please ask again in a moment.")


class Reply:
    def __init__(self, ctx: Context, *, in_place: bool) -> None:
        self._ctx = ctx
        self._in_place = in_place and ctx.on_private_message
        self._message_id: int | None = None
        self._shown = 0
        self._shown_at = 0.0

    @property
    def is_due(self) -> bool:
        """Whether to show progress. The first news comes at once."""
        return self._shown < 2 or time.perf_counter() - self._shown_at >= _SECONDS_BETWEEN_EDITS

    async def show(self, screen: Screen) -> None:
        if self._in_place:
            await self._ctx.update(screen)
        elif self._message_id is None:
            self._message_id = await self._ctx.tell(screen)
        else:
            # By its id: after a deferred tap, the "original response" is the public board.
            view, files = build(screen)
            followup = self._ctx.interaction.followup
            await followup.edit_message(self._message_id, view=view, attachments=files)
        self._shown, self._shown_at = self._shown + 1, time.perf_counter()

    async def show_progress(self, text: str, *more: Part) -> None:
        """After the first, it is left out when Discord will not have it."""
        if self._ctx.services.worker.keeps_waiting(live=False):
            text += f"\n-# ⏳ {_(AI_IS_BUSY)}"
        with suppress(*(DISCORD_FAILURES if self._shown else ())):
            await self.show(Screen([text, *more], framed=False))


@asynccontextmanager
async def thinking(ctx: Context, errand: Errand) -> AsyncIterator[None]:
    """For work that is too short for a message of its own."""
    with ctx.services.coach.errand(ctx.user_id, errand):
        try:
            yield
        except WorkerError as error:
            log.error("%s", error)
            raise Denied(_(_STOPPED)) from None
        except asyncio.CancelledError:
            with suppress(*DISCORD_FAILURES):
                await ctx.tell(_(_STOPPED))
            raise


@asynccontextmanager
async def at_work(ctx: Context, errand: Errand, *, in_place: bool = False) -> AsyncIterator[Reply]:
    """Work that is cut short says so, in place of a progress bar that never ends."""
    reply = Reply(ctx, in_place=in_place)
    stopped = Screen([_(_STOPPED)])
    with ctx.services.coach.errand(ctx.user_id, errand):
        try:
            yield reply
        except (WorkerError, StorageError) as error:
            log.error("%s", error)
            await reply.show(stopped)
        except asyncio.CancelledError:
            with suppress(*DISCORD_FAILURES):
                await reply.show(stopped)
            raise
