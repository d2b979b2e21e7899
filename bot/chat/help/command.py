"""`/help`: what a newcomer wants, and behind one button all the rest."""

from bot.chat.common.commands import command
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.invitations import has_only_commands, invite_button
from bot.chat.common.layout import Button, Divider, Part, Screen, address
from bot.chat.common.routes import route
from bot.chat.help.welcome import first_steps, the_rest
from bot.chat.matches.new_match import Command, open_match
from bot.chat.path.screen import path_button
from bot.i18n import N_, _
from bot.matches.parts.options import SideKind
from bot.version import VERSION
from engine.registry import DEFAULT_GAME, GAMES

_SECTIONS = {
    N_("Play"): ("play", "wallgo", "korridor", "tournament", "accept", "watch", "games"),
    N_("In a match"): ("move", "board", "record", "resign"),
    N_("Learn"): ("rules", "tutorial", "hint", "review", "analyse", "puzzle"),
    N_("Club"): ("leaderboard", "stats", "history", "replay", "manage"),
    N_("You"): ("settings", "block", "forget"),
}


@command("help", N_("What this bot does, and its version"))
@route("help")
async def first_page(ctx: Context) -> None:
    more = [path_button(DEFAULT_GAME), the_rest()]
    more += [invite_button(ctx)] if has_only_commands(ctx) else []
    await ctx.show_privately(Screen([*first_steps(), more, f"-# wallgo {VERSION}"]))


@route("lobby")
async def open_lobby(ctx: Context, game: str) -> None:
    if game not in GAMES:
        raise outdated_button()
    await open_match(ctx, Command(game))


@route("pairs")
async def open_lobby_for_pairs(ctx: Context, game: str) -> None:
    if game not in GAMES:
        raise outdated_button()
    await open_match(ctx, Command(game, side=SideKind.PAIR))


@route("commands")
async def all_commands(ctx: Context) -> None:
    offered = ctx.interaction.client.tree.get_commands()
    described = {c.name: _(c.description) for c in offered if ctx.club_id or not c.guild_only}
    sections = [
        "\n".join([f"**{_(title)}**", *(f"`/{n}` {described[n]}" for n in names if n in described)])
        for title, names in _SECTIONS.items()
    ]
    parts: list[Part] = [part for section in sections for part in (section, Divider())]
    buttons = [
        Button(_("Open games"), address("open-games", 0)),
        Button(_("Your settings"), address("settings")),
    ]
    if ctx.services.settings.public_url:
        buttons.append(Button(_("Touch board"), address("touch-home")))
    await ctx.show_privately(Screen([*parts, buttons, [Button(_("Back"), address("help"))]]))
