"""A board with no channel takes over the token of each tap or command, and catches up with it."""

from bot.boards.model import Board, Reach
from bot.chat.common.context import Context
from bot.times import MINUTE


def would_hide(ctx: Context, board: Board) -> bool:
    """Posted again in answer to this caller, the board would be lost to everyone else."""
    return board.is_public and ctx.reach is Reach.PRIVATE_TOKEN


async def renew_token(ctx: Context, board: Board) -> Board:
    services = ctx.services
    if board.token == ctx.interaction.token or (would_hide(ctx, board) and not ctx.tapped_a_board):
        return board
    if ctx.tapped_a_board:
        # Only after an answer of this kind can the token edit the message that was tapped.
        await ctx.defer()
        board = await services.boards.save(
            board, **ctx.token | {"token_message_id": board.message_id}
        )
    elif board.can_be_reached(services.now() + MINUTE) and not board.trouble:
        return board
    else:
        # Until the caller has an answer, a new board would take that answer's private place.
        ctx.afterwards.enter_context(services.delivery.answering(board))
    ctx.afterwards.push_async_callback(_catch_up, ctx, board)
    return board


async def _catch_up(ctx: Context, known: Board) -> None:
    boards = ctx.services.boards
    for board in await boards.of_match(known.match_id):
        if board.id != known.id:
            continue
        if board.token != ctx.interaction.token and not ctx.tapped_a_board:
            board = await boards.save(board, **ctx.token)
        if board.trouble:
            await ctx.services.delivery.redraw(board)
