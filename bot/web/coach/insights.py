"""What to work on, for the visitor's own profile: `Insights` in static/improving/types.js."""

from collections.abc import Collection

from bot.coach.improving import wording
from bot.coach.improving.figures import FEWEST_GAMES, Figures
from bot.coach.wording import THEME_NAMES
from bot.i18n import _
from bot.web.coach.drills import pile_view
from bot.web.common.calls import Call
from bot.web.common.positions import Json
from bot.wording.words import game_title


async def insights_view(call: Call, played: Collection[str]) -> Json:
    """It leaves out a game that they have neither `played` nor reviewed."""
    user_id, services = call.signed_in.account.id, call.services
    games = [it for it in await services.insights.of(user_id) if it.games or it.game in played]
    return {
        "pile": pile_view(call, await services.drills.pile(user_id)),
        "games": list(map(_figures_view, games)),
    }


def _figures_view(figures: Figures) -> Json:
    return {
        "game": figures.game,
        "title": game_title(figures.game),
        "basis": wording.basis(figures),
        "progress": [figures.games, FEWEST_GAMES],
        "accuracy": round(figures.accuracy) if figures.accuracies else None,
        "accuracies": list(map(round, figures.accuracies)),
        "trend": wording.trend(figures),
        "phases": [
            {
                "name": _(wording.PHASE_NAMES[phase]),
                "accuracy": round(accuracy),
                "isWeakest": phase is figures.weakest,
            }
            for phase, accuracy in figures.phases.items()
        ],
        "weakness": wording.weakness(figures),
        "themes": [
            {"theme": theme, "name": _(THEME_NAMES[theme]), "misses": wording.misses(count)}
            for theme, count in figures.themes
        ],
    }
