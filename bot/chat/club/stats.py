"""`/stats`, of a player and of the server."""

from collections.abc import Mapping, Sequence

import discord

from bot.chat.club.leaderboard_text import pool_name
from bot.chat.coach.insights import stats_section
from bot.chat.common import wording
from bot.chat.common.bars import PADDING, bar
from bot.chat.common.commands import command
from bot.chat.common.context import Context, Denied
from bot.chat.common.layout import Button, Divider, Part, Picture, Screen, address
from bot.chat.common.names import server_name, shown_name
from bot.chat.common.pictures import draw_slowly
from bot.chat.common.routes import route
from bot.chat.crowds import standing
from bot.club.stats import PlayerFigures, ServerFigures, Share, Tally
from bot.i18n import N_, _, ngettext
from bot.matches.codec import DRAW, LOSS, WIN
from bot.matches.parts.seats import Player
from bot.wording import scale
from engine.registry import GAMES
from engine.search.levels import NAMED_LEVELS, Level
from rendering.charts import render_rating_chart

_NOTHING_YET = N_("No finished match yet.")


@command(
    "stats",
    N_("Results of a player, or of this server"),
    player=N_("Whose results (yours unless you choose)"),
    server=N_("Show the whole server instead"),
)
async def stats_command(
    ctx: Context, player: discord.User | None = None, server: bool = False
) -> None:
    if server:
        await server_stats(ctx)
    elif player is None or player.id == ctx.user_id:
        await own_stats(ctx)
    else:
        _server_of(ctx)
        await _player_stats(ctx, Player.person(player.id, player.display_name), ctx.club_id)


@route("own-stats")
async def own_stats(ctx: Context) -> None:
    await _player_stats(ctx, ctx.player, ctx.club_id)


@route("all-stats")
async def all_stats(ctx: Context) -> None:
    await _player_stats(ctx, ctx.player, None)


@route("server-stats")
async def server_stats(ctx: Context) -> None:
    guild_id = _server_of(ctx)
    games = await ctx.services.stats.of_server(guild_id)
    parts: list[Part] = [f"### {server_name(ctx, guild_id)}"]
    for game in GAMES:
        if game in games:
            parts += [Divider(), *_server_section(game, games[game])]
    if climbed := await standing.in_stats(ctx, guild_id):
        parts += [Divider(), climbed]
    own = Button(_("My stats"), address("own-stats"))
    await ctx.show_privately(Screen([*parts, "" if games else _(_NOTHING_YET), [own]]))


def _server_of(ctx: Context) -> int:
    if ctx.club_id is None:
        raise Denied(_("Ask for that in a server. Here, `/stats` shows your own results."))
    return ctx.club_id


async def _player_stats(ctx: Context, player: Player, guild_id: int | None) -> None:
    user_id, history = player.user_id or 0, ctx.services.history
    games = await ctx.services.stats.of_player(user_id, guild_id)
    scope = server_name(ctx, guild_id) if guild_id else _("All servers and direct messages")
    key = f" · {_('won–drawn–lost')}" if games else ""
    parts: list[Part] = [f"### {await shown_name(ctx, player)}\n-# {scope}{key}"]
    for game in GAMES:
        if game in games:
            parts += [Divider(), _player_section(game, games[game])]
    parts += await _rivals(ctx, user_id, guild_id)
    parts += await _rating_chart(ctx, games, guild_id)
    played = await history.count_past_matches(user_id, club_id=guild_id)
    notes, buttons = [], [Button(_("Server stats"), address("server-stats"))] if ctx.club_id else []
    counted = sum(figures.results.total() + figures.apart.total() for figures in games.values())
    if (uncounted := played - counted) > 0:
        text = _("Not counted, as practice, voided or without a result: {matches}.")
        notes.append(text.format(matches=_matches(uncounted)))
    # How much someone else plays in other places is their own business.
    is_own_part = guild_id and user_id == ctx.user_id
    if is_own_part and (elsewhere := await history.count_past_matches(user_id) - played) > 0:
        text = _("Elsewhere, as against other servers or in direct messages: {matches}.")
        notes.append(text.format(matches=_matches(elsewhere)))
        buttons.append(Button(_("Everywhere"), address("all-stats"), emoji="🌍"))
    parts += ["" if games else _(_NOTHING_YET), "\n".join(f"-# {note}" for note in notes)]
    private = await stats_section(ctx) if user_id == ctx.user_id else []
    await ctx.show_privately(Screen([*parts, buttons, *private]))


