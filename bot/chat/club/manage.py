"""`/manage`: a server's settings and seasons, and the list of what its managers have done."""

from discord import app_commands

from bot.chat.club import leaderboard_text
from bot.chat.club.champions import final_tables
from bot.chat.club.managers import ask_first, back, manager, manages_server, person, server_of
from bot.chat.club.settings import SETTINGS
from bot.chat.common import wording
from bot.chat.common.commands import command
from bot.chat.common.context import Context
from bot.chat.common.layout import Button, Card, Divider, Menu, Part, Screen, Style, address
from bot.chat.common.names import server_name
from bot.chat.common.paging import Page
from bot.chat.common.routes import route
from bot.chat.upkeep.status import show_status
from bot.chat.upkeep.words import status_button
from bot.club.managing import Act, ActKind, next_month
from bot.club.standings import champions
from bot.i18n import N_, _
from bot.scheduler.service import TryLater

_ACTS_ON_A_PAGE = 5
_ACTS = {
    ActKind.NEW_SEASON: N_("{manager} started season {number}."),
    ActKind.MONTHLY_SEASON: N_("Season {number} began with the month."),
    ActKind.VOID: N_("{manager} voided match #{number}."),
    ActKind.RESET: N_("{manager} reset the ratings of {player}."),
    ActKind.BAR: N_("{manager} barred {player} from rated play."),
    ActKind.UNBAR: N_("{manager} let {player} back into rated play."),
    ActKind.START_STANDING: N_("{manager} started the standing game of {game}."),
    ActKind.STOP_STANDING: N_("{manager} stopped the standing game of {game}."),
}


@route("manage")
@route("server-settings")
async def home(ctx: Context) -> None:
    await show_home(ctx)


async def show_home(ctx: Context, done: str = "", opened: str = "", *controls: Part) -> None:
    """`controls` change the setting that is `opened`."""
    guild, services = server_of(ctx), ctx.services
    services.preferences.drop_cached(guild.id)
    chosen = await services.preferences.of_server(guild.id)
    number = await services.standings.season(guild.id)
    season = f"**{leaderboard_text.season_name(number)}**"
    if chosen.monthly_seasons:
        when = wording.timestamp(next_month(services.now()))
        season += "\n-# " + _("It ends {when}.").format(when=when)
    lines = []
    for name, setting in SETTINGS.items():
        value = getattr(chosen, name)
        lines.append(f"**{_(setting.title)}** · {setting.shown(value)}")
        if value and (warning := setting.warning(guild, value)):
            lines.append(f"-# ⚠️ {warning}")
    titles = {name: _(setting.title) for name, setting in SETTINGS.items()}
    screen = Screen(
        [
            f"### {_('Manage the club')}\n-# {server_name(ctx, guild.id)}",
            done and f"✅ {done}",
            Card(season, Button(_("New season"), address("ask-season"))),
            Divider(),
            "\n".join(lines),
            Menu(address("manage-setting"), _("Change a setting"), titles, (opened,)),
            opened and _(SETTINGS[opened].about),
            *controls,
            Divider(),
            [
                Button(_("Void a match"), address("manage-matches")),
                Button(_("Reset or bar"), address("manage-players")),
            ],
            [
                Button(_("Standing game"), address("standing")),
                Button(_("Who did what"), address("manage-acts", 0)),
                *[status_button()] * ctx.is_owner,
            ],
        ]
    )
    await ctx.show_privately(screen)


@route("ask-season")
async def ask_season(ctx: Context) -> None:
    guild_id = manager(ctx).club_id
    number = await ctx.services.managing.season_to_end(guild_id)
    await ask_first(
        ctx,
        _("End season {number} and start the next?").format(number=number),
        _(
            "Everyone starts again without a rating. The old tables stay in `/leaderboard`, and "
            "running matches count in the new season. This cannot be undone."
        ),
        await _leaders(ctx, guild_id, number),
        yes=Button(_("Start the season"), address("start-season", number + 1), Style.danger),
    )


@route("start-season")
async def start_season(ctx: Context, number: int) -> None:
    await ctx.services.managing.start_season(manager(ctx), number)
    begun = _("Season {number} has begun, and everyone starts afresh.")
    await show_home(ctx, begun.format(number=number))


@route("manage-acts")
async def list_acts(ctx: Context, number: int) -> None:
    guild_id, managing = manager(ctx).club_id, ctx.services.managing
    page = Page.nearest(number, await managing.count_acts(guild_id), _ACTS_ON_A_PAGE)
    acts = await managing.acts(guild_id, page.size, page.offset)
    lines = [f"{_act_text(act)}\n-# {wording.timestamp(act.at, 'f')}" for act in acts]
    text = "\n".join(lines) or _("No manager has done anything yet.")
    parts = f"### {_('Who did what')}", text, page.buttons("manage-acts"), [back()]
    await ctx.show_privately(Screen(parts))


async def _leaders(ctx: Context, guild_id: int, season: int) -> str:
    try:
        tops = await final_tables(ctx.interaction.client.members, guild_id, season)
    except TryLater:
        return ""
    return "\n".join(
        f"👑 {wording.game_title(game)} · {person(rung.user_id)}"
        for game, rungs in tops.items()
        for rung in champions(rungs)
    )


def _act_text(act: Act) -> str:
    who = person(act.manager_id)
    if act.kind in (ActKind.START_STANDING, ActKind.STOP_STANDING):
        return _(_ACTS[act.kind]).format(manager=who, game=wording.game_title(act.detail))
    if act.kind is not ActKind.SETTING:
        return _(_ACTS[act.kind]).format(manager=who, player=person(act.user_id), number=act.detail)
    name, value = act.detail
    setting = SETTINGS[name]
    return _("{manager} changed a setting. {setting}: {value}").format(
        manager=who, setting=f"**{_(setting.title)}**", value=setting.shown(value)
    )


@command("manage", N_("Settings, seasons and ratings of this server"))
@app_commands.guild_only()
@app_commands.default_permissions(manage_guild=True)
async def manage_command(ctx: Context) -> None:
    if ctx.is_owner and not manages_server(ctx):
        await show_status(ctx)
        return
    await show_home(ctx)
    guild_id = manager(ctx).club_id
    if (await ctx.services.preferences.of_server(guild_id)).champion_role_id:
        await ctx.services.managing.look_at_role(guild_id)
