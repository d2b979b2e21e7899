"""The engine and the pictures know no language but English, so the bot translates these."""

from collections.abc import Iterator

from engine.coach.games import explainer
from engine.coach.reasons import Common
from engine.errors import Refusal
from engine.registry import GAMES
from rendering.seats import SEAT_STYLES


def messages_of_the_lower_layers() -> Iterator[str]:
    yield from (reason.value for reason in Refusal)
    yield from (text for game in GAMES.values() for text in game.texts())
    yield from (kind.value for kind in Common)
    yield from (kind.value for game in GAMES for kind in explainer(game).KINDS)
    yield from (style.name for style in SEAT_STYLES)
