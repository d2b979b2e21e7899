"""`/leaderboard`. In its buttons, season 0 is the table of everyone on this bot."""

from bot.chat.club import leaderboard_text
from bot.chat.common import wording
from bot.chat.common.choices import GAME
from bot.chat.common.commands import command
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Button, Divider, Menu, Part, Screen, Style, address
from bot.chat.common.paging import Page
from bot.chat.common.routes import route
from bot.chat.common.sharing import share
from bot.club import pools
from bot.club.pools import Pool
from bot.club.standings import Rung
from bot.i18n import N_, _
from engine.registry import GAMES, WALLGO

_ON_A_PAGE = 10
_SEASONS_EITHER_SIDE = 11
_EVERYONE = 0
_KEY = N_("place · rating · won/played")
_UNRATED = N_("No rating yet. Matches between people in a server are rated.")


@command(
    "leaderboard",
    N_("The best-rated players of this server"),
    game=GAME,
    everyone=N_("Show everyone on this bot instead"),
)
async def leaderboard_command(
    ctx: Context, game: str | None = None, everyone: bool = False
) -> None:
    if everyone:
        await standings_page(ctx, game or await _busiest_game(ctx, None), _EVERYONE, 0)
    elif ctx.club_id is None:
        await _own_ratings(ctx, game)
    else:
        await leaderboard_page(ctx, game or await _busiest_game(ctx, ctx.club_id), 0)


@route("leaderboard")
async def leaderboard_page(ctx: Context, game: str, number: int) -> None:
    await standings_page(ctx, game, await _running_season(ctx), number)


@route("post-leaderboard")
async def post_leaderboard(ctx: Context, game: str, number: int) -> None:
    await post_standings(ctx, game, await _running_season(ctx), number)


@route("season")
async def choose_season(ctx: Context, game: str) -> None:
    seasons = range(await _running_season(ctx) + 1)
    await standings_page(ctx, game, ctx.choice_from({str(n): n for n in seasons}), 0)


@route("standings")
async def standings_page(ctx: Context, game: str, season: int, number: int) -> None:
    pool, preferences = await _pool(ctx, game, season), ctx.services.preferences
    page, rungs = await _page(ctx, pool, number)
    tabs = [
        Button(
            wording.game_title(name),
            address("standings", name, season, 0),
            Style.primary if name == game else Style.secondary,
        )
        for name in GAMES
    ]
    post = Button(_("Post"), address("post-standings", game, season, page.number), emoji="📣")
    parts = await _table(ctx, pool, rungs)
    mine = await ctx.services.standings.in_pool(pool, ctx.user_id)
    if mine and mine.user_id not in (rung.user_id for rung in rungs):
        parts += [Divider(), await leaderboard_text.table(preferences, [mine])]
    parts += [page.buttons("standings", game, str(season)), [*tabs, post] if rungs else tabs]
    if ctx.club_id:
        parts.append(_season_menu(game, season, await _running_season(ctx)))
    await ctx.show_privately(Screen(parts))


@route("post-standings")
async def post_standings(ctx: Context, game: str, season: int, number: int) -> None:
    pool = await _pool(ctx, game, season)
    _shown, rungs = await _page(ctx, pool, number)

    async def screen() -> Screen:
        return Screen(await _table(ctx, pool, rungs))

    await share(ctx, screen)


async def _running_season(ctx: Context) -> int:
    if ctx.club_id is None:
        raise outdated_button()
    return await ctx.services.standings.season(ctx.club_id)


async def _pool(ctx: Context, game: str, season: int) -> Pool:
    if game not in GAMES or (season != _EVERYONE and season > await _running_season(ctx)):
        raise outdated_button()
    guild_id = ctx.club_id
    return Pool(guild_id, season, game) if guild_id and season else pools.everyone(game)


async def _page(ctx: Context, pool: Pool, number: int) -> tuple[Page, list[Rung]]:
    standings = ctx.services.standings
    page = Page.nearest(number, await standings.size(pool), _ON_A_PAGE)
    if pool.club_id != pools.EVERYONE:
        await ctx.interaction.client.members.check(pool, page.offset)
        page = Page.nearest(number, await standings.size(pool), _ON_A_PAGE)
    return page, await standings.best(pool, page.size, page.offset)


async def _busiest_game(ctx: Context, guild_id: int | None) -> str:
    standings = ctx.services.standings
    sizes = {
        game: await standings.size(await standings.current_pool(guild_id, game)) for game in GAMES
    }
    return max(sizes, key=sizes.__getitem__)


async def _own_ratings(ctx: Context, game: str | None) -> None:
    """A direct message has no leaderboard, so it gets the caller's place on each server's."""
    rungs = await ctx.services.standings.of_user(ctx.user_id, None)
    lines = [
        leaderboard_text.line(
            r, f"**{wording.game_title(r.game)}** · {leaderboard_text.pool_name(ctx, r.pool)}"
        )
        for r in [rung for rung in rungs if game in (None, rung.game)][:_ON_A_PAGE]
    ]
    heading = f"### {_('Your ratings')}\n-# {_(_KEY)}"
    target = address("standings", game or WALLGO.name, _EVERYONE, 0)
    everyone = Button(_("Everyone on this bot"), target, emoji="🌍")
    await ctx.tell(Screen([heading, "\n".join(lines) or _(_UNRATED), [everyone]]))


async def _table(ctx: Context, pool: Pool, rungs: list[Rung]) -> list[Part]:
    ends = await ctx.services.standings.season_ends(pool.club_id)
    heading = ["### " + _("{game} leaderboard").format(game=wording.game_title(pool.game))]
    empty = _(_UNRATED)
    if pool.club_id == pools.EVERYONE:
        heading.append(f"🌍 {_('Everyone on this bot')}")
        empty = _("No rating yet. Matches found with `/play` across servers are rated here.")
    elif pool.season in ends:
        over = _("Season {number}, which ended on {date}")
        heading.append(
            over.format(number=pool.season, date=wording.timestamp(ends[pool.season], "D"))
        )
        empty = _("Nobody was rated in this game.")
    elif ends:
        since = wording.timestamp(ends[pool.season - 1], "D")
        heading.append(_("Season {number}, since {date}").format(number=pool.season, date=since))
    if await ctx.services.standings.is_being_recounted(pool):
        heading.append("⏳ " + _("After a void, these ratings are still being worked out again."))
    lines = await leaderboard_text.table(ctx.services.preferences, rungs)
    return ["\n".join([*heading, f"-# {_(_KEY)}"]), lines or empty]


def _season_menu(game: str, shown: int, running: int) -> Menu:
    """A menu holds 25 choices, so a long history is walked through a stretch at a time."""
    middle = min(shown or running, running - _SEASONS_EITHER_SIDE)
    past = [n for n in range(running - 1, 0, -1) if abs(n - middle) <= _SEASONS_EITHER_SIDE]
    choices = {
        str(running): _("This server, now"),
        str(_EVERYONE): _("Everyone on this bot"),
        **{str(number): leaderboard_text.season_name(number) for number in past},
    }
    return Menu(address("season", game), _("Which table"), choices, (str(shown),))
