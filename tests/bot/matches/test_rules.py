"""Lobbies, turns, offers and deadlines, with no database and no Discord."""

from dataclasses import replace
from functools import partial

import pytest

from bot.clocks.controls import TimeControl
from bot.matches import deadlines, lobby, offers, results, timing, turns
from bot.matches.model import Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Player
from bot.refusals import Outdated, Refused
from bot.times import HOUR
from engine.errors import IllegalMoveError
from engine.search.levels import Level
from tests.bot.matches.drafts import ANN, BOB, CAT, DAN, after, gathering, running

EASY = Player.ai(Level.EASY)


def agree(match, player):
    return offers.answer(match, player.user_id, match.offers.open[-1].serial, True, 0)


def test_only_the_challenged_player_starts_a_challenge():
    challenge = gathering(ANN, replace(BOB, invited=True), players=2)
    with pytest.raises(Refused):
        lobby.accept(challenge, CAT, 0)
    started = lobby.accept(challenge, BOB, 0)
    assert (started.status, started.players, started.rated) == (Status.PLAYING, (ANN, BOB), True)


@pytest.mark.parametrize(("leaver", "ending"), [(BOB, "declined"), (ANN, "cancelled")])
def test_leaving_a_challenge_closes_it(leaver, ending):
    challenge = gathering(ANN, replace(BOB, invited=True), players=2)
    assert lobby.leave(challenge, leaver.user_id, 0).result.ending == ending


def test_a_lobby_refuses_a_second_seat_and_a_fifth_player():
    with pytest.raises(Refused):
        lobby.join(gathering(ANN), ANN, 0)
    with pytest.raises(Refused):
        lobby.join(gathering(ANN, BOB, CAT, DAN), EASY, 0)


@pytest.mark.parametrize(
    ("game", "players"),
    [("wallgo", (ANN, BOB, EASY)), ("korridor", (ANN, EASY, BOB, CAT))],
)
def test_over_a_run_of_rematches_everyone_has_every_seat_equally(game, players):
    match, seatings = running(*players, game=game), []
    for _game in range(2 * len(players)):
        seatings.append(match.players)
        match = lobby.sequel(results.shared_by_those_in(match, MatchEnding.DRAW_AGREED, 0), 0)
    for sitters in zip(*seatings, strict=True):
        assert [sitters.count(player) for player in players] == [2] * len(players)


def test_the_next_person_hosts_when_the_host_leaves():
    left = lobby.leave(gathering(ANN, EASY, BOB), ANN.user_id, 0)
    assert left.player(lobby.host(left)) == BOB


def test_a_match_with_an_ai_or_a_pasted_record_is_unrated():
    assert not running(ANN, EASY).rated
    assert not running(opening=("e2",)).rated


def test_a_move_needs_the_turn_the_position_and_the_rules():
    match = running()
    with pytest.raises(Refused):
        turns.check_turn(match, BOB.user_id, match.position)
    with pytest.raises(Outdated):
        turns.check_turn(match, ANN.user_id, match.position - 1)
    play = partial(turns.play_own, match, match.position, now=0, way=5, at=0, forgiven=0)
    with pytest.raises(IllegalMoveError):
        play("e3")
    assert (play("E2").moves, play("E2").player(1).way) == (("e2",), 5)


def test_those_who_leave_rank_last_in_the_order_of_their_leaving():
    match = running(ANN, BOB, CAT, DAN, moves="e2 b5 e8 h5")
    for player in (CAT, ANN, DAN):
        match = turns.resign(match, player.user_id, 0)
    assert (match.result.ending, match.result.ranks) == (MatchEnding.LAST_SEAT_IN, (3, 1, 4, 2))


def test_the_ai_seats_share_the_win_when_the_last_person_leaves():
    match = turns.resign(running(ANN, EASY, EASY, EASY, moves="e2 b5 e8 h5"), ANN.user_id, 0)
    assert (match.result.winners, match.result.is_draw) == ({2, 3, 4}, False)


def test_a_match_can_be_aborted_until_everyone_has_moved():
    assert turns.abort(running(moves="e2"), BOB.user_id, 0).status is Status.CLOSED
    with pytest.raises(Refused):
        turns.abort(running(moves="e2 e8"), BOB.user_id, 0)


def test_a_takeback_returns_to_the_askers_turn_and_unrates():
    asked = offers.propose(running(moves="e2 e8 e3 e7"), ANN.user_id, OfferKind.TAKEBACK, 0)
    match = agree(asked, BOB)
    assert (match.moves, match.rated) == (("e2", "e8"), False)
    assert match.position > asked.position


def test_a_draw_needs_every_person():
    match = running(ANN, BOB, CAT, DAN, moves="e2 b5 e8 h5")
    match = agree(agree(offers.propose(match, ANN.user_id, OfferKind.DRAW, 0), BOB), CAT)
    assert match.status is Status.PLAYING
    assert agree(match, DAN).result.ranks == (1, 1, 1, 1)


def test_moving_on_declines_an_offer_and_a_late_answer_is_refused():
    asked = offers.propose(running(moves="e2 e8"), BOB.user_id, OfferKind.DRAW, 0)
    with pytest.raises(Refused):
        offers.answer(after(asked, "e3"), ANN.user_id, asked.offers.open[-1].serial, True, 0)


def test_a_rematch_lets_the_next_player_start():
    ended = turns.resign(running(moves="e2 e8"), ANN.user_id, 0)
    assert lobby.sequel(ended, 0).players == (BOB, ANN)


def test_the_deadline_counts_from_the_last_move():
    match = after(running(moves="e2", clock=TimeControl(30)), "e8", now=20)
    assert timing.deadline(match) == 50
    late = deadlines.time_is_up(match, 50)
    assert (late.player(1).departure, late.result.winners) == (Departure.OUT_OF_TIME, {2})


def test_a_lobby_expires():
    assert timing.deadline(gathering(ANN)) == HOUR
    assert deadlines.time_is_up(gathering(ANN), HOUR).result.ending == "expired"


def chosen_plies(match, player):
    states = list(match.record.states())[:-1]
    return [state.ply for state in states if match.chose(player.user_id, state)]


def test_a_move_of_the_clock_is_not_the_late_players_own():
    match = running(game="wallgo", clock=TimeControl(90, plays_on=True), moves="d5 d3 e4 c3")
    match = after(deadlines.time_is_up(match, 0), "d3e3n")
    own = str(match.state.legal_moves()[0])
    match = turns.play_own(match, match.position, own, 0, way=None, at=0, forgiven=0)
    assert (chosen_plies(match, ANN), chosen_plies(match, BOB)) == ([0, 3, 6], [1, 2, 5])


def test_nor_are_those_of_the_ai_for_someone_who_has_left():
    match = running(ANN, BOB, CAT, DAN, moves="e2 b5 e8 h5")
    match = after(turns.resign(match, BOB.user_id, 0), "e3 c5 e7")
    assert (chosen_plies(match, BOB), chosen_plies(match, CAT)) == ([1], [2, 6])
    # As an earlier release stored it.
    assert chosen_plies(replace(match, stand_ins=()), BOB) == []
