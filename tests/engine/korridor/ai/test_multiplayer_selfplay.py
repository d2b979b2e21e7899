import numpy as np

from engine.korridor.ai.board import FIRST_STEP
from engine.korridor.ai.multiplayer import selfplay
from engine.korridor.ai.multiplayer.network import shipped_mind
from engine.korridor.ai.multiplayer.searcher import Searcher
from engine.search.budget import Budget
from tests.engine.games import after

SHUT_IN = (
    "korridor 4: e2 d2h f9 h5 g5v b5 f8 h4 f2 e3h g8 g4 f3 b4 f4v g3 h3 c4 g7 h4h h4 d4 g6 f3 g4 "
    "f5h f6 e3 g3 d3 d3v f3 g2 c3 c2v f2 e2 c2 e6 d2 d1 c1 d1v"
)


def test_a_departed_pawn_that_is_shut_in_places_a_fence(monkeypatch):
    state, budget = after(SHUT_IN), Budget(4)
    assert not state.pawn_targets() and not state.must_pass()
    monkeypatch.setattr(selfplay, "_START", state)
    searchers, random = [Searcher(shipped_mind(), budget)] * 4, np.random.default_rng(1)

    turns, _ = selfplay._play(searchers, budget, np.zeros(4), [1, 2, 4, 8], state.ply, random)

    assert turns[0].departed == 8 and turns[0].move < FIRST_STEP
