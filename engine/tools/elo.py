"""What a match result says about strength."""

import math
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)
_ELO_PER_DECADE = 400


def score_interval(points: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for the score, which keeps its width at 0% and at 100%."""
    score, pull = points / games, _Z**2 / games
    middle = (score + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * score * (1 - score) + pull**2 / 4) / (1 + pull)
    return (middle - margin if points else 0.0, middle + margin if points < games else 1.0)


def elo(score: float, players: int = 2) -> float:
    """The lead over each opponent that yields this share of the wins."""
    if not 0 < score < 1:
        return math.inf if score else -math.inf
    return _ELO_PER_DECADE * math.log10(score * (players - 1) / (1 - score))
