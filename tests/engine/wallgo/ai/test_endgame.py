from dataclasses import replace

import pytest

from engine.search.budget import NEVER, Budget
from engine.wallgo.ai.board import board_of, decode
from engine.wallgo.ai.endgame import solve
from engine.wallgo.ai.network import shipped_mind
from engine.wallgo.ai.search import think
from tests.engine.wallgo.ai.positions import SETUPS, small_position


def value_for(state, seat):
    own, rival = state.standings()[seat - 1], state.standings()[2 - seat]
    return own[0] - rival[0] + (own > rival) - (own < rival)


def brute_force():
    """Plain minimax over the rules' own moves: what a move is worth to the seat that plays it."""
    known = {}

    def worth(state, move):
        after = state.play(move)
        if after.outcome:
            return value_for(after, state.turn)
        key = after.position_key(), after.breakers
        if key not in known:
            known[key] = max(worth(after, reply) for reply in after.legal_moves())
        return -known[key]

    return worth


@pytest.mark.parametrize("setup", [setup for setup in SETUPS if setup.players == 2], ids=str)
def test_the_solver_agrees_with_brute_force(setup):
    mind = shipped_mind(2)
    for seed in range(8):
        state, worth = small_position(setup, seed), brute_force()
        solution = solve(mind, board_of(state), 10**7, NEVER)
        best = max(worth(state, move) for move in state.legal_moves())
        assert (solution.value, worth(state, decode(solution.move))) == (best, best), seed


def test_the_solver_counts_the_handicap_from_either_seat():
    """Each is as near to a tie as a handicap can bring it, so the tie-break decides some."""
    turns = set()
    for seed in range(12):
        even = small_position(SETUPS[0], seed)
        lead = solve(shipped_mind(2), board_of(even), 10**7, NEVER).value * (3 - 2 * even.turn)
        handicap = max(-lead - 1, 1)
        state, worth = replace(even, setup=replace(even.setup, handicap=handicap)), brute_force()
        verdict = think(state, Budget(10**7))
        best = max(worth(state, move) for move in state.legal_moves())
        assert worth(state, decode(verdict.move)) == best, seed
        assert verdict.chances[state.turn - 1] == (1 + (best > 0) - (best < 0)) / 2, seed
        searched = think(state, Budget(2000), solving=False)
        assert searched.chances == pytest.approx(verdict.chances, abs=0.35), seed
        turns.add(state.turn)
    assert turns == {1, 2}


def test_the_solver_claims_nothing_when_its_budget_runs_out():
    board = board_of(small_position(SETUPS[0], seed=0))
    assert solve(shipped_mind(2), board, 1, NEVER).value is None
