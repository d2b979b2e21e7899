"""The buttons and menus of challenges and lobbies, and the scorecard's for the next level."""

from functools import partial
from typing import Any

from bot.chat.common.choices import chosen_level
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.permissions import check_can_play
from bot.chat.common.routes import route
from bot.chat.matches.actions import act, boards_here, load_here
from bot.clocks.controls import CLOCKS
from bot.club.practice import EVEN
from bot.i18n import _
from bot.matches.parts.options import First, SideKind
from bot.matches.parts.seats import Engine
from bot.wording.words import ALONE
from engine.registry import GAMES
from engine.search.levels import Level


@route("accept")
async def accept(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.matches.accept)
    await ctx.sign_in()


@route("join")
async def join(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.join, 0)
    await ctx.sign_in()


@route("join-team")
async def join_team(ctx: Context, match_id: int, team: int) -> None:
    if not (await boards_here(ctx, match_id))[0].serves(ctx.user_id):
        # They would have a seat, and no board of their own.
        raise Denied(_("Give the code that your friend sent, as in `/accept code:12-KMPQWXYZ`."))
    await act(ctx, match_id, ctx.services.matches.join, team)
    await ctx.sign_in()


@route("leave")
async def leave(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.leave)


@route("start")
async def start(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.matches.start)


@route("climb")
async def climb(ctx: Context, match_id: int) -> None:
    await check_can_play(ctx)
    await act(ctx, match_id, ctx.services.matches.climb)


@route("add-ai")
async def add_ai(ctx: Context, match_id: int) -> None:
    await add_ai_to(ctx, match_id, 0)


@route("add-ai-to")
async def add_ai_to(ctx: Context, match_id: int, team: int) -> None:
    engines = (Engine(entry.name).value for entry in ctx.services.settings.engines)
    choice = ctx.choice_from({choice: choice for choice in (EVEN, *Level, *engines)})
    level = await chosen_level(ctx, choice, (await load_here(ctx, match_id)).setup.game)
    await act(ctx, match_id, ctx.services.matches.add_ai, level, team)


@route("remove-ai")
async def remove_ai(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.remove_ai)


@route("ally")
async def ally(ctx: Context, match_id: int) -> None:
    seats = {int(value) for value in ctx.chosen if value.isdecimal()}
    await act(ctx, match_id, ctx.services.matches.ally, seats)


@route("clock")
async def clock(ctx: Context, match_id: int) -> None:
    await _configure(ctx, match_id, clock=ctx.choice_from(CLOCKS))


@route("side")
async def side(ctx: Context, match_id: int) -> None:
    sides = {ALONE: None, **{kind.value: kind for kind in SideKind}}
    await _configure(ctx, match_id, side=ctx.choice_from(sides))


@route("option")
async def option(ctx: Context, match_id: int, name: str, value: str) -> None:
    game = GAMES[(await load_here(ctx, match_id)).setup.game]
    if value in ("0", "1") and any(switch.word == name for switch in game.switches):
        await _configure(ctx, match_id, switches={name: value == "1"})
        return
    allowed: dict[str, dict[str, object]] = {
        "rules": {rules: rules for rules in game.rule_sets},
        "first": {first.value: first for first in First},
    }
    if value not in allowed.get(name, {}):
        raise outdated_button()
    await _configure(ctx, match_id, **{name: allowed[name][value]})


async def _configure(ctx: Context, match_id: int, **changes: Any) -> None:
    await act(ctx, match_id, partial(ctx.services.matches.configure, **changes))
