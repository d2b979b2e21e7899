"""The Korridor player. It searches on one thread, whatever `threads` asks for."""

from dataclasses import replace
from functools import cache
from random import Random
from typing import Protocol

from engine.game import Move, Setup
from engine.korridor.ai import beginner, four_players, race, two_players
from engine.korridor.ai.board import encode_move
from engine.korridor.ai.options import Option, legal_options, sensible_options
from engine.korridor.rules import KorridorState
from engine.search.budget import Budget
from engine.search.ladder import budget_for, is_careless
from engine.search.levels import Analysis, Choice, Level, Line, SearchOptions

BENCH_RECORDS: tuple[str, ...] = (
    "korridor 2: e2 e8 e3 e7 e4 e6",
    "korridor 2: e2 e8 e3 e7 e4 e6 e3h e6h c3h c6h d4v",
    "korridor 2: e2 e8 e3 e7 e4 e6 d3h c6h e6v a6h f3h e4v d4 h3h b3h d6",
    "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5",
    "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5 d6h e3h f4v c5v",
)

_NODES_A_SECOND = {2: 2_000_000, 4: 180_000}
_ANALYSIS_SLACK = 1.5
"""Room for a slower host to give the same answer."""
_OPENING_ROUNDS = 3
_OPENING_NODES = {2: 1_000_000, 4: 45_000}
"""No level spends more on a first move while no fence stands."""


class _Search(Protocol):
    def choose(
        self, state: KorridorState, options: list[Option], budget: Budget, asked: SearchOptions
    ) -> Choice: ...

    def analyse(
        self, state: KorridorState, options: list[Option], budget: Budget, played: Option | None
    ) -> Analysis: ...


def choose(state: KorridorState, options: SearchOptions) -> Choice:
    rng = Random(f"{options.seed} {state.ply}")
    moves = sensible_options(state, departed=state.turn in options.departed)
    if len(moves) == 1 or moves[0].left == 0:
        return Choice(moves[0].move, nodes=1, depth=1)
    friends = options.allies if state.turn in options.allies else {state.turn}
    rivals = [seat for seat in state.setup.seats if seat not in options.departed | friends]
    distances = state.scores()
    if is_careless(state, options, alarmed=any(distances[seat - 1] == 1 for seat in rivals)):
        return Choice(beginner.pick(state, moves, rivals, rng).move, nodes=len(moves), depth=1)
    rng.shuffle(moves)
    budget = budget_for(state, options)
    if options.seconds is None and _in_opening(state):
        budget = replace(budget, nodes=min(budget.nodes, _OPENING_NODES[state.setup.players]))
    return _compiled_search(state.setup).choose(state, moves, budget, options)


def analyse(state: KorridorState, seconds: float, played: Move | None) -> Analysis:
    moves, asked = legal_options(state), None
    if played is not None:
        state.play(played)  # Refuses an illegal move, with the reason.
        asked = next(move for move in moves if move.code == encode_move(played))
    allowed = _worth(state, seconds)
    return _compiled_search(state.setup).analyse(state, moves, allowed, asked)


def best_moves(state: KorridorState, count: int, seconds: float) -> list[Line]:
    """The best move, then the best of the others, and so on."""
    moves, lines = legal_options(state), list[Line]()
    while moves and len(lines) < count:
        budget = _worth(state, seconds / count)
        found = _compiled_search(state.setup).analyse(state, moves, budget, None)
        lines.append(Line((found.best,), found.chances))
        moves = [move for move in moves if move.code != encode_move(found.best)]
    return sorted(lines, key=lambda line: -line.chances[(state.turn or 1) - 1])


def warm_up(setup: Setup) -> None:
    _compiled_search(setup)


def _in_opening(state: KorridorState) -> bool:
    return not state.fences and state.ply < _OPENING_ROUNDS * state.setup.players


def _worth(state: KorridorState, seconds: float) -> Budget:
    return Budget(int(_NODES_A_SECOND[state.setup.players] * seconds), _ANALYSIS_SLACK * seconds)


@cache
def _compiled_search(setup: Setup) -> _Search:
    """Compiles before any clock starts, so that a first move is as good as any other."""
    state = KorridorState.start(setup)
    search: _Search = two_players if setup.players == 2 else four_players
    search.choose(state, legal_options(state), Budget(1), SearchOptions(Level.HARD))
    if setup.players == 2:
        race.solve(state)
    return search
