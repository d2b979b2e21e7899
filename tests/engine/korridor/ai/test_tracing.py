"""The floods in vector lanes, against one pawn at a time by the plain rules."""

import pytest

from engine.game import Setup
from engine.korridor.ai.board import encode_board
from engine.korridor.ai.features import COUNTS, THREATS
from engine.korridor.ai.multiplayer.batches import new_sight
from engine.korridor.ai.multiplayer.delays import DELAYS
from engine.korridor.ai.multiplayer.features import WORST, see
from engine.korridor.ai.options import legal_options
from engine.korridor.ai.tracing import CUTS_PATH, CUTS_SURELY
from engine.search.native import kernel
from tests.engine.games import random_game


@kernel
def weigh(boards, sight):
    see(boards[0], sight)


@pytest.mark.parametrize("seed", range(4))
def test_each_fences_delay_is_what_the_rules_make_it(seed):
    sight = new_sight()  # One for all positions, so that what it remembers is checked too.
    for state in random_game(Setup("korridor", 4), seed).states():
        if not (state.turn and state.fences_left[state.turn - 1]):
            continue
        weigh(encode_board(state), sight)
        before = state.scores()
        fences = [option for option in legal_options(state) if option.is_fence]
        assert tuple(sight["distances"]) == before
        assert int.from_bytes(sight["legal"].tobytes(), "little") == sum(
            1 << f.code for f in fences
        )
        for seat, entry in enumerate(sight["entries"]):
            cuts, sure = (
                int.from_bytes(sight["masks"][kind, 2 * seat :][:2].tobytes(), "little")
                for kind in (CUTS_PATH, CUTS_SURELY)
            )
            for fence in fences:
                delay, cut = fence.distances[seat] - before[seat], cuts >> fence.code & 1
                assert sure >> fence.code & 1 <= (delay > 0) <= cut
                assert sight["delays"][entry, fence.code] == min(cut + delay, DELAYS - 1)
            if sum(state.fences_left) > state.fences_left[seat]:
                rows = sight["features"][seat, : sight["counts"][seat]] - WORST
                (row,) = rows[(rows >= 0) & (rows < THREATS * DELAYS * COUNTS)]
                worst = max(fence.distances[seat] - before[seat] for fence in fences)
                assert row // COUNTS % DELAYS == min(worst, DELAYS - 2)
