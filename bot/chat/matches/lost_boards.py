"""When a board's place is lost: going on elsewhere with `/board`, and claiming the win."""

from contextlib import suppress
from dataclasses import replace

from bot.boards.model import Board, Trouble
from bot.boards.surface import BoardFailed
from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.chat.common.layout import Button, address
from bot.chat.common.routes import route
from bot.chat.matches.actions import act
from bot.i18n import _
from bot.matches import reminders
from bot.matches.model import Match, Status


@route("claim")
async def claim(ctx: Context, match_id: int, win: int) -> None:
    await act(ctx, match_id, ctx.services.matches.claim, bool(win))


async def stranded(ctx: Context) -> list[Match]:
    running = await ctx.services.store.of_user(ctx.user_id, [Status.PLAYING])
    return [match for match in running if await lost_board(ctx, match)]


async def way_to_match(ctx: Context, match: Match) -> list[Button]:
    """For a private message. A link to a board that is lost would lead nowhere."""
    board = await ctx.services.boards.best_for(match.id, ctx.user_id)
    if board is None or (match.turn and await lost_board(ctx, match)):
        return [Button(_("Go to the board"), address("find-board", match.id))]
    return wording.way_to(board)


async def take_up(ctx: Context, match_id: int) -> None:
    """Give the caller a board here if theirs is lost, and one to each who shared it."""
    services, here = ctx.services, ctx.new_board()
    match = await services.store.load(match_id)
    board = await lost_board(ctx, match)
    if board is None or board.place.id == ctx.channel_id:
        return
    boards = await services.boards.of_match(match_id)
    have_their_own = {b.user_id for b in boards if not b.is_copy and b.trouble is not Trouble.GONE}
    people = filter(None, (match.member(chair).user_id for chair in match.seats.in_play))
    others = [u for u in people if u != ctx.user_id and board.serves(u) and u not in have_their_own]
    # A crowd's board stays in its channel.
    may_move = board.trouble and not match.seats.crowds
    if board.user_id or (may_move and await _suits_all(ctx, board, here, others)):
        if board.message_id:
            await ctx.surface.remove(board, board.message_id)
        await services.boards.move(board, here)
        if match.mover and not match.is_turn_of(ctx.user_id):
            # Their clock is about to run again, in a place that they know nothing of.
            await services.store.change(match_id, reminders.with_notice, quietly=True)
        return
    await services.boards.add_to(match, replace(here, user_id=ctx.user_id))

    async def send_to_the_others() -> None:
        for user_id in others:
            await ctx.surface.direct.send(user_id, match, board.language, is_copy=False)

    if board.trouble:
        ctx.afterwards.push_async_callback(send_to_the_others)


async def lost_board(ctx: Context, match: Match) -> Board | None:
    """The caller's latest board, if they can use none and the match may come here."""
    services = ctx.services
    if not match.is_played_by(ctx.user_id):
        return None
    server = await services.preferences.of_server(ctx.club_id)
    if match.club_id != ctx.club_id and not server.plays_anywhere:
        return None
    boards = await services.boards.of_match(match.id)
    theirs = [board for board in boards if board.serves(ctx.user_id) and not board.is_copy]
    for board in theirs:
        is_asleep = board.trouble and not board.can_be_reached(services.now())
        is_lost = board.trouble is Trouble.GONE or (board.trouble and not board.position)
        if not (is_lost or (is_asleep and board.user_id)) and await _lets_in(
            ctx, board, ctx.user_id
        ):
            return None
    return theirs[-1] if theirs else None


async def _suits_all(ctx: Context, board: Board, here: Board, others: list[int]) -> bool:
    """Whether those who share the board can follow it here."""
    if here.user_id or here.place.club_id != board.place.club_id or not here.place.club_id:
        return False
    return all([await _lets_in(ctx, here, user_id) for user_id in others])


async def _lets_in(ctx: Context, board: Board, user_id: int) -> bool:
    with suppress(BoardFailed):
        return await ctx.surface.lets_in(board, user_id)
    return True
