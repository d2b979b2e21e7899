"""From a tap or a command to a committed change and a new board."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVarTuple

import discord

from bot.boards.model import Board, Reach
from bot.boards.store import NewBoard
from bot.chat.boards.announcer import called_by_first_post
from bot.chat.boards.token_renewal import renew_token
from bot.chat.common import wording
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.failures import ALREADY_ANSWERED, DISCORD_FAILURES, code_of
from bot.chat.common.layout import Button, Screen, address
from bot.chat.common.routes import follow
from bot.i18n import _
from bot.matches.model import Match, Status
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.refusals import Outdated, Refused

_MOST_OFFERED = 15

Args = TypeVarTuple("Args")
Action = Callable[[Caller, int, *Args], Awaitable[Match]]
"""A call on the match service, given who asks and for which match."""


async def boards_here(ctx: Context, match_id: int) -> tuple[Board, list[Board]]:
    """The match's board in this channel, and its others. So a forged button reaches no match."""
    board, others = await _boards_in_reach(ctx, match_id, anywhere=False)
    assert board
    return board, others


async def _boards_in_reach(
    ctx: Context, match_id: int, anywhere: bool
) -> tuple[Board | None, list[Board]]:
    """With `anywhere`, a match's own players need no board here, nor anyone above its thread."""
    boards = await ctx.services.boards.of_match(match_id)
    here = [board for board in boards if is_here(ctx, board)]
    if not here:
        # A command, or its private question about which match is meant.
        is_typed = ctx.interaction.message is None or ctx.on_private_message
        if (
            anywhere
            and is_typed
            and (
                any(board.place.parent_id == ctx.channel_id for board in boards)
                or await _is_own(ctx, match_id)
            )
        ):
            return None, boards
        raise outdated_button()
    board = max(here, key=lambda board: (is_on_board(ctx, board), board.serves(ctx.user_id)))
    others = [other for other in boards if other is not board]
    ctx.tapped_a_board = is_on_board(ctx, board)
    return board if board.reach is Reach.FULL else await renew_token(ctx, board), others


def is_here(ctx: Context, board: Board) -> bool:
    return board.place.id == ctx.channel_id and board.is_seen_by(ctx.user_id)


async def seen_here(ctx: Context) -> list[Match]:
    """The open matches that the caller can see in this channel, whoever plays them."""
    boards = await ctx.services.boards.open_boards(place_id=ctx.channel_id)
    hidden = {b.match_id for b in boards} - {b.match_id for b in boards if is_here(ctx, b)}
    matches = await ctx.services.boards.open_matches_in(ctx.channel_id)
    return [match for match in matches if match.id not in hidden]


async def _is_own(ctx: Context, match_id: int) -> bool:
    with suppress(Refused):
        return (await ctx.services.store.load(match_id)).seat_of(ctx.user_id) is not None
    return False


async def load_here(ctx: Context, match_id: int, *, anywhere: bool = False) -> Match:
    await _boards_in_reach(ctx, match_id, anywhere)
    return await ctx.services.store.load(match_id)


async def running_here(ctx: Context) -> list[Match]:
    """The matches that the caller is playing in this channel, oldest first."""
    return await ctx.services.boards.played_in(ctx.channel_id, ctx.user_id)


async def running_nearest(ctx: Context) -> list[Match]:
    """The caller's matches here, or else in this channel's threads, or else anywhere."""
    if here := await running_here(ctx):
        return here
    everywhere = (await ctx.services.store.of_user(ctx.user_id, [Status.PLAYING]))[::-1]
    in_threads = await matches_in_threads(ctx) if len(everywhere) > 1 else []
    return [match for match in everywhere if match.id in in_threads] or everywhere


async def matches_in_threads(ctx: Context) -> list[int]:
    boards = await ctx.services.boards.open_boards(place_id=ctx.channel_id)
    return [board.match_id for board in boards if board.place.parent_id == ctx.channel_id]


def is_on_board(ctx: Context, board: Board) -> bool:
    tapped = ctx.interaction.message
    return tapped is not None and tapped.id == board.message_id


async def open_here(ctx: Context, request: Request, *, thread: bool = False) -> None:
    """Open a match, and answer with its board."""
    new = NewBoard(ctx.services.boards, ctx.new_board(wants_thread=thread))
    await ctx.sign_in()
    match = await ctx.services.matches.open(ctx.caller, request, new)
    board = new.added or (await boards_here(ctx, match.id))[0]
    if new.added or board.message_id is None:
        await post_board(ctx, board, match)


