from random import Random

import pytest

from engine.errors import IllegalMoveError, Refusal, RefusalError
from engine.game import Outcome, Setup
from engine.grid import Side, squares_of
from engine.registry import all_setups, start
from engine.tools.perft import count
from engine.wallgo.endings import WallGoEnding
from engine.wallgo.moves import GRID, Turn
from engine.wallgo.refusals import WallGoRefusal
from tests.engine.games import after, legal, play, random_game, wallgo_position
from tests.engine.wallgo import naive

SETUPS = [setup for setup in all_setups() if setup.game == "wallgo"]

CORNER = """
    3  . . . .
       -
    2  A|. . B
    1  . . A .
       a b c d"""

BOXED_IN = """
    2  . . .
       -
    1  A|. B
       a b c"""


def names(squares):
    return {GRID.name(square) for square in squares}


def destinations(state, pawn):
    return names(state.destinations(GRID.parse(pawn)))


def test_reference_counts():
    state = after("wallgo show 2: d5 d3 e4 c3")
    assert (count(state, 1), count(state, 2)) == (153, 23_366)


@pytest.mark.parametrize(
    ("rules", "players", "order", "each"),
    [
        ("show", 2, "1221", 4),
        ("show", 3, "123321", 2),
        ("show", 4, "12344321", 2),
        ("free", 2, "12121212", 4),
        ("free", 3, "123123", 2),
        ("free", 4, "12341234", 2),
    ],
)
def test_placing_order(rules, players, order, each):
    state, seats = start(Setup("wallgo", players, rules)), ""
    while state.placing:
        assert state.scores() == (0,) * players
        seats += str(state.turn)
        state = state.play(state.legal_moves()[0])
    assert (seats, state.turn) == (order, 1)
    assert [own.bit_count() for own in state.pawns] == [each] * players


def test_the_show_starts_with_two_pawns_each():
    pawns = after("wallgo show 2:").pawns
    assert [names(squares_of(own)) for own in pawns] == [{"b2", "f6"}, {"b6", "f2"}]


def test_a_walk_turns_corners_but_passes_no_wall_and_no_pawn():
    state = wallgo_position("""
        3  . . . .
             -
        2  . A B .
        1  . . . .
           a b c d""")
    assert destinations(state, "b2") == {"a1", "a2", "a3", "b1", "b2", "c1"}


@pytest.mark.parametrize(("rules", "moves"), [("show", {"pass"}), ("free", {"a1a1e"})])
def test_staying_needs_room_to_step_out_only_in_the_show(rules, moves):
    diagram = """
        2  . . .
           -
        1  A B .
           a b c"""
    assert legal(wallgo_position(diagram, rules)) == moves


def test_a_sealed_in_player_must_build_even_at_a_cost():
    state = wallgo_position("""
        2  . . . .
           - -
        1  A .|B C
           a b c d""")
    assert legal(state) == {"a1a1e", "a1b1w"}
    assert (state.scores()[0], play(state, "a1a1e").scores()[0]) == (2, 1)


def test_a_player_with_no_turn_passes_or_breaks():
    assert wallgo_position(BOXED_IN).must_pass()
    state = wallgo_position(BOXED_IN, breaker=True)
    assert not state.must_pass()
    assert {"pass", "a1b1nxa1e", "a1a1exa1e", "a1a3exa1n"} <= legal(state)
    assert play(state, "pass").breakers == (True, True)


def test_a_break_removes_the_wall_and_uses_up_the_breaker():
    state = play(wallgo_position(CORNER, breaker=True), "a2b2nxb2w")
    assert {str(wall) for wall, _ in state.walls} == {"a2n", "b2n"}
    assert state.breakers == (False, True)


def test_the_new_wall_may_stand_where_the_broken_one_stood_and_takes_its_builders_colour():
    before = wallgo_position(CORNER, turn=2, breaker=True)
    state = play(before, "d2b2s a2a1e b2a2exa2e")
    assert [seat for wall, seat in state.walls if str(wall) == "a2e"] == [2]


def test_under_the_free_rules_any_pawn_moves_after_the_break():
    assert "c1d1nxa2n" in legal(wallgo_position(CORNER, "free", breaker=True))
    assert "c1d1nxa2n" not in legal(wallgo_position(CORNER, "show", breaker=True))


