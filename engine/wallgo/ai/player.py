"""The Wall Go player: what each level may spend, and the coach's view of a position."""

from dataclasses import replace
from typing import cast

from engine.game import PASS, Move, Setup, State
from engine.search.budget import Budget, Verdict
from engine.search.ladder import attention_for, budget_for, is_careless
from engine.search.levels import Analysis, Choice, Line, SearchOptions
from engine.wallgo.ai import beginner
from engine.wallgo.ai.board import PASS_CODE, decode
from engine.wallgo.ai.search import compile_for, only_move, think
from engine.wallgo.ai.variety import budget_luck, variety_at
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


_PLAYOUTS_A_SECOND = {2: 160_000, 3: 95_000, 4: 70_000}
_PLACING_SHARE, _EARLY_SHARE = 0.5, 0.75
_EARLY_WALLS = 6
_ANALYSIS_SLACK = 2
"""An analysis may take this many times its nominal time on a slow or busy host."""


def choose(state: State, options: SearchOptions) -> Choice:
    position = cast(WallGoState, state)
    if position.must_pass():
        return Choice(PASS, nodes=0, depth=0)
    if is_careless(state, options):
        return beginner.choose(position, options.seed)
    if (forced := only_move(position)) is not None:
        return Choice(decode(forced), nodes=0, depth=0)
    budget, attention = budget_for(state, options), attention_for(state, options)
    if hurried := options.seconds is None:
        luck = budget_luck(position, options.level, attention.seed) if options.varied else 1
        budget = replace(budget, nodes=int(budget.nodes * _phase_share(position) * luck))
    verdict = think(
        position,
        budget,
        attention,
        allies=options.allies,
        departed=options.departed,
        hurried=hurried,
        variety=variety_at(position, options.level) * options.varied,
        keeper=options,
    )
    return Choice(decode(verdict.move), verdict.nodes, verdict.depth)


def analyse(state: State, seconds: float, played: Move | None) -> Analysis:
    """Half of the budget finds the best move. It and the played one then get a quarter each."""
    position, own = cast(WallGoState, state), (state.turn or 1) - 1
    half, quarter = _worth(position, seconds / 2), _worth(position, seconds / 4)
    best = decode(think(position, half).move)
    after_best = _judge(position.play(best), quarter)
    if played is None:
        return Analysis(best, after_best.chances, None, None)
    after_played = after_best if played == best else _judge(position.play(played), quarter)
    chance = after_played.chances[own]
    if (chance, after_played.lead(own)) > (after_best.chances[own], after_best.lead(own)):
        best, after_best = played, after_played
    loss = max(after_best.lead(own) - after_played.lead(own), 0.0)
    return Analysis(best, after_best.chances, chance, loss)


def best_moves(state: State, count: int, seconds: float) -> list[Line]:
    """Half of the budget finds the moves, and they share the rest equally."""
    position, own = cast(WallGoState, state), (state.turn or 1) - 1
    half = _worth(position, seconds / 2)
    found = think(position, half, solving=False)
    moves = [decode(code) for code in (found.move, *found.fallbacks)[:count]]
    each = half.share(1 / len(moves))
    lines = [Line((move,), _judge(position.play(move), each).chances) for move in moves]
    return sorted(lines, key=lambda line: -line.chances[own])


def warm_up(setup: Setup) -> None:
    compile_for(setup)


def _phase_share(state: WallGoState) -> float:
    """Games are decided in the middle, where a deeper search changes the most moves."""
    early = len(state.walls) < _EARLY_WALLS
    return _PLACING_SHARE if state.placing else _EARLY_SHARE if early else 1.0


def _worth(state: WallGoState, seconds: float) -> Budget:
    return Budget(int(seconds * _PLAYOUTS_A_SECOND[state.setup.players]), seconds * _ANALYSIS_SLACK)


def _judge(state: WallGoState, budget: Budget) -> Verdict:
    if state.outcome is None:
        return think(state, budget)
    winners = state.outcome.winners
    chances = tuple((seat in winners) / len(winners) for seat in state.setup.seats)
    return Verdict(PASS_CODE, 0, 0, state.scores(), chances)
