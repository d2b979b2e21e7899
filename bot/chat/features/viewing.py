"""Looking at a match: `/board`, `/record` and Zoom."""

from typing import Any

import discord
from discord import app_commands

from bot.chat.context import Context, serve
from bot.chat.errors import Denied
from bot.chat.layout import Screen, address
from bot.chat.match_actions import (
    answer_with_board,
    check_here,
    lead_to_board,
    load_here,
    with_one_of,
)
from bot.chat.permissions import check_can_play
from bot.chat.routes import route
from bot.chat.screens.common import pictured_state
from bot.chat.screens.pictures import board_picture
from bot.i18n import N_, _
from bot.matches import codec, turns
from bot.matches.model import Match, Status
from bot.matches.store import ENDED
from bot.refusals import Outdated
from rendering.marks import Marks

_ZOOM_SIZE = 1600
_ENDED_TO_SEARCH = 25


@app_commands.command(name="board", description=N_("Bring the board to the bottom of the channel"))
async def board_command(interaction: discord.Interaction[Any]) -> None:
    async with serve(interaction) as ctx:
        matches = await ctx.services.store.open_in(ctx.channel_id)
        if not matches:
            raise Denied(
                _("No match is running in this channel. Start one with `/wallgo` or `/korridor`.")
            )
        running = [match for match in matches if match.status is Status.PLAYING] or matches
        await with_one_of(
            ctx,
            [match for match in running if match.seat_of(ctx.user_id)] or running,
            lambda match: bring_down(ctx, match.id),
            lambda match: address("board", match.id),
        )


@route("board")
async def bring_down(ctx: Context, match_id: int) -> None:
    check_can_play(ctx)

    def change(match: Match, _now: float) -> Match:
        check_here(ctx, match)
        buried = ctx.services.stage.is_buried(match)
        return match if buried else turns.note_repost(match, ctx.user_id)

    try:
        await ctx.services.steward.apply(
            match_id, change, lambda match: answer_with_board(ctx, match, anew=True)
        )
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)


@app_commands.command(
    name="record", description=N_("Show the record of your current or latest match here")
)
async def record_command(interaction: discord.Interaction[Any]) -> None:
    async with serve(interaction) as ctx:
        matches = await _matches_on_record(ctx)
        if not matches:
            raise Denied(
                _("You have not played in this channel yet. `/history` lists your matches.")
            )
        await with_one_of(
            ctx,
            matches,
            lambda match: send_record(ctx, match.id),
            lambda match: address("record", match.id),
        )


@route("record")
async def send_record(ctx: Context, match_id: int) -> None:
    await ctx.tell(f"```\n{(await load_here(ctx, match_id)).record}\n```")


@route("zoom")
async def zoom(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id)
    marks = Marks(projected=ctx.preferences.projected)
    await ctx.tell(Screen([await board_picture(pictured_state(match), marks, _ZOOM_SIZE)]))


async def _matches_on_record(ctx: Context) -> list[Match]:
    """The caller's running matches here, or else their latest, or else the ones they watch."""
    store, here = ctx.services.store, ctx.channel_id
    if running := await store.of_user(ctx.user_id, [Status.PLAYING, codec.LEFT], channel_id=here):
        return running[::-1]
    ended = await store.of_user(ctx.user_id, ENDED, channel_id=here, limit=_ENDED_TO_SEARCH)
    played = [match for match in ended if match.started_at is not None]
    return played[:1] or [match for match in await store.open_in(here) if match.turn]
