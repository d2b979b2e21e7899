"""Making a move, by buttons or by `/move`."""

from contextlib import suppress

from bot.chat.common import wording
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, NothingYet, outdated_button
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import MOST_CHOICES, Button, Screen, address
from bot.chat.common.routes import route
from bot.chat.crowds import voting
from bot.chat.matches import faster_board
from bot.chat.matches.actions import (
    boards_here,
    commit,
    is_on_board,
    lead_to_board,
    running_here,
    running_nearest,
    with_one_of,
)
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY, UnknownStep
from bot.chat.matches.screens.match import match_screen
from bot.i18n import N_, _
from bot.matches import reminders, turns
from bot.matches.limits import MAX_MOVE_LENGTH
from bot.matches.model import Match
from bot.matches.reasons import Reason
from bot.refusals import Outdated, Refused
from bot.storage.errors import StorageError
from engine.errors import RefusalError
from engine.game import Move
from engine.text import normalise_move


@route("pick")
async def pick(ctx: Context, match_id: int, position: int, step: str) -> None:
    if step.startswith(PLAY):
        await _play(ctx, match_id, position, step.removeprefix(PLAY))
        return
    services = ctx.services
    try:
        board, _others = await boards_here(ctx, match_id)
        match = await services.store.load(match_id)
        turns.check_turn(match, ctx.user_id, position)
        if not is_on_board(ctx, board):
            raise Outdated(Reason.BOARD_MOVED)
        if match.clock.seen_at is None and not match.clock.stop:
            # The board has arrived, though Discord has yet to tell us so.
            match = await services.access.start(match, services.now())
        screen = await match_screen(services, board, match, step)
        ctx.surface.half_made[board.id] = (position, step)
        await ctx.update(screen)
        if services.changes.latest(match_id) > match.revision:
            # This answer may have landed on top of a newer board.
            await services.delivery.redraw(board)
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)
    except UnknownStep:
        raise outdated_button() from None


async def _suggest_moves(ctx: Context, typed: str) -> dict[str, str]:
    start = "".join(filter(str.isalnum, normalise_move(typed[:MAX_MOVE_LENGTH])))
    suggestions = {}
    matches, crowds = await _meant(ctx)
    for match in [m for m in matches if m.is_turn_of(ctx.user_id)] + [m for m in crowds if m.crowd]:
        state, meant = match.state, None
        with suppress(RefusalError):
            meant = state.parse_move(typed[:MAX_MOVE_LENGTH])
        fitting = [m for m in state.legal_moves() if m == meant or str(m).startswith(start)]
        for move in sorted(fitting, key=lambda m: (m != meant, len(str(m))))[:MOST_CHOICES]:
            suggestions[str(move)] = f"{move} · {INTERFACES[match.setup.game].describe_move(move)}"
    return suggestions


@command(
    "move",
    N_("Type your move, such as b2c3n or e3h"),
    move=Option(N_("The move; start typing to see the legal ones"), suggest=_suggest_moves),
)
async def move_command(ctx: Context, move: str | None = None) -> None:
    matches, crowds = await _meant(ctx)
    waiting = [match for match in matches if match.is_turn_of(ctx.user_id)]
    waiting += await voting.open_to_caller(ctx, crowds, or_why=not waiting)
    if not (matches or waiting):
        raise NothingYet(_("You have no open match."))
    if len(matches) == 1 and not waiting:
        turns.check_turn(matches[0], ctx.user_id, matches[0].position)
    if not waiting:
        raise Denied(_("It is not your turn."))
    if move is None:
        raise Denied(_usage(waiting[0]))
    if len(move) > MAX_MOVE_LENGTH:
        raise Refused(Reason.MOVE_TOO_LONG, limit=MAX_MOVE_LENGTH)
    moves = _readings(waiting, move)
    fitting = [match for match in waiting if match.id in moves]
    await with_one_of(
        ctx,
        lambda m: "ballot" if m.crowd else "pick",
        fitting,
        lambda m: (m.position, f"{PLAY}{moves[m.id]}"),
    )


async def _meant(ctx: Context) -> tuple[list[Match], list[Match]]:
    """The caller's matches, and the crowds' here. Beside those, no match elsewhere is meant."""
    crowds = await voting.running_here(ctx)
    return await (running_here if crowds else running_nearest)(ctx), crowds


async def _play(ctx: Context, match_id: int, position: int, move: str) -> None:
    match = await commit(ctx, match_id, ctx.services.matches.move, position, move, anywhere=True)
    if match is None:
        return
    # The move is made, so nothing that goes wrong from here on may say otherwise.
    with suppress(*DISCORD_FAILURES, StorageError):
        was_slow = reminders.is_slow(match) or match.feed.noticed_position == position
        onward = await _next_game(ctx, match) if was_slow else []
        played = _("You played `{move}`.").format(move=move)
        if not ctx.tapped_a_board:
            board = await ctx.services.boards.best_for(match.id, ctx.user_id)
            if board and board.place.id != ctx.channel_id:
                played += f" [{wording.title(match)}]({wording.board_link(board)})"
            await ctx.show_privately(Screen([played, onward]) if onward else played)
        elif onward:
            await ctx.tell(Screen([_("Another match is waiting for your move."), onward]))
        else:
            await faster_board.offer_once(ctx, match)


async def _next_game(ctx: Context, played: Match) -> list[Button]:
    """A link to the waiting match with the least time left, on its copy if that is right here."""
    for match in await ctx.services.history.open_matches(ctx.user_id):
        if match.id == played.id or not match.is_turn_of(ctx.user_id):
            continue
        boards = [b for b in await ctx.services.boards.of_match(match.id) if b.lets_move(match)]
        board = min(boards, key=lambda b: (b.place.id != ctx.channel_id, b.is_copy), default=None)
        way = address("find-board", match.id)
        # In a direct message that brings a copy, so that all can be played there in a row.
        if board and (board.place.id == ctx.channel_id or not ctx.new_board().in_bots_dm):
            way = wording.board_link(board)
        return [Button(_("Next game"), way, emoji="⏭️")]
    return []


def _readings(matches: list[Match], typed: str) -> dict[int, Move]:
    """The move that the text means in each match where it is legal. Raises if there is none."""
    # Some clients send a suggestion's whole label when it is edited or pasted.
    text = typed.partition(" · ")[0]
    moves, refusals = {}, []
    for match in matches:
        try:
            move = match.state.parse_move(text)
            match.state.play(move)
            moves[match.id] = move
        except RefusalError as refusal:
            refusals.append((match, refusal))
    if len(refusals) == 1 and not moves:
        raise refusals[0][1]
    if refusals and not moves:
        raise Denied(
            "\n".join(f"#{m.id}: {wording.refusal(refusal)}" for m, refusal in refusals[:5])
        )
    return moves


def _usage(match: Match) -> str:
    example = match.state.legal_moves()[0]
    return _(
        "Give the move too, such as `/move {move}` ({meaning}), or tap the board's buttons."
    ).format(move=example, meaning=INTERFACES[match.setup.game].describe_move(example))
