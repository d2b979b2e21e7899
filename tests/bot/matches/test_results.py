"""Ranks when seats have left."""

from dataclasses import replace

from bot.matches import lobby, turns
from bot.matches.parts.options import First, Options
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from engine.korridor.endings import KorridorEnding
from engine.record import read_record

# Red is one step from the goal. Blue and Green are seven steps away, and Yellow eight.
RACE = "e2 a4 d9 i4 e3 a5 e9 i5 e4 a6 d9 i6 e5 a7 c9 i7 e6 a8 b9 i8 e7 a7 c9 i7 e8 b7 b9 h7"


def match_from(text):
    record = read_record(text)
    setup = record.setup
    options = Options(setup.game, setup.players, setup.rules, first=First.ME)
    players = [Player.person(seat, f"p{seat}") for seat in setup.seats]
    match = lobby.start(lobby.draft(1, options, players, 0), 0)
    return replace(match, moves=tuple(map(str, record.moves)))


def play(match, text):
    return turns.play(match, match.position, match.state.parse_move(text), 0)


def test_the_others_rank_by_distance_behind_the_winner():
    result = play(match_from(f"korridor 4: {RACE}"), "e9").result
    assert (result.ending, result.ranks) == (KorridorEnding.GOAL_REACHED, (1, 2, 4, 2))


def test_a_departed_seat_that_arrives_ranks_last():
    result = play(turns.resign(match_from(f"korridor 4: {RACE}"), 1, 0), "e9").result
    assert (result.ending, result.ranks) == (MatchEnding.BEST_REMAINING, (4, 1, 3, 1))


def test_a_draw_by_repetition_is_shared_by_the_seats_still_in():
    there_and_back = "e2 b5 e8 h5 e1 a5 e9 i5 e2 b5 e8 h5 e1 a5 e9"
    result = play(turns.resign(match_from(f"korridor 4: {there_and_back}"), 2, 0), "i5").result
    assert (result.ending, result.ranks, result.is_draw) == (
        KorridorEnding.REPETITION,
        (1, 4, 1, 1),
        True,
    )
