"""A practice rating as the level that it equals. The figure alone would tell a player nothing,
and would look like a rating against people.
"""

from bot.i18n import _
from engine.search import ladder
from engine.search.levels import LEVELS, Level

_OFF_THE_SCALE = 100
"""Points, or about half a level."""


def nearest_level(game: str, rating: int) -> Level:
    return min(LEVELS, key=lambda level: abs(ladder.rating(game, level) - rating))


def as_level(game: str, rating: int) -> str:
    level = nearest_level(game, rating)
    lead, text = rating - ladder.rating(game, level), _("About level {number}")
    if level is LEVELS[0] and lead < -_OFF_THE_SCALE:
        text = _("Below level {number}")
    elif level is LEVELS[-1] and lead > _OFF_THE_SCALE:
        text = _("Above level {number}")
    return text.format(number=level.number)


def figure(rating: int) -> str:
    return _("practice rating {rating}").format(rating=rating)


def practice_rating(game: str, rating: int) -> str:
    return f"{as_level(game, rating)} · {figure(rating)}"


def practice_change(game: str, before: int, after: int) -> str:
    return f"{practice_rating(game, after)} ({after - before:+})"
