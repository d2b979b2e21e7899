"""Which puzzle comes next, and what a result does to the ratings. Nothing here is stored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Self

from bot.club import practice
from bot.club.skill import NEWCOMER_RATING, Skill
from engine.coach.puzzles.catalogue import OPEN_PUZZLES
from engine.coach.puzzles.ratings import ratings

SETTLED_AFTER = 10
"""Rated puzzles. Until then a solver gets easier ones, and moves no puzzle's rating."""
MOST_SHIFT = 400
_FIRST_AIM, _AIM = 0.9, 0.7
"""The share of their puzzles that a newcomer is meant to solve, and anyone later."""
_STILL_CLIMBING = 0.78
_FIRST_DOUBT = 260.0
_PUZZLES_DOUBT = 55.0
"""One result moves a puzzle by 17 points at most."""
_LEAST_RATING = 100
_VARIETY = 60
"""Puzzles within about so many points are as good as each other."""
_RUSH_STEPS = 30


@dataclass(frozen=True, slots=True)
class Solver:
    game: str
    mu: float
    sigma: float = _FIRST_DOUBT
    tried: int = 0
    solved: int = 0

    @classmethod
    def new(cls, game: str) -> Self:
        return cls(game, NEWCOMER_RATING)

    @property
    def rating(self) -> int:
        return round(self.mu)

    def after(self, puzzle_rating: int, solved: bool) -> "Solver":
        own = Skill(self.mu, self.sigma, self.rating)
        # One slip must not settle the rating of someone who still finds nearly all of them easy.
        is_unsure = self.tried < SETTLED_AFTER or self.solved >= _STILL_CLIMBING * self.tried
        new = practice.rate(own, [(puzzle_rating, solved)], unbeaten=is_unsure)
        mu = max(new.mu, _LEAST_RATING)
        return Solver(self.game, mu, new.sigma, self.tried + 1, self.solved + solved)


def shift_after(first_rating: int, shift: float, solver: Solver, solved: bool) -> float:
    """Whoever fails on purpose sinks their own rating, and then their failures say nothing."""
    own = Skill(first_rating + shift, _PUZZLES_DOUBT, first_rating)
    new = practice.rate(own, [(solver.rating, not solved)], unbeaten=False)
    return min(max(new.mu - first_rating, -MOST_SHIFT), MOST_SHIFT)


@cache
def by_rating(game: str) -> tuple[str, ...]:
    """The ids of the puzzles that can be rated or in a rush, easiest first."""
    tags = ratings(game).tags
    return tuple(sorted([*tags][OPEN_PUZZLES:], key=lambda name: tags[name].rating))


def next_rated(solver: Solver, offered: Mapping[str, float], rng: Random) -> str:
    """Of the nearest on each side of the aim, a mix that meets it even where puzzles are few."""
    aim = _AIM + (_FIRST_AIM - _AIM) * max(1 - solver.tried / SETTLED_AFTER, 0)
    chances = {
        name: 1 / (1 + 10 ** ((rating + _VARIETY * (rng.random() - 0.5) - solver.mu) / 400))
        for name, rating in offered.items()
    }
    easier = min(((c, name) for name, c in chances.items() if c >= aim), default=None)
    harder = max(((c, name) for name, c in chances.items() if c < aim), default=None)
    if easier and harder:
        return harder[1] if rng.uniform(harder[0], easier[0]) > aim else easier[1]
    return max(filter(None, (easier, harder)))[1]


def next_in_rush(game: str, number: int, left_out: Collection[str], rng: Random) -> str:
    """Each is from the next slice by first rating, so that all rushes are alike in difficulty."""
    ids = by_rating(game)
    step = len(ids) // _RUSH_STEPS
    first = min(number, _RUSH_STEPS - 1) * step
    fitting = [name for name in ids[first : first + step] if name not in left_out]
    return rng.choice(fitting or [name for name in ids if name not in left_out] or ids)