async def post_board(ctx: Context, board: Board, match: Match) -> None:
    """Answer with a board that was added for this interaction."""
    delivery = ctx.services.delivery
    with delivery.answering(board):
        match = await ctx.services.quick_replies.after(match)
        await delivery.answer(board, [], match, partial(answer_with_board, ctx, True))


async def act(
    ctx: Context,
    match_id: int,
    action: Action[*Args],
    *args: *Args,
    done: Callable[[Match], str] | None = None,
) -> None:
    """Commit a change and show it. Away from the board, the caller is told `done`."""
    match = await commit(ctx, match_id, action, *args)
    if match and not ctx.tapped_a_board:
        with suppress(*DISCORD_FAILURES):
            await ctx.show_privately(done(match) if done else _("Done."))


async def commit(
    ctx: Context, match_id: int, action: Action[*Args], *args: *Args, anywhere: bool = False
) -> Match | None:
    """A tap on the board gets the new board as its answer. None if the caller came too late."""
    delivery, replies = ctx.services.delivery, ctx.services.quick_replies
    board, others = await _boards_in_reach(ctx, match_id, anywhere)
    try:
        if board is None:
            return await action(ctx.caller, match_id, *args)
        with delivery.answering(board):
            match = await action(ctx.caller, match_id, *args)
            shown = await replies.after(match)
            if ctx.tapped_a_board:
                anew = ctx.surface.is_buried(board, shown)
                await delivery.answer(board, others, shown, partial(answer_with_board, ctx, anew))
        return match
    except Outdated as outdated:
        if board is None:
            raise
        await lead_to_board(ctx, match_id, outdated)
        return None


async def answer_with_board(ctx: Context, anew: bool, board: Board, match: Match) -> int:
    """Make the board the answer itself, in one request. Should that fail, use the channel."""
    screen = await ctx.surface.screen(board, match)
    with suppress(*DISCORD_FAILURES):
        if anew or board.message_id is None:
            return await _post_board(ctx, board, match, screen)
        await ctx.update(screen)
        return board.message_id
    await ctx.defer()
    message_id = await ctx.surface.show(board, match)
    if ctx.interaction.message is None:
        # A deferred command would otherwise show "thinking" for ever.
        with suppress(*DISCORD_FAILURES):
            await ctx.tell(_("Done."))
    return message_id


async def _post_board(ctx: Context, board: Board, match: Match, screen: Screen) -> int:
    try:
        is_first = not ctx.interaction.response.is_done()
        message_id = await ctx.post(screen, called_by_first_post(board, match))
        if board.reach is not Reach.FULL:
            original = {"token_message_id": message_id} if is_first else {}
            await ctx.services.boards.save(board, **ctx.token | original)
        return message_id
    except discord.HTTPException as error:
        if code_of(error) != ALREADY_ANSWERED:
            raise
        # By our own first try, whose reply was lost, or by a process that overlaps this one.
        answer = await ctx.interaction.original_response()
        if _is_board_of(match, answer):
            return answer.id
        raise


def _is_board_of(match: Match, message: discord.Message) -> bool:
    items = discord.ui.LayoutView.from_message(message).walk_children()
    targets = (getattr(item, "custom_id", None) or "" for item in items)
    return not message.flags.ephemeral and any(
        t.split(":")[1:2] == [str(match.id)] for t in targets
    )


async def lead_to_board(ctx: Context, match_id: int, outdated: Outdated) -> None:
    (board, others), delivery = await boards_here(ctx, match_id), ctx.services.delivery
    if board.is_behind and is_on_board(ctx, board) and not delivery.is_answering(board):
        # Perhaps the channel refuses edits, or keeps one waiting. The tap's answer still works.
        with delivery.answering(board):
            match = await ctx.services.store.load(match_id)
            await delivery.answer(board, others, match, partial(answer_with_board, ctx, False))
    await ctx.show_privately(Screen([wording.refused(outdated), wording.way_to(board)]))


async def with_one_of(
    ctx: Context,
    route: str | Callable[[Match], str],
    matches: Sequence[Match],
    more: Callable[[Match], Sequence[object]] = lambda _match: (),
) -> None:
    """Take that route for the only match, or ask which. `more` are its arguments after the id."""
    if not matches:
        raise Denied(_("You have no running match in this channel. `/games` lists all of yours."))
    targets = [
        (m, address(route if isinstance(route, str) else route(m), m.id, *more(m)))
        for m in matches[-_MOST_OFFERED:]
    ]
    if len(targets) == 1:
        await follow(ctx, targets[0][1])
    else:
        rows = [[Button(wording.versus(await ctx.named(m)), target)] for m, target in targets]
        await ctx.tell(Screen([_("Which match do you mean?"), *rows]))
