"""The buttons and menus of challenges and lobbies."""

from dataclasses import replace
from typing import Any

from bot.chat.context import Context, outdated_button
from bot.chat.features.new_match import spend_ai_game
from bot.chat.match_actions import act, load_here
from bot.chat.permissions import check_can_play
from bot.chat.routes import route
from bot.matches import clocks, lobby
from bot.matches.model import First, Match
from engine.registry import GAMES
from engine.search.levels import Level


@route("accept")
async def accept(ctx: Context, match_id: int) -> None:
    check_can_play(ctx)
    await act(ctx, match_id, lambda match, now: lobby.accept(match, ctx.player, now))


@route("join")
async def join(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, lambda match, now: lobby.join(match, ctx.player, now))


@route("leave")
async def leave(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, lambda match, now: lobby.leave(match, ctx.user_id, now))


@route("start")
async def start(ctx: Context, match_id: int) -> None:
    check_can_play(ctx)

    def change(match: Match, now: float) -> Match:
        started = lobby.start_by(match, ctx.user_id, now)
        if any(player.level for player in started.players):
            spend_ai_game(ctx)
        return started

    await act(ctx, match_id, change)


@route("add-ai")
async def add_ai(ctx: Context, match_id: int) -> None:
    level = ctx.choice_from({level.value: level for level in Level})
    await act(ctx, match_id, lambda match, now: lobby.add_ai(match, ctx.user_id, level, now))


@route("remove-ai")
async def remove_ai(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, lambda match, now: lobby.remove_ai(match, ctx.user_id, now))


@route("ally")
async def ally(ctx: Context, match_id: int) -> None:
    def change(match: Match, now: float) -> Match:
        seats = [seat for seat in range(1, len(match.players) + 1) if str(seat) in ctx.chosen]
        return lobby.ally(match, ctx.user_id, seats, now)

    await act(ctx, match_id, change)


@route("clock")
async def clock(ctx: Context, match_id: int) -> None:
    await _configure(ctx, match_id, clock=ctx.choice_from(clocks.CLOCKS))


@route("option")
async def option(ctx: Context, match_id: int, name: str, value: str) -> None:
    game = GAMES[(await load_here(ctx, match_id)).setup.game]
    allowed: dict[str, dict[str, object]] = {
        "rules": {rules: rules for rules in game.rule_sets},
        "breaker": {"0": False, "1": True} if game.has_breaker else {},
        "first": {first.value: first for first in First},
    }
    if value not in allowed.get(name, {}):
        raise outdated_button()
    await _configure(ctx, match_id, **{name: allowed[name][value]})


async def _configure(ctx: Context, match_id: int, **changes: Any) -> None:
    def change(match: Match, now: float) -> Match:
        return lobby.configure(match, ctx.user_id, replace(match.options, **changes), now)

    await act(ctx, match_id, change)
