"""A private message that says that the coach is at work, and then becomes the answer."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.chat.common.context import Context, Denied
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Screen, build
from bot.coach.service import Errand
from bot.i18n import N_, _
from bot.storage.errors import StorageError
from bot.wording.words import AI_IS_BUSY
from bot.workers.ai_worker import WorkerError

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_EDITS = 2.0
_STOPPED = N_("The coach had to stop. Please ask again in a moment.")


class Reply:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._message_id: int | None = None
        self._shown_at = 0.0

    async def show(self, screen: Screen) -> None:
        if self._message_id is None:
            self._message_id = await self._ctx.tell(screen)
        else:
            # By its id: after a deferred tap, the "original response" is the public board.
            view, files = build(screen)
            followup = self._ctx.interaction.followup
            await followup.edit_message(self._message_id, view=view, attachments=files)
        self._shown_at = time.perf_counter()

    async def show_progress(self, text: str) -> None:
        """Left out when it follows too soon, or when Discord will not have it."""
        if self._ctx.services.worker.keeps_waiting(live=False):
            text += f"\n-# ⏳ {_(AI_IS_BUSY)}"
        if self._message_id is None:
            await self.show(Screen([text]))
        elif time.perf_counter() - self._shown_at >= _SECONDS_BETWEEN_EDITS:
            with suppress(*DISCORD_FAILURES):
                await self.show(Screen([text]))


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
async def at_work(ctx: Context, errand: Errand) -> AsyncIterator[Reply]:
    """Work that is cut short says so, in place of a progress bar that never ends."""
    reply = Reply(ctx)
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
