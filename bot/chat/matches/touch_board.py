"""The Touch board button: the Activity where that can work, and otherwise a private link."""

from contextlib import suppress

from bot.accounts.identities import Account
from bot.accounts.sign_ins import LINK_SECONDS
from bot.chat.common.context import Context, Denied
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import Button, Screen
from bot.chat.common.routes import route
from bot.chat.crowds import voting
from bot.chat.matches.actions import load_here
from bot.i18n import _
from bot.times import MINUTE


@route("touch")
async def open_touch_board(ctx: Context, match_id: int) -> None:
    await voting.admit(ctx, await load_here(ctx, match_id, anywhere=True))
    await open_page(ctx, match_id=match_id)


@route("touch-home")
async def open_home_page(ctx: Context) -> None:
    await open_page(ctx)


async def open_page(
    ctx: Context, *, match_id: int | None = None, tournament_id: int | None = None
) -> None:
    services, user = ctx.services, ctx.interaction.user
    if services.settings.public_url is None:
        raise Denied(_("The touch board is turned off on this bot."))
    # Discord does not say when it fails to open an Activity, but the link then stays unused.
    tries_activity = _may_launch(ctx) and not await services.sign_ins.has_unused_link(user.id)
    account = Account(user.id, user.global_name or user.name)
    secret = await services.sign_ins.new_link(account, match_id, tournament_id)
    if tries_activity and not ctx.interaction.response.is_done():
        with suppress(*DISCORD_FAILURES):
            await ctx.interaction.response.launch_activity()
            return
    words = _(
        "This link signs a browser in as you, so keep it to yourself. "
        "It works once, within {count} minutes."
    ).format(count=LINK_SECONDS // MINUTE)
    page = f"m/{match_id}" if match_id else f"t/{tournament_id}" if tournament_id else ""
    # A browser sends what follows the # to no server, so it reaches no log and no referrer.
    link = f"{services.settings.public_url}/{page}#link={secret}"
    await ctx.tell(Screen([words, [Button(_("Open the touch board"), link)]]))


def _may_launch(ctx: Context) -> bool:
    interaction = ctx.interaction
    is_allowed = interaction.guild_id is None or interaction.permissions.use_embedded_activities
    return ctx.services.settings.discord_client_secret is not None and is_allowed
