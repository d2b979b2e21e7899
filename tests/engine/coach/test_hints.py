from random import Random

import pytest

from engine.coach.hints import ReasonKind as Kind
from engine.coach.hints import explain
from engine.errors import IllegalMoveError
from engine.registry import make_setup
from tests.engine.games import after, korridor_position, random_game, wallgo_position

CORRIDOR = """
    3  A . . . . . .
    2  . . . . . . B
       - - - - - -
    1  . . . . . A .
       a b c d e f g"""
TRAP = """
    3  A . . . . . B
    2  . A . . . . .
    1  B|. . . . . .
       a b c d e f g"""
SEALED = """
    3  . . A B
       - -
    2  . .|. .
    1  A .|. .
       a b c d"""
RAID = """
    3  . . A B
       - -
    2  . .|A .
    1  B .|. .
       a b c d"""
THREAT = """
    3  . . . . . . B
    2  . . . . . A .
       - - - - -
    1  . . . . . . B
       a b c d e f g"""
STUCK = """
    2  . . .
       -
    1  A|. B
       a b c"""
LAST_GAP = """
    9  . . . .
           - -
    8  . . . .
    7  A .|. .
    6  . .|. .
       a b c d"""
FACING = """
    6  . . .
    5  . B .
    4  . A .
       d e f"""
APART = """
    6  . B .
    5  . . .
    4  . A .
       d e f"""
DEFENCE = "c5 e5 c4 c3 c5d4w f2e2n b2b4e c4d5w b4b5n e2c2n d4d2n c2b3e c3e3w"
SQUEEZE = (
    "d4 c5 e4 f4 d4e3n b6b4e f6e5e e4d3e e3f3s d3c2w f3e2e c2d2e e2f1n f2g3s f1d1n d2c1e b2b3n"
)


@pytest.mark.parametrize(
    ("state", "move", "sentence"),
    [
        (after("wallgo free 2:"), "a1", "From a1 a pawn can walk to 5 of the board's squares"),
        (after("wallgo free 2: a1 a2"), "b2", "A pawn on b2 is the first to reach 36 more"),
        (after(f"wallgo: {DEFENCE}"), "b3c2e", "It guards against a move with which 1 would have"),
        (after(f"wallgo: {SQUEEZE}"), "c1c3w", "It takes 4 of the squares that 1's pawns could"),
        (after("wallgo: c5 e5 c4 c3"), "c5d4w", "It is a quiet move: projected territory is"),
        (wallgo_position(CORRIDOR), "f1f1e", "It seals 6 squares as your territory."),
        (wallgo_position(THREAT), "f2f1w", "It stops 2 from sealing 5 squares"),
        (wallgo_position(STUCK), "pass", "It is the only legal move."),
        (wallgo_position(STUCK, breaker=True), "pass", "You have no ordinary move"),
        (
            korridor_position(LAST_GAP),
            "b7h",
            "It guards your path against a fence that would have added 7",
        ),
        (wallgo_position(TRAP), "a3a2s", "It shuts 2's pawn on a1 into a single square."),
        (wallgo_position(SEALED), "a1a1n", "It waits inside your own territory"),
        (wallgo_position(RAID, breaker=True), "c2a2sxb2e", "It breaks into 2's territory"),
        (after("korridor 2:"), "e2", "It follows your shortest path, and leaves 7 steps to go."),
        (after("korridor 2:"), "d1", "It leaves your distance to the goal at 8, against 8 for 2."),
        (after("korridor 2: e2 e8"), "e2h", "It adds one step to 2's path."),
        (after("korridor 2: d5h e8 f5h e7"), "b5h", "It adds one step to 2's path."),
        (korridor_position(FACING), "e6", "It jumps past 2 and brings you two steps nearer"),
        (korridor_position(APART), "d4", "It gives 2 no jump over you"),
        (korridor_position("7  A\n   a"), "a8", "It leaves you one step from your goal."),
        (korridor_position("8  A\n   a"), "a9", "It wins the game."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_sentence(state, move, sentence):
    why = explain(state, state.parse_move(move))
    assert why.kind.value.format(**why.details).startswith(sentence)


def test_an_illegal_move_has_no_reason():
    state = after("korridor 2:")
    with pytest.raises(IllegalMoveError):
        explain(state, state.parse_move("e5"))


@pytest.mark.parametrize(
    "setup",
    [make_setup("wallgo"), make_setup("wallgo", 3, "free"), make_setup("korridor", 4)],
    ids=str,
)
def test_the_numbers_in_a_sentence_are_those_on_the_board(setup):
    rng, kinds = Random(0), set()
    for state in list(random_game(setup, 0).states())[:-1][:40]:
        move = rng.choice(state.legal_moves())
        why, played = explain(state, move), state.play(move)
        kinds.add(why.kind)
        assert "{" not in why.kind.value.format(**why.details)
        count, seat = why.details.get("count"), why.details.get("seat", state.turn)
        assert (seat != state.turn) == ("seat" in why.details)
        assert count is None or count > 1 or why.kind is Kind.HAS_ROOM
        change = played.scores()[seat - 1] - state.scores()[seat - 1]
        if why.kind in (Kind.DELAYS, Kind.DELAYS_BY_ONE, Kind.WAITS):
            assert change == (count or why.kind is Kind.DELAYS_BY_ONE)
        if why.kind in (Kind.GAINS, Kind.DENIES):
            old, new = (s.projected()[seat - 1].bit_count() for s in (state, played))
            assert new - old == (count if why.kind is Kind.GAINS else -count)
        if why.kind is Kind.ADVANCES:
            assert (change, played.scores()[seat - 1]) == (-1, count)
    assert len(kinds) >= 3
