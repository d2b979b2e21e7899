"""The Wall Go player: what each level may spend, and the coach's view of a position."""

from random import Random
from typing import cast

from engine.game import PASS, Move, Setup, State
from engine.search.ladder import rung_for
from engine.search.levels import TIME_CAP_SECONDS, Analysis, Choice, Line, SearchOptions
from engine.wallgo.ai import easy
from engine.wallgo.ai.board import PASS_CODE, decode
from engine.wallgo.ai.effort import UNLIMITED, Effort, Verdict
from engine.wallgo.ai.search import compile_for, think
from engine.wallgo.rules import WallGoState

_DUEL_OPENING = "wallgo show 2: c5 c3 d5 f4 f6e5w d5e6n f4f6w e6c6e e5d6e b6b5e d6c7s c6b6n f6f4s"
_DUEL_MIDDLE = (
    f"{_DUEL_OPENING} b5b3s c5b4s c3c4w b2c3e b3a2s c3c2w a2a4e b4a5s c4e4w f4f5w e4f4w c2e2e "
    "f2e3s c7d6n e3d2e e2d1n d2d4n d1c2n"
)
BENCH_RECORDS: tuple[str, ...] = (
    "wallgo show 2:",
    "wallgo show 2: d5 d3 e4 c3",
    _DUEL_OPENING,
    _DUEL_MIDDLE,
    f"{_DUEL_MIDDLE} d4d3s d6c5n f4g5w a5a6e b6a5n c5c4s g5f4n c2c1n d3d3n f5g6n",
    "wallgo free 2 breaker: c3 e5 c5 e3 b4 f4 d2 d6 c3d4e e5d5s",
    "wallgo free 3 breaker: c3 e5 c5 e3 b4 f4",
    "wallgo show 4 breaker: f6 b6 c2 f2 e3 b4 d6 e6 f6f4s b6b5s b4a5e f2d2w f4e4w b5c4s a5b4e",
)


_PLAYOUTS_A_SECOND = 160_000
_PLAYOUT_COST = {2: 1.0, 3: 1.7, 4: 2.4}
_PATIENCE = 0.1
_OPENING_WHIM = 0.3
_PLACING_SHARE, _EARLY_SHARE = 0.5, 0.75
_EARLY_WALLS = 6
_ANALYSIS_PARTS = 4
_ANALYSIS_SLACK = 2
"""An analysis may take this many times its nominal time on a slow or busy host."""


def choose(state: State, options: SearchOptions) -> Choice:
    position = cast(WallGoState, state)
    if position.must_pass():
        return Choice(PASS, nodes=0, depth=0)
    if (
        Random(f"careless {options.seed} {state.ply}").random()
        < rung_for("wallgo", options).careless
    ):
        return easy.choose(position, options.seed)
    if len(moves := position.legal_moves()) == 1:
        return Choice(moves[0], nodes=0, depth=0)
    verdict = think(position, _effort(position, options), options.allies, options.departed)
    return Choice(decode(verdict.move), verdict.nodes, verdict.depth)


def analyse(state: State, seconds: float, played: Move | None) -> Analysis:
    """Half of the budget finds the best move. It and the played one then get a quarter each."""
    position, own = cast(WallGoState, state), (state.turn or 1) - 1

    def effort(parts: int) -> Effort:
        share = seconds * parts / _ANALYSIS_PARTS
        return Effort(
            share * _PLAYOUTS_A_SECOND / _PLAYOUT_COST[state.setup.players], share * _ANALYSIS_SLACK
        )

    def lead(verdict: Verdict) -> float:
        return verdict.scores[own] - max(verdict.scores[:own] + verdict.scores[own + 1 :])

    best = decode(think(position, effort(2)).move)
    after_best = _judge(position.play(best), effort(1))
    if played is None:
        return Analysis(best, after_best.chances, None, None)
    after_played = after_best if played == best else _judge(position.play(played), effort(1))
    chance = after_played.chances[own]
    if (chance, lead(after_played)) > (after_best.chances[own], lead(after_best)):
        best, after_best = played, after_played
    loss = max(lead(after_best) - lead(after_played), 0.0)
    return Analysis(best, after_best.chances, chance, loss)


def best_moves(state: State, count: int, seconds: float) -> list[Line]:
    """Half of the budget finds the moves, and they share the rest equally."""
    position, own = cast(WallGoState, state), (state.turn or 1) - 1

    def effort(share: float) -> Effort:
        playouts = share * _PLAYOUTS_A_SECOND / _PLAYOUT_COST[state.setup.players]
        return Effort(playouts, share * _ANALYSIS_SLACK)

    found = think(position, effort(seconds / 2), solving=False)
    moves = [decode(code) for code in found.ranking[:count]]
    lines = [
        Line((move,), _judge(position.play(move), effort(seconds / 2 / len(moves))).chances)
        for move in moves
    ]
    return sorted(lines, key=lambda line: -line.chances[own])


def warm_up(setup: Setup) -> None:
    compile_for(setup)


def _effort(state: WallGoState, options: SearchOptions) -> Effort:
    style = rung_for("wallgo", options)
    seed = Random(f"{options.seed} {state.ply}").getrandbits(62)
    whim = max(style.whim, _OPENING_WHIM if state.placing else 0.0)
    if options.seconds is not None:
        return Effort(UNLIMITED, options.seconds, whim, seed, style.overlooked)
    # Games are decided in the middle, where a deeper search changes the most moves.
    early = len(state.walls) < _EARLY_WALLS
    share = _PLACING_SHARE if state.placing else _EARLY_SHARE if early else 1.0
    nodes = style.nodes * share / _PLAYOUT_COST[state.setup.players]
    return Effort(nodes, TIME_CAP_SECONDS, whim, seed, style.overlooked, patience=nodes * _PATIENCE)


def _judge(state: WallGoState, effort: Effort) -> Verdict:
    if state.outcome is None:
        return think(state, effort)
    winners = state.outcome.winners
    chances = tuple((seat in winners) / len(winners) for seat in state.setup.seats)
    return Verdict(PASS_CODE, 0, 0, state.scores(), chances)
