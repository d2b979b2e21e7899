"""What a player's latest reviewed games say of them, where they say more than chance would.

The moves of one game go well or badly together, so games are what is counted and compared.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, variance
from typing import NamedTuple

from engine.coach.games import explainer
from engine.coach.reasons import Common, Phase, Theme
from engine.coach.themes import theme_of

LATEST_GAMES = 40
FEWEST_MOVES = 5
"""A shorter game is little but its opening."""
FEWEST_GAMES = 5
"""Their mean wavers less than half as much as one game does, and their spread can be told."""
# In standard errors. With the fewest games, chance alone goes past each less than one time in 20.
_CLEAR_TREND = 2.5
_CLEAR_WEAKNESS = 3.5
"""Higher, since the worst of three phases is picked."""
_LEAST_POINTS = 2.0
"""A smaller difference is no reason to do anything, however sure it is."""
_FEWEST_MISSES, _FEWEST_GAMES_WITH_A_MISS = 3, 2
_THEMES_NAMED = 3


class Tally(NamedTuple):
    moves: int
    points: float
    """The sum of their accuracies."""


@dataclass(frozen=True, slots=True)
class Played:
    """One player's part in one reviewed game."""

    match_id: int
    ended_at: float
    phases: Mapping[Phase, Tally]
    missed: tuple[str, ...] = ()
    """For each mistake, the name of the kind of reason for the better move."""

    @property
    def accuracy(self) -> float:
        return _accuracy(self.phases.values())


@dataclass(frozen=True, slots=True)
class Figures:
    """With too few games, it holds only their number."""

    game: str
    games: int
    accuracies: Sequence[float] = ()
    """Of each game, oldest first."""
    trend: float | None = None
    """The later half less the earlier half: 0 if that may be chance, None with too few games."""
    phases: Mapping[Phase, float] = field(default_factory=dict)
    weakest: Phase | None = None
    themes: Sequence[tuple[Theme, int]] = ()
    """Those missed most, with how often."""

    @property
    def accuracy(self) -> float:
        return fmean(self.accuracies)


def figures_of(game: str, played: Sequence[Played]) -> Figures:
    if len(played) < FEWEST_GAMES:
        return Figures(game, len(played))
    accuracies = [it.accuracy for it in played]
    phases = {
        phase: _accuracy(tallies)
        for phase in Phase
        if len(tallies := [it.phases[phase] for it in played if it.phases[phase].moves])
        >= FEWEST_GAMES
    }
    worst = min(phases, key=phases.__getitem__, default=None)
    weakest = worst if worst and phases.keys() - {worst} and _is_weak(worst, played) else None
    return Figures(
        game, len(played), accuracies, _trend(accuracies), phases, weakest, _themes(game, played)
    )


def _accuracy(tallies: Iterable[Tally]) -> float:
    moves, points = map(sum, zip(*tallies, strict=True))
    return float(points / moves)


def _trend(accuracies: Sequence[float]) -> float | None:
    if (half := len(accuracies) // 2) < FEWEST_GAMES:
        return None
    earlier, later = accuracies[:-half], accuracies[-half:]
    change = fmean(later) - fmean(earlier)
    error = math.hypot(_error(earlier), _error(later))
    return change if abs(change) >= max(_CLEAR_TREND * error, _LEAST_POINTS) else 0.0


def _is_weak(phase: Phase, played: Sequence[Played]) -> bool:
    """Beside the rest of the same games, so that the opponent and the day make no difference."""
    gaps = []
    for game in played:
        rest = [tally for other, tally in game.phases.items() if other != phase and tally.moves]
        if rest and game.phases[phase].moves:
            gaps.append(_accuracy(rest) - _accuracy([game.phases[phase]]))
    if len(gaps) < FEWEST_GAMES:
        return False
    return fmean(gaps) >= max(_CLEAR_WEAKNESS * _error(gaps), _LEAST_POINTS)


def _error(sample: Sequence[float]) -> float:
    """The standard error of its mean."""
    return math.sqrt(variance(sample) / len(sample))


def _themes(game: str, played: Sequence[Played]) -> list[tuple[Theme, int]]:
    """One game can repeat an oversight move after move, so a theme must come up in several."""
    themes = {kind.name: theme_of(game, kind) for kind in (*Common, *explainer(game).KINDS)}
    by_game = [[theme for name in it.missed if (theme := themes.get(name))] for it in played]
    misses = Counter(theme for each in by_game for theme in each)
    games = Counter(theme for each in by_game for theme in set(each))
    return [
        (theme, count)
        for theme, count in misses.most_common()
        if count >= _FEWEST_MISSES and games[theme] >= _FEWEST_GAMES_WITH_A_MISS
    ][:_THEMES_NAMED]
