"""A player's own mistakes, asked again."""

from collections.abc import Sequence

from bot.chat.coach import mistakes, parts
from bot.chat.coach.waiting import thinking
from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.chat.common.layout import MOST_CHOICES, Button, Menu, Part, Screen, Style, address
from bot.chat.common.routes import route
from bot.chat.matches.games.base import PLAY
from bot.coach.improving import wording as words
from bot.coach.improving.drill import Drill, DrillStatus, Key
from bot.coach.improving.drills import Asked, Offer
from bot.coach.service import Errand, Guess
from bot.i18n import _
from engine.registry import DEFAULT_GAME


async def drills_button(ctx: Context) -> Button:
    due = await ctx.services.drills.count_due(ctx.user_id)
    label = f"{_('Your mistakes')} ({due})" if due else _("Your mistakes")
    return Button(label, address("drills"), Style.primary if due else Style.secondary, "🔁")


@route("drills")
async def next_drill(ctx: Context) -> None:
    if offer := await ctx.services.drills.next_due(ctx.user_id):
        await _take(ctx, offer)
    else:
        await _show_pile(ctx, is_held_back=True)


@route("drill-list")
async def list_drills(ctx: Context) -> None:
    await _show_pile(ctx)


@route("drill-choose")
async def choose(ctx: Context) -> None:
    pile = await ctx.services.drills.pile(ctx.user_id)
    key = ctx.choice_from({_value(it): it.key for it in (*pile.due, *pile.later)})
    await _take(ctx, await ctx.services.drills.offer(ctx.user_id, key))


@route("drill")
async def pick(ctx: Context, match_id: int, ply: int, step: str) -> None:
    drills, guess = ctx.services.drills, None
    async with thinking(ctx, Errand.ANALYSIS):
        asked = await drills.ask(ctx.user_id, Key(match_id, ply))
        if step.startswith(PLAY):
            move = parts.tapped_move(asked.case.state, step.removeprefix(PLAY))
            (asked, guess), step = await drills.guess(ctx.user_id, asked, move), ""
    if guess and guess.good:
        await _show_answer(ctx, asked, 0, guess)
        return
    key = asked.drill.key
    row = [Button(_("Reveal"), address("drill-answer", *key, 0)), *_tools(asked.drill)]
    board = await mistakes.search(
        asked.case, step, _view(ctx, asked), lambda s: address("drill", *key, s), row, guess=guess
    )
    await ctx.show_privately(_page(ctx, asked.drill, board))


@route("drill-answer")
async def reveal(ctx: Context, match_id: int, ply: int, index: int) -> None:
    async with thinking(ctx, Errand.ANALYSIS):
        asked = await ctx.services.drills.reveal(ctx.user_id, Key(match_id, ply))
    await _show_answer(ctx, asked, index)


@route("drill-drop")
async def drop(ctx: Context, match_id: int, ply: int) -> None:
    drill = await ctx.services.drills.set_dropped(ctx.user_id, Key(match_id, ply), dropped=True)
    undo = Button(_("Keep it"), address("drill-keep", *drill.key))
    await ctx.show_privately(_page(ctx, drill, [[await _onward(ctx), undo]]))


@route("drill-keep")
async def keep(ctx: Context, match_id: int, ply: int) -> None:
    drills, key = ctx.services.drills, Key(match_id, ply)
    await drills.set_dropped(ctx.user_id, key, dropped=False)
    await _take(ctx, await drills.offer(ctx.user_id, key))


async def _take(ctx: Context, offer: Offer) -> None:
    if not offer.helped:
        await pick(ctx, *offer.drill.key, "")
        return
    anyway = Button(_("Show it anyway"), address("drill", *offer.drill.key, ""), Style.danger)
    row = [Button(_("Not now"), address("drill-list"), Style.primary), anyway]
    await ctx.show_privately(
        Screen([f"{_heading(offer.drill)}\n{words.warning(offer.helped)}", row])
    )


async def _show_answer(ctx: Context, asked: Asked, index: int, guess: Guess | None = None) -> None:
    drill = asked.drill
    steps = await mistakes.answer(
        asked.case,
        index,
        _view(ctx, asked),
        lambda index: address("drill-answer", *drill.key, index),
        [await _onward(ctx), Button(_("Review"), address("review", drill.key.match_id))],
        _tools(drill),
        guess=guess,
    )
    await ctx.show_privately(_page(ctx, drill, steps))


async def _show_pile(ctx: Context, *, is_held_back: bool = False) -> None:
    pile, now = await ctx.services.drills.pile(ctx.user_id), ctx.services.now()
    listed = [*pile.due, *pile.later][:MOST_CHOICES]
    counts = " · ".join(f"{name} **{count}**" for name, count in words.pile_counts(pile))
    lines = [
        f"### 🔁 {_('Your mistakes')}",
        counts if listed or pile.learned else "",
        words.pile_outlook(pile, wording.timestamp, is_held_back=is_held_back),
    ]
    choices = {
        _value(it): f"{'🔔' if it.is_due(now) else '💤'} {wording.game_title(it.game)}"
        f" · {words.origin(it)}"
        for it in listed
    }
    game = listed[0].game if listed else DEFAULT_GAME
    start = Button(_("Start"), address("drills"), Style.primary)
    row = [
        *([start] if pile.due and not is_held_back else []),
        Button(_("What to work on"), address("insights", ""), emoji="🎯"),
        Button(_("Today's puzzle"), address("daily", game)),
    ]
    menu = Menu(address("drill-choose"), _("Practise one now"), choices) if listed else ""
    await ctx.show_privately(Screen(["\n".join(filter(None, lines)), menu, row]))


async def _onward(ctx: Context) -> Button:
    due = await ctx.services.drills.count_due(ctx.user_id)
    label = f"{_('Next mistake')} ({due})" if due else _("Done")
    return Button(label, address("drills"), Style.success)


def _tools(drill: Drill) -> list[Button]:
    drop = Button(_("Drop it"), address("drill-drop", *drill.key))
    listing = Button(_("List"), address("drill-list"))
    return [drop, listing] if drill.status is DrillStatus.OPEN else [listing]


def _value(drill: Drill) -> str:
    return ".".join(map(str, drill.key))


def _view(ctx: Context, asked: Asked) -> parts.View:
    return parts.View.of(ctx, asked.case.state.setup, asked.case.mistake.seat)


def _heading(drill: Drill) -> str:
    return f"-# 🔁 {wording.game_title(drill.game)} · {words.origin(drill)} · {words.solves(drill)}"


def _page(ctx: Context, drill: Drill, rest: Sequence[Part]) -> Screen:
    outlook = words.outlook(drill, ctx.services.now(), wording.timestamp)
    sign = "🎓 " if drill.status is DrillStatus.LEARNED else ""
    return parts.page(f"{_heading(drill)}\n{sign}{outlook}", *rest)
