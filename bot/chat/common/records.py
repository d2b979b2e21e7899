"""A game record as a command takes it: pasted, or attached as a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import discord

from bot.chat.common import wording
from bot.chat.common.context import Context, Denied
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Button, Screen, Style, address
from bot.i18n import N_, _
from bot.workers.lanes import aside
from engine.errors import RecordMoveError, Refusal, RefusalError, SetupError
from engine.game import Setup
from engine.record import MAX_FILE_BYTES, MAX_RECORD_LENGTH, Record, read_record
from engine.registry import DEFAULT_GAME, GAMES
from engine.text import decode_text, is_text

FILE_OPTION = N_("A text file that holds the record or position")


async def brought_record(
    text: str | None, file: discord.Attachment | None, default: Setup | None = None
) -> Record | None:
    """`default` is the set-up of a bare list of moves."""
    if file and text:
        raise Denied(_("Give the record as text or as a file, not both."))
    if file:
        text = await _text_of(file, default)
    return await aside(read_record, text, default) if text else None


@asynccontextmanager
async def offering_corrections(ctx: Context, route: str) -> AsyncIterator[None]:
    """Where a refusal says what the record must have meant, a button goes on with that."""
    try:
        yield
    except RecordMoveError as refusal:
        meant = None
        with suppress(RefusalError):
            meant = await aside(read_record, str(refusal.details.get("record", "")))
        if meant is None:
            raise
        key = await ctx.services.saved_lines.save(ctx.user_id, meant)
        button = Button(_("Use that record"), address(route, key), Style.primary)
        await ctx.tell(Screen([wording.refusal(refusal), [button]]))


async def _text_of(file: discord.Attachment, default: Setup | None) -> str:
    game = GAMES[default.game if default else DEFAULT_GAME]
    no_text = Denied(
        _(
            "That file is not plain text, and I cannot read a board from a picture. "
            "Write the position instead, like `{example}`."
        ).format(example=game.positions.example)
    )
    if (file.content_type or "").startswith(("image/", "video/", "audio/")):
        raise no_text
    if file.size > MAX_FILE_BYTES:
        raise SetupError(Refusal.RECORD_TOO_LONG, limit=MAX_RECORD_LENGTH)
    try:
        text = decode_text(await file.read())
    except DISCORD_FAILURES:
        raise Denied(_("Discord did not hand me that file. Please attach it again.")) from None
    if not is_text(text):
        raise no_text
    if not text.strip():
        raise Denied(_("That file is empty."))
    return text
