"""The buttons that only a crowd's lobby and scorecard have, and another server's `/accept`."""

from contextlib import suppress

from bot.accounts.names import cleaned
from bot.boards.store import NewBoard
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.permissions import check_can_play
from bot.chat.common.routes import route
from bot.chat.matches.actions import act, post_board
from bot.chat.matches.new_match import Command, open_match
from bot.matches.model import Match
from bot.matches.parts.options import SideKind
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.seeks.reasons import SeekReason
from engine.registry import GAMES


@route("crowd-lobby")
async def open_lobby(ctx: Context, game: str) -> None:
    if game not in GAMES:
        raise outdated_button()
    await open_match(ctx, Command(game, side=SideKind.CROWD))


@route("crowd-teams")
async def split(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.crowds.games.split)


@route("crowd-host")
async def take_on(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.crowds.games.take_on)


@route("crowd-invite")
async def invite(ctx: Context, match_id: int) -> None:
    if not (await ctx.services.preferences.of_server(ctx.club_id)).plays_anywhere:
        raise Refused(SeekReason.SERVER_KEEPS_OUT)
    await act(ctx, match_id, ctx.services.crowds.games.invite)


@route("crowd-again")
async def again(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.crowds.games.again)


@route("crowd-close")
async def close(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.crowds.games.dismiss)


async def accept(ctx: Context, lobby: Match) -> None:
    """This channel takes the other seat."""
    if ctx.club_id is None:
        raise Refused(Reason.CROWD_NEEDS_A_SERVER)
    names = await _server_name(ctx, lobby.club_id or 0), await _server_name(ctx, ctx.club_id)
    new = NewBoard(ctx.services.boards, ctx.new_board())
    match = await ctx.services.crowds.games.accept(ctx.caller, lobby.id, ctx.club_id, names, new)
    if new.added:
        await post_board(ctx, new.added, match)


async def _server_name(ctx: Context, guild_id: int) -> str:
    """Another process may hold that server's shard."""
    client = ctx.interaction.client
    with suppress(*DISCORD_FAILURES):
        return cleaned(
            (client.get_guild(guild_id) or await client.fetch_guild(guild_id)).name or ""
        )
    return ""
