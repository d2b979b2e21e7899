"""What a result between people does to their ratings, by openskill's Plackett-Luce model."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from openskill.models import PlackettLuce

_MODEL = PlackettLuce()
NEWCOMER_RATING = 1000
_POINTS_PER_MU = 40


class Skill(NamedTuple):
    mu: float
    sigma: float
    rating: int
    """The figure shown."""

    @classmethod
    def of(cls, row: Mapping[Any, Any]) -> Self:
        return cls(row["mu"], row["sigma"], row["rating"])


NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma, NEWCOMER_RATING)


def won(place: int, places: Sequence[int]) -> bool:
    return place == 1 and places.count(1) == 1


def rate(before: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in before]
    after = []
    for old, place, (new,) in zip(before, places, _MODEL.rate(teams, list(places)), strict=True):
        # A cautious estimate, mu less three sigma, so that one lucky win tops no leaderboard.
        figure = round(NEWCOMER_RATING + _POINTS_PER_MU * new.ordinal())
        # A change in the model's doubt can outweigh the result, which no player would believe.
        if won(place, places):
            figure = max(figure, old.rating)
        elif place == max(places) > 1:
            figure = min(figure, old.rating)
        after.append(Skill(new.mu, new.sigma, figure))
    return after
