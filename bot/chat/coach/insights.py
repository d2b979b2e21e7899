"""What to work on: the part of a player's `/stats` that only they see."""

from bot.chat.coach.drills import drills_button
from bot.chat.common import wording
from bot.chat.common.bars import bar
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Button, Card, Divider, Part, Picture, Screen, address
from bot.chat.common.pictures import draw_slowly
from bot.chat.common.routes import route
from bot.coach.improving import wording as words
from bot.coach.improving.figures import Figures
from bot.coach.wording import THEME_NAMES
from bot.i18n import _
from engine.registry import GAMES
from rendering.charts import render_accuracy_chart


async def stats_section(ctx: Context) -> list[Part]:
    games = await ctx.services.insights.of(ctx.user_id)
    lines = [_summary(it) for it in games if it.accuracies] or [words.basis(_fullest(games))]
    more = Button(_("What to work on"), address("insights", ""), emoji="🎯")
    title = f"**{_('What to work on')}**"
    return [Divider(), "\n".join([title, *lines]), [more, await drills_button(ctx)]]


@route("insights")
async def show_insights(ctx: Context, game: str) -> None:
    """With no game, the one of which most is known."""
    if game and game not in GAMES:
        raise outdated_button()
    games = await ctx.services.insights.of(ctx.user_id)
    figures = next((it for it in games if it.game == game), _fullest(games))
    title = f"### 🎯 {_('What to work on')} · {wording.game_title(figures.game)}"
    shown: list[Part] = [f"{title}\n{'-# ' if figures.accuracies else ''}{words.basis(figures)}"]
    if figures.accuracies:
        shown += [*await _accuracy(figures), *_phases(figures), *_themes(figures)]
    others = [
        Button(wording.game_title(other), address("insights", other))
        for other in GAMES
        if other != figures.game
    ]
    back = Button(_("My stats"), address("own-stats"))
    await ctx.show_privately(Screen([*shown, [await drills_button(ctx)], [*others, back]]))


def _fullest(games: list[Figures]) -> Figures:
    return max(games, key=lambda it: it.games)


def _summary(figures: Figures) -> str:
    facts = [f"{wording.game_title(figures.game)}: {_('Accuracy')} **{figures.accuracy:.0f}%**"]
    if figures.themes:
        facts.append(f"{_('Missed most')}: **{_(THEME_NAMES[figures.themes[0][0]])}**")
    return " · ".join(facts)


async def _accuracy(figures: Figures) -> list[Part]:
    chart = await draw_slowly(render_accuracy_chart, figures.accuracies)
    each = " ".join(f"{accuracy:.0f}%" for accuracy in figures.accuracies)
    return [
        f"**{_('Accuracy')} {figures.accuracy:.0f}%**\n{words.trend(figures)}".strip(),
        Picture(chart, f"{_('Accuracy in each game')}: {each}"),
    ]


def _phases(figures: Figures) -> list[Part]:
    lines = [
        bar(accuracy / 100, _(words.PHASE_NAMES[phase]))
        for phase, accuracy in figures.phases.items()
    ]
    return ["\n".join([*lines, words.weakness(figures)]).strip()]


def _themes(figures: Figures) -> list[Part]:
    cards = [
        Card(
            f"{_(THEME_NAMES[theme])}\n-# {words.misses(count)}",
            Button(_("Puzzles"), address("rated-puzzle", figures.game, theme)),
        )
        for theme, count in figures.themes
    ]
    return [Divider(), f"**{_('Missed most')}**", *cards] if cards else []
