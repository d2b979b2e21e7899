"""The Wall Go player."""

import math
from typing import cast

from engine.ai.levels import Analysis, Choice, Level, SearchOptions
from engine.ai.wallgo import casual
from engine.game import Move, Setup, State
from engine.wallgo.rules import WallGoState

BENCH_RECORDS: tuple[str, ...] = ("wallgo show 2: d5 d3 e4 c3",)


def choose(state: State, options: SearchOptions) -> Choice:
    if options.level is Level.EASY:
        return casual.choose(state, options)
    moves = state.legal_moves()
    best = max(moves, key=lambda move: casual.lead_after(cast(WallGoState, state), move))
    return Choice(best, len(moves), 1)


def analyse(state: State, seconds: float, played: Move | None) -> Analysis:
    position = cast(WallGoState, state)
    best = choose(state, SearchOptions(Level.HARD, seconds)).move

    def chances(move: Move) -> tuple[float, ...]:
        odds = [math.exp(mask.bit_count() / 5) for mask in position.play(move).projected()]
        return tuple(own / sum(odds) for own in odds)

    if played is None:
        return Analysis(best, chances(best), None, None)
    loss = casual.lead_after(position, best) - casual.lead_after(position, played)
    return Analysis(best, chances(best), chances(played)[(state.turn or 1) - 1], loss)


def warm_up(setup: Setup) -> None:
    """Nothing to compile yet."""
