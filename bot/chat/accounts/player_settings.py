"""Changing one of the caller's settings, and the boards that show it."""

from bot.chat.common.context import Context
from bot.matches.model import Status

_SEEN_ON_BOARDS = {"marks", "projected", "text_board", "display_name"}


async def save_choice(ctx: Context, field: str, value: object) -> None:
    services = ctx.services
    before = await services.preferences.change_player(ctx.user_id, **{field: value})
    ctx.preferences = before.model_copy(update={field: value})
    if ctx.preferences == before or field not in (*_SEEN_ON_BOARDS, "language"):
        return
    for match in await services.store.of_user(ctx.user_id, [Status.PLAYING]):
        for board in await services.boards.of_match(match.id):
            is_own = board.user_id == ctx.user_id
            shows = is_own or (field in _SEEN_ON_BOARDS and board.user_id is None)
            if shows and match.is_turn_of(ctx.user_id):
                await services.delivery.redraw(board)
