"""Making a puzzle harder by small changes, since the AI solves nearly all that games lead to."""

from contextlib import suppress
from dataclasses import replace
from random import Random

from engine.coach.games import Prover, UndecidedError
from engine.coach.puzzles.answers import Attempt
from engine.coach.puzzles.proof import only_win
from engine.game import Move
from engine.grid import Side, squares_of
from engine.search.budget import Budget
from engine.search.levels import TIME_CAP_SECONDS
from engine.wallgo.ai.board import decode
from engine.wallgo.ai.search import think
from engine.wallgo.coach.prover import contested
from engine.wallgo.moves import wall_at
from engine.wallgo.rules import WallGoState

_PLAYOUTS = (60, 240, 900, 3700)
_PAWN_CHANGES = 0.35
_SLACK = 0.03
"""A change that makes it this much easier is still kept, to get across a plateau."""
_PROGRESS = 0.25
_PROOF_SHARE = 10


def harder(
    prover: Prover, state: WallGoState, solution: Move, rng: Random, nodes: int, patience: int
) -> WallGoState:
    """The hardest proved position on the way. It gives up after `patience` changes in vain."""
    assert state.turn
    solver, hardness, tries = state.turn, _hardness(state, solution), 0
    best, record = state, hardness
    while (tries := tries + 1) <= patience * (1 + int(record)) and record < len(_PLAYOUTS):
        changed = _changed(state, rng)
        if not (changed and changed.turn and prover.suits(changed)):
            continue
        with suppress(UndecidedError):
            prover.allow(nodes)
            win = prover.lone_win(changed, None)
            # If waiting wins too, the AI would only seem to be wrong.
            if not win or prover.wins(replace(changed, turn=3 - solver), solver, None):
                continue
            if (new := _hardness(changed, win)) < hardness - _SLACK:
                continue
            if new > record + _PROGRESS or new == len(_PLAYOUTS):
                prover.allow(nodes * _PROOF_SHARE)
                if only_win(Attempt(prover, changed, solver, None)) != win:
                    continue
                best, record, tries = changed, new, 0
            state, hardness = changed, new
    return best


def _hardness(state: WallGoState, solution: Move) -> float:
    """How many ever longer searches miss it, and then the doubt of the first that finds it."""
    for missed, playouts in enumerate(_PLAYOUTS):
        verdict = think(state, Budget(playouts, TIME_CAP_SECONDS))
        if decode(verdict.move) == solution:
            return missed + (1 - verdict.chances[(state.turn or 1) - 1]) * (1 - _SLACK)
    return len(_PLAYOUTS)


def _changed(state: WallGoState, rng: Random) -> WallGoState | None:
    """In the fight, a pawn stands elsewhere, or one or two walls come or go."""
    fight = contested(state)
    squares = list(squares_of(fight))
    if rng.random() < _PAWN_CHANGES:
        pawn = rng.choice([*squares_of(fight & state.occupied)])
        free = rng.choice([*squares_of(fight & ~state.occupied)])
        pawns = (own ^ (1 << pawn | 1 << free) if own >> pawn & 1 else own for own in state.pawns)
        return replace(state, pawns=tuple(pawns), last_move=None)
    walls, barriers = dict(state.walls), state.barriers
    for _ in range(rng.choice((1, 2))):
        if (wall := wall_at(rng.choice(squares), rng.choice(list(Side)))) is None:
            return None
        barriers = wall.toggled_in(barriers)
        if walls.pop(wall, None) is None:
            walls[wall] = min(state.setup.seats, key=[*walls.values()].count)
    return replace(state, barriers=barriers, walls=tuple(walls.items()), last_move=None).judged()