@pytest.mark.parametrize(
    ("state", "moves", "reason"),
    [
        (after("wallgo show 2:"), "b2", Refusal.OCCUPIED),
        (after("wallgo show 2:"), "h1", Refusal.OFF_BOARD),
        (after("wallgo show 2:"), "b2b3n", WallGoRefusal.STILL_PLACING),
        (after("wallgo show 2:"), "pass", WallGoRefusal.STILL_PLACING),
        (after("wallgo show 2:"), "castle", WallGoRefusal.NOT_A_WALLGO_MOVE),
        (wallgo_position(CORNER), "d4", WallGoRefusal.ALL_PLACED),
        (wallgo_position(CORNER), "pass", Refusal.CANNOT_PASS),
        (wallgo_position(CORNER), "d2d3n", WallGoRefusal.NOT_YOUR_PAWN),
        (wallgo_position(CORNER), "c1d2n", Refusal.OCCUPIED),
        (wallgo_position(CORNER), "c1c4n", WallGoRefusal.OUT_OF_REACH),
        (wallgo_position(CORNER), "a2b2n", WallGoRefusal.OUT_OF_REACH),
        (wallgo_position(CORNER), "c1d1s", WallGoRefusal.WALL_ON_RIM),
        (wallgo_position(CORNER), "c1b2w", WallGoRefusal.WALL_EXISTS),
        (wallgo_position(CORNER), "a2b2nxa2e", WallGoRefusal.BREAKER_OFF),
        (wallgo_position(BOXED_IN), "a1n", WallGoRefusal.CANNOT_STAY),
        (wallgo_position(BOXED_IN, "free"), "a1n", WallGoRefusal.WALL_EXISTS),
        (wallgo_position(CORNER, breaker=True), "a2a1nxa1n", WallGoRefusal.NOTHING_TO_BREAK),
        (wallgo_position(CORNER, breaker=True), "a2a1nxa2w", WallGoRefusal.NOTHING_TO_BREAK),
        (wallgo_position(CORNER, breaker=True), "a2a1exa2e", WallGoRefusal.BREAK_NOT_CROSSED),
        (
            wallgo_position(CORNER, breaker=True),
            "a2b2nxa2e d2n b2b3nxb2n",
            WallGoRefusal.BREAKER_USED,
        ),
        (wallgo_position(CORNER, "free", 2, True), "d2c2nxa2e", WallGoRefusal.BREAK_NOT_TOUCHING),
    ],
)
def test_refusals_name_their_reason(state, moves, reason):
    *earlier, last = moves.split()
    state = play(state, " ".join(earlier))
    with pytest.raises(RefusalError) as refused:
        play(state, last)
    assert refused.value.reason is reason


def test_the_game_ends_when_the_players_are_apart_and_unused_breakers_do_not_delay_it():
    diagram = """
        2  . . .
           - -
        1  A . B
           a b c"""
    state = play(wallgo_position(diagram, breaker=True), "a1b1e")
    assert state.scores() == (2, 47)
    assert state.outcome == Outcome(frozenset({2}), WallGoEnding.MOST_TERRITORY)
    with pytest.raises(IllegalMoveError) as refused:
        play(state, "c1n")
    assert refused.value.reason is Refusal.GAME_OVER


@pytest.mark.parametrize(("rules", "over"), [("show", True), ("free", False)])
def test_a_full_mixed_region_keeps_only_a_free_game_going(rules, over):
    diagram = """
        2  . . . . .
           - - - - -
        1  A B|A . .|
           a b c d e"""
    state = play(wallgo_position(diagram, rules), "c1d1e")
    assert state.scores() == (2, 0)
    assert bool(state.outcome) == over


@pytest.mark.parametrize(
    ("second_rank", "scores", "outcome"),
    [
        ("A .|B|. . . .", (4, 4), Outcome(frozenset({2}), WallGoEnding.LARGEST_TERRITORY)),
        ("A . .|B .|. .", (5, 5), Outcome(frozenset({1, 2}), WallGoEnding.TIED_TERRITORY)),
        ("A|A .|B|. . .", (5, 4), Outcome(frozenset({1}), WallGoEnding.MOST_TERRITORY)),
    ],
)
def test_the_total_decides_and_then_the_largest_territory(second_rank, scores, outcome):
    diagram = f"""
           - - - - - - -
        2  {second_rank}
           - - - - - - -
        1  A . . . B|. .
           a b c d e f g"""
    state = play(wallgo_position(diagram), "a1b1e")
    assert (state.scores(), state.outcome) == (scores, outcome)


def test_projected_territory_leaves_out_squares_that_are_equally_near():
    state = wallgo_position("""
           - - - - - - -
        1  A . . . B|. A
           a b c d e f g""")
    own, other = (names(squares_of(mask)) for mask in state.projected())
    assert (own, other) == ({"a1", "b1", "f1", "g1"}, {"d1", "e1"})
    assert state.scores() == (2, 0)


def playing_positions(setup, seeds):
    for seed in seeds:
        yield from (s for s in random_game(setup, seed).states() if s.turn and not s.placing)


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_the_moves_are_those_found_by_walking_every_path(setup):
    positions = list(playing_positions(setup, range(2)))
    for state in positions:
        assert legal(state) == naive.turns(state)
    assert any(state.breakable_walls() for state in positions) == bool(setup.switches)


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_a_turn_is_accepted_exactly_when_it_is_listed(setup):
    rng = Random(1)
    for state in playing_positions(setup, [0]):
        listed = set(state.legal_moves())
        for _ in range(20):
            pawn = rng.choice(list(squares_of(state.own_pawns)))
            end = (pawn + rng.randint(-2, 2) + GRID.size * rng.randint(-1, 1)) % 49
            broken = rng.choice(state.walls)[0] if state.walls and rng.random() < 0.5 else None
            turn = Turn(pawn, end, rng.choice(list(Side)), broken)
            try:
                state.play(turn)
            except IllegalMoveError:
                assert turn not in listed
            else:
                assert turn in listed


@pytest.mark.parametrize("setup", SETUPS, ids=str)
def test_walls_and_territories_add_up(setup):
    for state in playing_positions(setup, [0]):
        assert len(state.walls) == sum(closed.bit_count() for closed in state.barriers)
        assert all(wall.stands_in(state.barriers) for wall, _ in state.walls)
        assert len({own.bit_count() for own in state.pawns}) == 1
        projected = state.projected()
        assert sum(projected).bit_count() == sum(mask.bit_count() for mask in projected)
        assert all(
            sum(own) & ~mask == 0 for own, mask in zip(state.territories(), projected, strict=True)
        )
