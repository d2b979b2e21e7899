"""The Korridor player. It searches on one thread, whatever `threads` asks for."""

from random import Random

from engine.ai.korridor import budget, easy, four, race, two
from engine.ai.korridor.board import encode_move
from engine.ai.korridor.options import legal_options, sensible_options
from engine.ai.levels import Analysis, Choice, Level, SearchOptions
from engine.game import Move, Setup
from engine.korridor.rules import KorridorState

BENCH_RECORDS: tuple[str, ...] = (
    "korridor 2: e2 e8 e3 e7 e4 e6",
    "korridor 2: e2 e8 e3 e7 e4 e6 e3h e6h c3h c6h d4v",
    "korridor 2: e2 e8 e3 e7 e4 e6 d3h c6h e6v a6h f3h e4v d4 h3h b3h d6",
    "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5",
    "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5 d6h e3h f4v c5v",
)
_SEARCHES = {2: two, 4: four}


def choose(state: KorridorState, options: SearchOptions) -> Choice:
    rng = Random(f"{options.seed} {state.ply}")
    moves = sensible_options(state, departed=state.turn in options.departed)
    if len(moves) == 1 or moves[0].left == 0:
        return Choice(moves[0].move, nodes=1, depth=1)
    if options.level is Level.EASY:
        friends = options.allies if state.turn in options.allies else {state.turn}
        rivals = [seat for seat in state.setup.seats if seat not in options.departed | friends]
        return Choice(easy.pick(state, moves, rivals, rng).move, nodes=len(moves), depth=1)
    rng.shuffle(moves)
    return _SEARCHES[state.setup.players].choose(state, moves, budget.for_move(state, options), options)


def analyse(state: KorridorState, seconds: float, played: Move | None) -> Analysis:
    moves, asked = legal_options(state), None
    if played is not None:
        state.play(played)  # Refuses an illegal move, with the reason.
        asked = next(move for move in moves if move.code == encode_move(played))
    allowed = budget.for_analysis(state, seconds)
    return _SEARCHES[state.setup.players].analyse(state, moves, allowed, asked)


def warm_up(setup: Setup) -> None:
    state = KorridorState.start(setup)
    choose(state, SearchOptions(Level.NORMAL))
    if setup.players == 2:
        race.solve(state)
