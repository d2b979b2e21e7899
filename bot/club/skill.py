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
    whole_mu: float | None = None
    whole_sigma: float | None = None
    """For someone who was forgotten in this season: with the results from before that as well."""

    @classmethod
    def of(cls, row: Mapping[Any, Any], rating: str = "rating") -> Self:
        return cls(row["mu"], row["sigma"], row[rating], row["whole_mu"], row["whole_sigma"])

    @property
    def whole(self) -> "Skill":
        """What opponents are rated against, so that nobody's rating depends on a `/forget`."""
        if self.whole_mu is None or self.whole_sigma is None:
            return self
        return Skill(self.whole_mu, self.whole_sigma, self.rating)

    @property
    def is_new(self) -> bool:
        """No result has gone into it since its player began, or began again."""
        return self[:2] == NEWCOMER[:2]

    def forgotten(self) -> "Skill":
        whole = self.whole
        if whole.is_new:
            return NEWCOMER
        return NEWCOMER._replace(whole_mu=whole.mu, whole_sigma=whole.sigma)

    def following(self, earlier: "Skill") -> "Skill":
        """What it would have been, had the player's match before left them with `earlier`."""
        own, whole = self if self.is_new else earlier, earlier.whole
        if self.whole_mu is None or whole.is_new:
            return Skill(own.mu, own.sigma, own.rating)
        return Skill(own.mu, own.sigma, own.rating, whole.mu, whole.sigma)


NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma, NEWCOMER_RATING)


def won(place: int, places: Sequence[int]) -> bool:
    return place == 1 and places.count(1) == 1


def rate(before: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    wholes = [skill.whole for skill in before]
    after = _rate(wholes, places)
    for index, old in enumerate(before):
        if old.whole_mu is not None:
            own = _rate([*wholes[:index], old, *wholes[index + 1 :]], places)[index]
            whole = after[index]
            # Or to be forgotten would be a way to be rid of one's losses.
            figure = min(own.rating, whole.rating)
            after[index] = Skill(own.mu, own.sigma, figure, whole.mu, whole.sigma)
    return after


def _rate(before: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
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
