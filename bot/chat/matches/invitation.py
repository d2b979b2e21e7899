"""`/accept`: taking a seat from anywhere, with the code that a friend has sent."""

from dataclasses import replace

from discord import app_commands

from bot.boards.model import Reach
from bot.boards.store import NewBoard
from bot.chat.common.commands import command
from bot.chat.common.context import Context, Denied
from bot.chat.common.permissions import check_can_play
from bot.chat.crowds import starting
from bot.chat.matches.actions import post_board
from bot.i18n import N_, _
from bot.matches import codec, invitations
from bot.matches.model import Match
from bot.refusals import Refused
from bot.seeks.reasons import SeekReason

_LONGEST_PASTE = 500


@command("accept", N_("Accept a friend's invitation"), code=N_("The code that your friend sent"))
async def accept_command(
    ctx: Context, code: app_commands.Range[str, 1, _LONGEST_PASTE] | None = None
) -> None:
    services = ctx.services
    await check_can_play(ctx)
    if not (await services.preferences.of_server(ctx.club_id)).plays_anywhere:
        raise Refused(SeekReason.SERVER_KEEPS_OUT)
    if code and (crowds := await services.crowds.games.invited_to(code)):
        await starting.accept(ctx, crowds)
        return
    place = replace(ctx.new_board(), user_id=ctx.user_id, language=ctx.language)

    def check(match: Match) -> None:
        clock = match.options.clock
        if place.reach is not Reach.FULL and clock and not clock.is_live:
            raise Refused(SeekReason.LIVE_ONLY)

    new = NewBoard(services.boards, place, check)
    match = await services.matches.use_invitation(
        ctx.caller, code or await _addressed_to_caller(ctx), new
    )
    await ctx.sign_in()
    if new.added:
        await post_board(ctx, new.added, match)


async def _addressed_to_caller(ctx: Context) -> str:
    """Someone who was challenged by name needs no code."""
    waiting = await ctx.services.store.of_user(ctx.user_id, [codec.INVITED])
    codes = [invitations.code(match) for match in waiting if match.origin.invitation]
    if len(codes) != 1:
        raise Denied(_("Give the code that your friend sent, as in `/accept code:12-KMPQWXYZ`."))
    return codes[0]
