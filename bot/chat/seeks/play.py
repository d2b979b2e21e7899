"""`/play`, and the buttons of a seek."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.boards.model import Board, Reach
from bot.boards.store import NewBoard
from bot.chat.common import wording
from bot.chat.common.choices import CLOCK, GAME
from bot.chat.common.commands import command
from bot.chat.common.context import Context
from bot.chat.common.layout import Screen
from bot.chat.common.permissions import check_can_play
from bot.chat.common.routes import route
from bot.chat.matches.actions import act, load_here, post_board
from bot.chat.matches.new_match import Command, open_match
from bot.club.practice import EVEN
from bot.i18n import N_, _
from bot.matches.model import Match, Status
from bot.matches.store import Alongside
from bot.seeks.meeting import Found
from bot.seeks.service import Wish


@command(
    "play",
    N_("Find an opponent"),
    game=GAME,
    clock=CLOCK,
    anywhere=N_("Look on every server, and not only here"),
)
async def play_command(
    ctx: Context, game: str | None = None, clock: str | None = None, anywhere: bool = False
) -> None:
    live_only = ctx.reach is not Reach.FULL
    wish = Wish(game=game, clock=clock, club_id=ctx.club_id, anywhere=anywhere, live_only=live_only)
    await _seek(ctx, partial(ctx.services.seeks.open, ctx.caller, wish))


@route("play")
async def play_button(ctx: Context, anywhere: int) -> None:
    await play_command(ctx, anywhere=bool(anywhere))


@route("take-seek")
async def take(ctx: Context, seek_id: int) -> None:
    await load_here(ctx, seek_id)
    await _seek(ctx, partial(ctx.services.seeks.take, ctx.caller, seek_id))


@route("widen-seek")
async def widen(ctx: Context, seek_id: int) -> None:
    await load_here(ctx, seek_id)
    await _seek(ctx, partial(ctx.services.seeks.widen, ctx.caller, seek_id))


@route("confirm-seek")
async def confirm(ctx: Context, seek_id: int) -> None:
    await load_here(ctx, seek_id)
    found = await ctx.services.seeks.confirm(ctx.caller, seek_id)
    if found.match.seek:
        await ctx.defer()
    else:
        await _show(ctx, found.match, found.board)


@route("cancel-seek")
async def cancel(ctx: Context, seek_id: int) -> None:
    await act(ctx, seek_id, ctx.services.seeks.cancel)


@route("seek-ai")
async def play_meanwhile(ctx: Context, seek_id: int) -> None:
    """With no clock, since the player will leave this game when a person comes."""
    game = (await load_here(ctx, seek_id)).setup.game
    await open_match(ctx, Command(game, ai=EVEN, clock="off", thread=False))


async def _seek(ctx: Context, find: Callable[[Alongside], Awaitable[Found]]) -> None:
    await check_can_play(ctx)
    place = replace(ctx.new_board(), user_id=ctx.user_id)
    new = NewBoard(ctx.services.boards, place)
    await ctx.sign_in()
    found = await find(new)
    is_waiting = found.match.status is Status.LOBBY and new.added
    await _show(ctx, found.match, new.added if is_waiting else found.board)


async def _show(ctx: Context, match: Match, board: Board | None) -> None:
    if board:
        await post_board(ctx, board, match)
        return
    # An earlier tap or another process was quicker, and posts the board.
    theirs = await ctx.services.boards.best_for(match.id, ctx.user_id)
    link = wording.way_to(theirs)
    is_met = match.turn or (match.seek and match.seek.partner_id and not match.result)
    await ctx.tell(Screen([_("An opponent was found.") if is_met else _("Done."), link]))
