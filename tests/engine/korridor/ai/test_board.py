import pytest

from engine.game import PASS, Setup
from engine.korridor.ai import perft
from engine.korridor.ai.board import PASS_MOVE, decode_move, encode_move
from engine.korridor.ai.options import legal_options
from tests.engine.games import after, korridor_position, random_game


def positions(players, seed):
    return [state for state in random_game(Setup("korridor", players), seed).states() if state.turn]


def test_every_move_keeps_its_number():
    numbers = list(range(PASS_MOVE + 1))
    assert [encode_move(decode_move(number)) for number in numbers] == numbers


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_kernels_list_the_moves_of_the_rules(players, seed):
    for state in positions(players, seed):
        listed = sorted(str(option.move) for option in legal_options(state))
        assert listed == sorted(map(str, state.legal_moves()))


@pytest.mark.parametrize("players", [2, 4])
def test_the_kernels_measure_the_distances_of_the_rules(players):
    for state in positions(players, seed=0)[:40:4]:
        for option in legal_options(state):
            assert option.distances == state.play(option.move).scores()


@pytest.mark.parametrize(
    "record",
    [
        "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5 e4 d5 e6 f5",
        "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5 e4 d5 e6 f5 e5",
        "korridor 4: e2 b5 e8 h5 e3 c5 e7 g5 e4 d5 e6 f5 e5 e5h",
        "korridor 2: e2 e8 e3 e7 e4 e6 e5 e4h e6h",
    ],
)
def test_jumps_among_four_pawns_match_the_rules(record):
    state = after(record)
    assert {option.move for option in legal_options(state)} == set(state.legal_moves())
    assert perft.count(state, 2) == sum(
        len(state.play(move).legal_moves()) for move in state.legal_moves()
    )


def test_a_boxed_in_pawn_passes():
    state = korridor_position(
        """
        4  . .
        3  B .
        2  C|.
        1  A|.
           a b""",
        players=4,
        fences_left=0,
    )
    assert [option.move for option in legal_options(state)] == state.legal_moves() == [PASS]


def test_perft_gives_the_reference_counts():
    counts = [perft.count(after("korridor 2:"), depth) for depth in range(4)]
    assert counts == [1, 131, 16_677, 2_062_264]


def test_perft_stops_at_a_win():
    state = korridor_position(
        """
        9  . . .
        8  . A .
           a b c""",
        fences_left=0,
    )
    assert (perft.count(state, 1), perft.count(state, 2)) == (4, 3 * 3)
