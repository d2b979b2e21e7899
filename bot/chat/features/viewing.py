"""Looking at a match: `/board`, `/record` and Zoom."""

from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.accounts.names import with_display_names
from bot.boards.model import Board, Trouble
from bot.chat.context import Context, outdated_button, serve
from bot.chat.errors import Denied, NothingYet
from bot.chat.layout import Screen, address
from bot.chat.match_actions import (
    answer_with_board,
    boards_here,
    lead_to_board,
    load_here,
    with_one_of,
)
from bot.chat.permissions import check_can_play
from bot.chat.routes import route
from bot.chat.screens.board import position_text
from bot.chat.screens.common import pictured_state, top_side
from bot.chat.screens.pictures import board_picture
from bot.chat.screens.scorecard import result_card
from bot.chat.sharing import share
from bot.i18n import N_, _
from bot.matches import codec, reminders, turns
from bot.matches.model import Match, Status
from bot.matches.store import ENDED
from bot.refusals import Outdated
from rendering.marks import Marks

_ZOOM_SIZE = 1600
_ENDED_TO_SEARCH = 25


@app_commands.command(name="board", description=N_("Bring the board to the bottom of the channel"))
async def board_command(interaction: discord.Interaction[Any]) -> None:
    async with serve(interaction) as ctx:
        matches = await ctx.services.boards.open_matches_in(ctx.channel_id)
        if not any(match.seat_of(ctx.user_id) for match in matches):
            matches += await _stranded(ctx)
        if not matches:
            raise NothingYet(_("No match is running in this channel."))
        running = [match for match in matches if match.status is Status.PLAYING] or matches
        await with_one_of(
            ctx,
            [match for match in running if match.seat_of(ctx.user_id)] or running,
            lambda match: bring_down(ctx, match.id),
            lambda match: address("board", match.id),
        )


@route("board")
async def bring_down(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx, new_game=False)
    services = ctx.services
    await _move_here_if_stranded(ctx, match_id)
    board, others = await boards_here(ctx, match_id)

    def change(match: Match, _now: float) -> Match:
        needed = board.trouble or ctx.surface.is_buried(board, match)
        return match if needed else turns.note_repost(match, ctx.user_id)

    try:
        with services.delivery.answering(board):
            match = await services.store.change(match_id, change, quietly=True)
            show = partial(answer_with_board, ctx, True)
            await services.delivery.answer(board, others, match, show)
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)


async def _stranded(ctx: Context) -> list[Match]:
    running = await ctx.services.store.of_user(ctx.user_id, [Status.PLAYING])
    return [match for match in running if await _stranded_board(ctx, match)]


async def _stranded_board(ctx: Context, match: Match) -> Board | None:
    """The caller's board, if nobody can use it and it may come here."""
    if match.seat_of(ctx.user_id) not in match.people:
        return None
    for board in await ctx.services.boards.of_match(match.id):
        # One that is shared stays where all its players can follow it.
        may_come = board.user_id == ctx.user_id or (
            board.user_id is None and board.guild_id == ctx.interaction.guild_id
        )
        if may_come and not board.is_copy and board.trouble in (Trouble.BARRED, Trouble.GONE):
            return board
    return None


async def _move_here_if_stranded(ctx: Context, match_id: int) -> None:
    match = await ctx.services.store.load(match_id)
    board = await _stranded_board(ctx, match)
    if board is None or board.channel_id == ctx.channel_id:
        return
    if board.message_id:
        await ctx.surface.remove(board, board.message_id)
    await ctx.services.boards.move(board, ctx.new_board())
    if match.mover and not match.is_turn_of(ctx.user_id):
        # Their clock is about to run again, in a place that they know nothing of.
        await ctx.services.store.change(match_id, reminders.with_notice, quietly=True)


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
    await ctx.defer()
    marks = Marks(projected=ctx.preferences.projected, top=top_side(match, ctx.user_id))
    await ctx.tell(Screen([await board_picture(pictured_state(match), marks, _ZOOM_SIZE)]))


@route("text-board")
async def send_text_board(ctx: Context, match_id: int) -> None:
    match = await with_display_names(ctx.services.preferences, await load_here(ctx, match_id))
    await ctx.tell(Screen([position_text(match)], framed=False))


@route("share-result")
async def share_result(ctx: Context, match_id: int) -> None:
    board, _others = await boards_here(ctx, match_id)
    match = await ctx.services.store.load(match_id)
    if match.result is None or not match.result.ranks:
        raise outdated_button()
    named = await with_display_names(ctx.services.preferences, match)
    await share(ctx, partial(result_card, named, match.result, top_side(match, board.user_id)))


async def _matches_on_record(ctx: Context) -> list[Match]:
    """The caller's running matches here, or else their latest, or else the ones they watch."""
    boards, here = ctx.services.boards, ctx.channel_id
    if running := await boards.matches_of_user_in(here, ctx.user_id, [Status.PLAYING, codec.LEFT]):
        return running[::-1]
    ended = await boards.matches_of_user_in(here, ctx.user_id, ENDED, limit=_ENDED_TO_SEARCH)
    played = [match for match in ended if match.started_at is not None]
    return played[:1] or [match for match in await boards.open_matches_in(here) if match.turn]
