"""`/leaderboard`."""

from typing import Any

import discord
from discord import app_commands

from bot.chat import wording
from bot.chat.choices import GAME_CHOICES
from bot.chat.context import Context, outdated_button, serve
from bot.chat.layout import Button, Divider, Part, Screen, Style, address
from bot.chat.names import server_name, shown_name
from bot.chat.paging import Page
from bot.chat.routes import route
from bot.chat.sharing import share
from bot.club import standings
from bot.club.standings import Rung
from bot.i18n import N_, _
from bot.matches.model import Player
from engine.registry import GAMES

_ON_A_PAGE = 10
_MEDALS = {1: "🥇 ", 2: "🥈 ", 3: "🥉 "}
_KEY = N_("place · rating · won/played")
_UNRATED = N_("No rating yet. Matches between people in a server are rated.")


@app_commands.command(name="leaderboard", description=N_("The best-rated players of this server"))
@app_commands.describe(game=N_("Which game"))
@app_commands.choices(game=GAME_CHOICES)
async def leaderboard_command(
    interaction: discord.Interaction[Any], game: str | None = None
) -> None:
    async with serve(interaction) as ctx:
        if interaction.guild_id is None:
            await _own_ratings(ctx, game)
        else:
            await leaderboard_page(ctx, game or await _busiest_game(ctx, interaction.guild_id), 0)


@route("leaderboard")
async def leaderboard_page(ctx: Context, game: str, number: int) -> None:
    page, rungs = await _page(ctx, game, number)
    mine = await standings.of_user(ctx.services.db, ctx.user_id, ctx.interaction.guild_id)
    elsewhere = [rung for rung in mine if rung.game == game and rung not in rungs]
    tabs = [
        Button(
            wording.game_title(name),
            address("leaderboard", name, 0),
            Style.primary if name == game else Style.secondary,
        )
        for name in GAMES
    ]
    post = Button(_("Post"), address("post-leaderboard", game, page.number), emoji="📣")
    parts: list[Part] = [_heading(game), await _table(ctx, rungs)]
    if elsewhere:
        parts += [Divider(), await _table(ctx, elsewhere)]
    parts += [page.buttons("leaderboard", game), [*tabs, post] if rungs else tabs]
    await ctx.show_privately(Screen(parts))


@route("post-leaderboard")
async def post_leaderboard(ctx: Context, game: str, number: int) -> None:
    _shown, rungs = await _page(ctx, game, number)

    async def screen() -> Screen:
        return Screen([_heading(game), await _table(ctx, rungs)])

    await share(ctx, screen)


async def _page(ctx: Context, game: str, number: int) -> tuple[Page, list[Rung]]:
    db, guild_id = ctx.services.db, ctx.interaction.guild_id
    if game not in GAMES or guild_id is None:
        raise outdated_button()
    page = Page.nearest(number, await standings.size(db, guild_id, game), _ON_A_PAGE)
    return page, await standings.best(db, guild_id, game, page.size, page.offset)


async def _busiest_game(ctx: Context, guild_id: int) -> str:
    sizes = {game: await standings.size(ctx.services.db, guild_id, game) for game in GAMES}
    return max(sizes, key=sizes.__getitem__)


async def _own_ratings(ctx: Context, game: str | None) -> None:
    """A direct message has no leaderboard, so it gets the caller's place on each server's."""
    rungs = await standings.of_user(ctx.services.db, ctx.user_id, None)
    lines = [
        _line(rung, f"**{wording.game_title(rung.game)}** · {server_name(ctx, rung.guild_id)}")
        for rung in [rung for rung in rungs if game in (None, rung.game)][:_ON_A_PAGE]
    ]
    heading = f"### {_('Your ratings')}\n-# {_(_KEY)}"
    await ctx.tell(Screen([heading, "\n".join(lines) or _(_UNRATED)]))


def _heading(game: str) -> str:
    title = _("{game} leaderboard").format(game=wording.game_title(game))
    return f"### {title}\n-# {_(_KEY)}"


async def _table(ctx: Context, rungs: list[Rung]) -> str:
    lines = [_line(rung, await shown_name(ctx, Player(rung.user_id, rung.name))) for rung in rungs]
    return "\n".join(lines) or _(_UNRATED)


def _line(rung: Rung, label: str) -> str:
    """The figures come first, in code type, where they line up whatever the names are."""
    place = str(rung.place).rjust(2, "\N{NO-BREAK SPACE}")
    rating = str(rung.rating).rjust(4, "\N{NO-BREAK SPACE}")
    return f"`{place}` `{rating}` {_MEDALS.get(rung.place, '')}{label} {rung.wins}/{rung.games}"
