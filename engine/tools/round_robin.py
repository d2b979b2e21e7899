"""What a round robin says: every pair's score, the ratings fitted to them, and a new ladder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from engine.search.ladder import ladder, write_ladder
from engine.search.levels import LEVELS, Level
from engine.tools.contestants import Contestant
from engine.tools.elo import Tally, elo, fit_ratings, score_interval
from engine.tools.pairings import GameResult, Match

Results = Mapping[Match, Sequence[GameResult]]


def meetings(players: Sequence[Contestant], apart: int) -> list[tuple[Contestant, Contestant]]:
    """The pairs at most so many places apart, each with the later player first."""
    return [
        (later, earlier)
        for place, later in enumerate(players)
        for earlier in players[max(place - apart, 0) : place]
    ]


def level_of(player: Contestant) -> Level | None:
    """The level, if the player is one of ours on its own budget."""
    plain = player.name in LEVELS and player.is_ours and not player.seconds
    return Level(player.name) if plain else None


def ratings(players: Sequence[Contestant], results: Results) -> list[tuple[float, float]]:
    """Each rating, and its margin against the first player, who keeps the ladder's or has 0."""
    setup, first = next(iter(results)).setup, level_of(players[0])
    anchor = ladder(setup.game)[first].rating if first else 0
    tallies = [
        Tally(players.index(match.sides[0]), players.index(match.sides[1]), sum(won), len(won))
        for match, games in results.items()
        if (won := _points(games))
    ]
    fitted = fit_ratings(len(players), tallies, setup.players)
    return [(anchor + rating, margin) for rating, margin in fitted]


def report(players: Sequence[Contestant], results: Results) -> str:
    width = max(len("Against"), *(len(str(player)) for player in players)) + 2
    lines = [
        f"{next(iter(results)).setup}: a round robin",
        f"{'Player':<{width}}{'Against':<{width}}Games   Score  95% interval    Forfeits",
    ]
    for match, games in results.items():
        score, points = "", _points(games)
        if points:
            low, high = score_interval(sum(points), len(points))
            score = f"{fmean(points):>6.1%}  {low:.1%} to {high:.1%}"
        names = "".join(f"{side!s:<{width}}" for side in match.sides)
        lines.append(f"{names}{len(points):>5}  {score:<24}{len(games) - len(points):>8}")
    lines += ["", f"{'Player':<{width}}Rating  95% margin  Processor time a move"]
    for player, (rating, margin) in zip(players, ratings(players, results), strict=True):
        seconds = _processor_seconds(player, results)
        time = f"{seconds:.4f} s" if seconds and not player.command else ""
        lines.append(f"{player!s:<{width}}{rating:>6.0f}  {f'± {margin:.0f}':>10}  {time}".rstrip())
    return "\n".join([*lines, *orders_of_finish(results)])


def orders_of_finish(results: Results) -> list[str]:
    """For levels at a larger table: how much of the gap between their ratings shows there."""
    lines = []
    for match, games in results.items():
        (one, other), rungs = map(level_of, match.sides), ladder(match.setup.game)
        ahead = [game.ahead for game in games]
        if match.setup.players > 2 and ahead and one and other and one != other:
            shown = elo(fmean(ahead)) / (rungs[one].rating - rungs[other].rating)
            lines.append(
                f"Level {one.number} finishes ahead of a level {other.number} "
                f"{fmean(ahead):.1%} of the time, which shows {shown:z.0%} of their ratings' gap"
            )
    return lines


def rewrite_ladder(players: Sequence[Contestant], results: Results) -> None:
    """The players are consecutive levels. Those above them keep their distance from the last."""
    game = next(iter(results)).setup.game
    rungs, shift = dict(ladder(game)), 0.0
    fitted = dict(zip(map(level_of, players), ratings(players, results), strict=True))
    for level, rung in rungs.items():
        if level in fitted:
            shift = round(fitted[level][0]) - rung.rating
            rung = replace(rung, seconds=round(_processor_seconds(Contestant(level), results), 4))
        rungs[level] = replace(rung, rating=rung.rating + shift)
    for low, high in pairwise(LEVELS):
        if rungs[high].rating <= rungs[low].rating:
            raise ValueError(f"level {high.number} did not beat level {low.number}")
    write_ladder(game, rungs)


def _points(games: Sequence[GameResult]) -> list[float]:
    return [game.points for game in games if not game.fault]


def _processor_seconds(player: Contestant, results: Results) -> float:
    moves = [
        seconds
        for match, games in results.items()
        if player in match.sides
        for game in games
        for seconds in game.working[match.sides.index(player)]
    ]
    return fmean(moves) if moves else 0.0
