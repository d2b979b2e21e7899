"""Looking at a match: `/board`, `/record`, Zoom, the text board, and sharing its result."""

from dataclasses import replace
from functools import partial

from bot.boards.model import Board
from bot.chat.boards.token_renewal import would_hide
from bot.chat.common import wording
from bot.chat.common.commands import command
from bot.chat.common.context import Context, NothingYet, outdated_button
from bot.chat.common.layout import Button, Part, Screen, address
from bot.chat.common.permissions import check_can_play
from bot.chat.common.pictures import board_picture
from bot.chat.common.routes import route
from bot.chat.common.sharing import share
from bot.chat.matches import lost_boards
from bot.chat.matches.actions import (
    answer_with_board,
    boards_here,
    is_here,
    lead_to_board,
    load_here,
    matches_in_threads,
    post_board,
    running_nearest,
    seen_here,
    with_one_of,
)
from bot.chat.matches.screens.board import position_text
from bot.chat.matches.screens.common import pictured_state, top_side
from bot.chat.matches.screens.scorecard import result_card
from bot.i18n import N_, _
from bot.matches import codec, turns
from bot.matches.model import Match, Status
from bot.matches.store import ENDED
from bot.refusals import Outdated
from rendering.marks import Marks

_ZOOM_SIZE = 1600
_ENDED_TO_SEARCH = 25


@command(
    "board",
    N_("Bring the board to the bottom of the channel"),
    text=N_("Give the position in words instead, for a screen reader"),
)
async def board_command(ctx: Context, text: bool = False) -> None:
    matches, is_here_now = await _meant(ctx)
    running = [match for match in matches if match.status is Status.PLAYING] or matches
    if not running:
        raise NothingYet(_("No match is running in this channel."))
    await with_one_of(
        ctx, "text-board" if text else "board" if is_here_now else "find-board", running
    )


async def _meant(ctx: Context) -> tuple[list[Match], bool]:
    """The caller's nearest matches, or other people's too. And whether they are all shown here."""
    here, store = await seen_here(ctx), ctx.services.store
    own_here = [match for match in here if match.seat_of(ctx.user_id)]
    if own := own_here or await lost_boards.stranded(ctx):
        return own, True
    own, in_threads = await running_nearest(ctx), await matches_in_threads(ctx)
    if any(match.id in in_threads for match in own):
        return own, False
    if here and not own:
        return here, True
    others = here or await store.load_readable(*in_threads)
    return [match for match in others if match.turn and match not in own] + own, False


@route("find-board")
async def find_board(ctx: Context, match_id: int) -> None:
    """A board that others share stays where it is. The caller gets the way there, or a copy."""
    services, place = ctx.services, ctx.new_board()
    match = await load_here(ctx, match_id, anywhere=True)
    turns.check_running(match)
    boards = await services.boards.of_match(match_id)
    if any(is_here(ctx, board) for board in boards) or await lost_boards.lost_board(ctx, match):
        await bring_down(ctx, match_id)
    elif place.in_bots_dm:
        copy = await services.boards.add_to(match, replace(place, is_copy=True))
        await post_board(ctx, copy, match)
    else:
        await _show_the_way(ctx, match, await services.boards.best_for(match_id, ctx.user_id))


async def _show_the_way(ctx: Context, match: Match, board: Board | None) -> None:
    named = await ctx.named(match)
    picture = await board_picture(pictured_state(match), _own_view(ctx, match))
    way = wording.way_to(board)
    if not way and ctx.services.settings.public_url:
        way = [Button(_("Touch board"), address("touch", match.id), emoji="👆")]
    parts: list[Part] = [wording.as_text(wording.versus(named)), picture, way]
    await ctx.show_privately(Screen(parts, framed=False))


def _own_view(ctx: Context, match: Match) -> Marks:
    return Marks(projected=ctx.preferences.projected, top=top_side(match, ctx.user_id))


@route("board")
async def bring_down(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx, new_game=False)
    services = ctx.services
    await lost_boards.take_up(ctx, match_id)
    board, others = await boards_here(ctx, match_id)
    if would_hide(ctx, board):
        await _show_the_way(ctx, await services.store.load(match_id), board)
        return

    def change(match: Match, _now: float) -> Match:
        needed = (
            board.user_id == ctx.user_id or board.trouble or ctx.surface.is_buried(board, match)
        )
        return match if needed else turns.note_repost(match, ctx.user_id)

    try:
        with services.delivery.answering(board):
            match = await services.store.change(match_id, change, quietly=True)
            show = partial(answer_with_board, ctx, True)
            await services.delivery.answer(board, others, match, show)
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)


@command("record", N_("Show the record of your current or latest match"))
async def record_command(ctx: Context) -> None:
    matches = await _matches_on_record(ctx)
    if not matches:
        raise NothingYet(_("You have not finished a match yet."))
    await with_one_of(ctx, "record", matches)


@route("record")
async def send_record(ctx: Context, match_id: int) -> None:
    await ctx.tell(f"```\n{(await load_here(ctx, match_id, anywhere=True)).record}\n```")


@route("zoom")
async def zoom(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id)
    await ctx.think()
    marks = _own_view(ctx, match)
    await ctx.tell(Screen([await board_picture(pictured_state(match), marks, _ZOOM_SIZE)]))


@route("text-board")
async def send_text_board(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id, anywhere=True)
    named = await ctx.named(match)
    await ctx.tell(Screen([position_text(named)], framed=False))


@route("share-result")
async def share_result(ctx: Context, match_id: int) -> None:
    board, _others = await boards_here(ctx, match_id)
    match = await ctx.services.store.load(match_id)
    if match.result is None or not match.result.ranks:
        raise outdated_button()
    named = await ctx.named(match)
    await share(ctx, partial(result_card, named, match.result, top_side(match, board.user_id)))


async def _matches_on_record(ctx: Context) -> list[Match]:
    """The caller's matches here, their latest here, the ones they watch, or any of theirs."""
    boards, here = ctx.services.boards, ctx.channel_id
    if running := await boards.matches_of_user_in(here, ctx.user_id, [Status.PLAYING, codec.LEFT]):
        return running[::-1]
    ended = await boards.matches_of_user_in(here, ctx.user_id, ENDED, limit=_ENDED_TO_SEARCH)
    played = [match for match in ended if match.started_at is not None]
    return (
        played[:1]
        or [match for match in await seen_here(ctx) if match.turn]
        or await running_nearest(ctx)
        or await ctx.services.history.past_matches(ctx.user_id, 1)
    )