def _player_section(game: str, figures: PlayerFigures) -> str:
    results = figures.results
    rows = [(results, _("All matches"))]
    against = figures.against
    if None in against and len(against) > 1:
        rows.append((against[None], _("Against people")))
    rows += [(against[level], wording.ai_name(level)) for level in Level if level in against]
    won = _("{share} won").format(share=f"{results[WIN] / (results.total() or 1):.0%}")
    title = f"**{wording.game_title(game)}**"
    lines = [f"{title} · {won}", _tallies(rows)] if results else [title]
    if figures.apart:
        lines.append(_tallies([(figures.apart, _("Pairs, crowds, handicaps"))]))
    if progress := figures.practice:
        level = scale.as_level(game, progress.rating)
        lines.append(f"🤖 **{level}** · {scale.figure(progress.rating)}")
    if progress and (best := progress.best_level):
        named = f" ({wording.level_name(best)})" if best in NAMED_LEVELS else ""
        lines.append(
            "🏔️ " + _("Highest level beaten: **{level}**").format(level=best.number) + named
        )
    return "\n".join(lines)


async def _rivals(ctx: Context, user_id: int, guild_id: int | None) -> list[Part]:
    # Whoever looks at another player's results wants to see their own record against them.
    rivals = await ctx.services.stats.rivals(user_id, guild_id, first=ctx.user_id)
    shown = [(rival.tally, await rival.shown(ctx.services.preferences)) for rival in rivals]
    rows = [(tally, wording.name(who) if who else _("Everyone else")) for tally, who in shown]
    return [Divider(), f"**{_('Head to head')}**\n{_tallies(rows)}"] if rows else []


def _tallies(rows: Sequence[tuple[Tally, str]]) -> str:
    """The figures come first, in code type, where they line up whatever the labels are."""
    figures = [f"{tally[WIN]}–{tally[DRAW]}–{tally[LOSS]}" for tally, _label in rows]
    width = max(map(len, figures))
    return "\n".join(
        f"`{counts.rjust(width, PADDING)}` {label}"
        for counts, (_tally, label) in zip(figures, rows, strict=True)
    )


async def _rating_chart(
    ctx: Context, games: Mapping[str, PlayerFigures], guild_id: int | None
) -> list[Part]:
    """Each game keeps the colour and shape of one seat, which its line of the key repeats."""
    by_seat = [games.get(game, PlayerFigures()) for game in GAMES]
    key = []
    for seat, figures in enumerate(by_seat, 1):
        if rung := figures.rung:
            line = _("{game}: **{rating}**, place {place}").format(
                game=wording.game_title(rung.game), rating=rung.rating, place=rung.place
            )
            where = "" if guild_id else f" · {pool_name(ctx, rung.pool)}"
            if rung.provisional:
                line += f" ({_('provisional')})"
            key.append(f"{wording.emoji(seat)} {line}{where}")
    if not key:
        return []
    chart = await draw_slowly(render_rating_chart, [figures.ratings for figures in by_seat])
    title = _("Rating after each match")
    return [Divider(), "\n".join([f"**{title}**", *key]), Picture(chart, title)]


def _server_section(game: str, figures: ServerFigures) -> list[str]:
    moves = round(figures.moves / figures.matches)
    length = ngettext("{count} move on average", "{count} moves on average", moves).format(
        count=moves
    )
    blocks = [f"**{wording.game_title(game)}** · {_matches(figures.matches)}\n{length}"]
    for players, shares in figures.by_seat.items():
        title = _("Wins by seat, {players} players").format(players=players)
        lines = [
            _bar(share, f"{wording.emoji(seat)} {wording.colour(seat)}")
            for seat, share in enumerate(shares, 1)
        ]
        blocks.append("\n".join([f"-# {title} · {_matches(shares[0].matches)}", *lines]))
    levels = [
        _bar(share, f"{wording.level_name(level)} {share.wins}/{share.matches}")
        for level in Level
        if (share := figures.by_level.get(level))
    ]
    return [*blocks, "\n".join([f"-# {_('Wins by AI level')}", *levels]) if levels else ""]


def _matches(count: int) -> str:
    return ngettext("{count} match", "{count} matches", count).format(count=count)


def _bar(share: Share, label: str) -> str:
    return bar(share.wins / share.matches, label)
