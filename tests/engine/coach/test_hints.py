import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from engine.coach import advice, puzzles
from engine.coach.evidence import Role, frames_of
from engine.coach.games import explainer
from engine.coach.hints import explain, tempting_moves
from engine.coach.reason_codec import from_plain, to_plain
from engine.coach.reasons import Common
from engine.errors import IllegalMoveError
from engine.registry import GAMES, make_setup
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move
from tests.engine.coach import claims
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
        (after("wallgo free 2:"), "d4", "From d4 a pawn can walk to 12 squares, and no square"),
        (after("wallgo free 2: a1 a2"), "b2", "From b2 you reach the 36 marked squares before"),
        (after(f"wallgo: {DEFENCE}"), "b3c2e", "It "),
        (after(f"wallgo: {SQUEEZE}"), "c1c3w", "It "),
        (wallgo_position(CORRIDOR), "f1f1e", "It shuts the last door, and seals the 6 marked"),
        (wallgo_position(STUCK), "pass", "It is the only legal move."),
        (wallgo_position(STUCK, breaker=True), "pass", "You have no ordinary move"),
        (wallgo_position(TRAP), "a3a2s", "It shuts 2's pawn on a1 into a single square."),
        (wallgo_position(SEALED), "a1a1n", "It waits inside your own territory"),
        (wallgo_position(RAID, breaker=True), "c2a2sxb2e", "It breaks into 2's territory"),
        (korridor_position(LAST_GAP), "b7h", "It "),
        (after("korridor 2:"), "e2", "It gains a step and saves your fences"),
        (after("korridor 2:"), "d1", "The search prefers it, for no reason"),
        (korridor_position(FACING), "e6", "It jumps past 2 and brings you two steps nearer"),
        (korridor_position(APART), "d4", "After e5, 2 would jump over you to e4."),
        (korridor_position("7  A\n   a"), "a8", "It threatens to win with a9."),
        (korridor_position("8  A\n   a"), "a9", "It wins the game."),
        (after("korridor 2 pawns e5 / a2"), "a1h", "It stops 2 from winning at once with a1."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_sentence(state, move, sentence):
    why = explain(state, (state.parse_move(move),))
    assert why.kind.value.format(**why.details).startswith(sentence)
    claims.check(state, why)


def test_a_mistake_is_explained_by_its_punishment_rather_than_by_a_square_gained():
    state = puzzles.shipped("wallgo")[3].record.until(7).final_state()
    better, *played = map(state.parse_move, ("c3d4s", "e2d1e", "d2d3w"))
    reason = explain(state, (better,), tuple(played), contrast=True)
    assert (reason.kind.name, reason.details["square"]) == ("STOPS_HEM", "c3")
    claims.check(state, reason)


def test_an_illegal_move_has_no_reason():
    state = after("korridor 2:")
    with pytest.raises(IllegalMoveError):
        explain(state, (state.parse_move("e5"),))


def random_line(state, first, rng):
    line = [first]
    while (state := state.play(line[-1])).turn and len(line) < 4:
        line.append(rng.choice(state.legal_moves()))
    return tuple(line)


GAMES_BEHIND = {"wallgo": 380, "korridor": 392}
"""The later puzzles hold only a position."""


def positions(game, rng):
    """Half from the well-played games behind the puzzles, half from random games of every kind."""
    whole = puzzles.shipped(game)[: GAMES_BEHIND[game]]
    played = [puzzle.record for puzzle in rng.sample(whole, 12)]
    rules = GAMES[game].rule_sets or (None,)
    kinds = [make_setup(game, count, each) for count in GAMES[game].player_counts for each in rules]
    for records in (played, [random_game(setup, seed) for setup in kinds for seed in range(2)]):
        states = [state for record in records for state in list(record.states())[:60] if state.turn]
        yield from rng.sample(states, 110)


@pytest.mark.parametrize("game", GAMES)
def test_everything_that_the_coach_could_say_is_true_by_the_rules(game):
    """Every fact that speaks for a move is checked, and not only the one that would be told."""
    rng, seen = Random(0), Counter()
    for number, state in enumerate(positions(game, rng)):
        moves = tempting_moves(state)
        move = rng.choice(moves[:8] if number % 4 else moves)
        facts = explainer(game).facts(state, move, state.play(move))
        reasons = [replace(fact.reason, line=(move,)) for fact in facts]
        if number % 5 == 0 and (others := [other for other in moves[:3] if other != move]):
            lines = (random_line(state, first, rng) for first in (move, others[0]))
            reasons.append(explain(state, *lines, contrast=True))
        for reason in reasons:
            claims.check(state, reason)
            seen[reason.kind] += 1
            assert frames_of(state, reason)[0].role is Role.ADVICE
            assert from_plain(state.setup, json.loads(json.dumps(to_plain(reason)))) == reason
    assert seen.total() > 200
    assert len(seen) >= 0.75 * len(explainer(game).KINDS), seen


@pytest.mark.parametrize("game", GAMES)
def test_every_kind_of_sentence_has_a_check(game):
    kinds = (*Common, *explainer(game).KINDS)
    assert not [kind for kind in kinds if not hasattr(claims.CLAIMS[game], kind.name.lower())]


@pytest.mark.parametrize("game", GAMES)
def test_a_solution_has_a_true_reason_and_shows_why_the_obvious_move_fails(game):
    for puzzle in puzzles.shipped(game)[:5]:
        reason = puzzles.explain_solution(puzzle)
        claims.check(puzzle.state, reason)
        assert reason.kind is not Common.NONE
        assert reason.line[0] == puzzle.solution != reason.otherwise[0]


def test_the_hint_for_the_usual_opening_speaks_for_its_move():
    state = after("wallgo show 2: d5 d3 e4 c3")
    reason = advice.advise(state, choose_move(state, SearchOptions(Level.CHALLENGER, 0.1)).move)
    claims.check(state, reason)
    assert len(reason.line) == 6
