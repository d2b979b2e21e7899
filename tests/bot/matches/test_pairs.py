"""Two against two: the lobby, the rotation, and a partner who goes."""

import math
from contextlib import suppress
from random import Random

import pytest

from bot.accounts.preferences import ServerPreferences
from bot.boards.access import as_seen
from bot.clocks.controls import CLOCKS
from bot.coach.fair_play import forbids_help
from bot.coach.own_moves import own_plies, partners_in
from bot.matches import claims, codec, deadlines, lobby, offers, partners, reminders, timing, turns
from bot.matches.parts.news import NewsKind
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First, SideKind
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Player
from bot.matches.reasons import Reason
from bot.matches.requests import Request, draft
from bot.refusals import Refused
from bot.times import DAY
from bot.web.matches.premoves import premove_view
from bot.wording.words import plain_name
from engine.coach.review import Review, accuracy_of
from engine.game import PASS
from engine.record import read_record
from engine.search.levels import Level
from tests.bot.matches.drafts import ANN, BOB, CAT, DAN, after

AI = Player.ai(Level.EASY)


def opened(game="korridor", first=First.ME, **asked):
    request = Request(game=game, club_id=7, side=SideKind.PAIR, first=first, **asked)
    return draft(ANN, request, ServerPreferences(), 0)


def pairs(*others, moves="", **asked):
    """They are to move in the order given, after Ann, so the second of them is her partner."""
    match = opened(**asked)
    for player in others or (BOB, CAT, DAN):
        match = lobby.join(match, player, 0)
    return as_seen(after(lobby.start(match, 0), moves), 0)


def names(match):
    return [plain_name(player) for player in match.players]


def teams_of(match):
    return [(plain_name(player), player.team) for player in match.players]


def refusal(change, *args):
    with pytest.raises(Refused) as caught:
        change(*args)
    return caught.value.reason


def agreed(match, user_id, kind):
    match = offers.propose(match, user_id, kind, 0)
    for offer in match.offers.open:
        for chair in offer.waiting_for:
            match = offers.answer(match, match.member(chair).user_id, offer.serial, True, 0)
    return match


@pytest.mark.parametrize("game", ["wallgo", "korridor"])
@pytest.mark.parametrize("seed", range(6))
def test_partners_alternate_whatever_happens(game, seed):
    """Against a plain log of who chose each move."""
    random = Random(seed)
    match, log = pairs(*random.choice([(BOB, CAT, DAN), (BOB, AI, DAN)]), game=game), []
    up, out = {1: 1, 2: 2}, set()

    def beside(chair):
        return (chair + 1) % 4 + 1

    while match.turn and match.position < 90:
        chair = match.chair_to_move
        assert chair == up[match.turn]
        someone = random.choice([c for c in range(1, 5) if match.member(c).user_id])
        user_id, dice = match.member(someone).user_id, random.random()
        with suppress(Refused):
            if dice < 0.08:
                match = agreed(match, user_id, OfferKind.TAKEBACK)
                undone = log[max(at for at, (_ply, by) in enumerate(log) if by == someone) :]
                log = log[: -len(undone)]
                assert len(match.moves) == undone[0][0]
                up |= {2 - by % 2: by for _ply, by in reversed(undone)}
            elif dice < 0.12:
                match = partners.leave(match, user_id, 0)
                out.add(someone)
            elif dice < 0.25:
                match = partners.rejoin(match, user_id)
                out.remove(someone)
            else:
                log.append((len(match.moves), chair))
                up[match.turn] = beside(chair)
                match = after(match, str(random.choice(match.state.legal_moves())))
        up = {seat: beside(own) if own in out else own for seat, own in up.items()}
    assert len(log) == sum(move != str(PASS) for move in match.moves) > 0
    states = list(match.record.states())
    for ply, chair in log:
        choosers = [user for user in match.seats.user_ids if match.chose(user, states[ply])]
        assert choosers == list(filter(None, [match.member(chair).user_id]))
    read = codec.read_match(codec.match_values(match) | {"id": 0, "seen_position": 0})
    assert read.seats == match.seats


def test_each_partner_places_one_of_wall_gos_pawns():
    match, movers = pairs(game="wallgo"), []
    for move in ("d5", "d3", "e4", "c3", "b2b1n", "b6b7e", "f6f7w"):
        movers.append(match.mover.name)
        match = after(match, move)
    assert movers == ["ann", "bob", "dan", "cat", "ann", "bob", "cat"]


def test_people_change_sides_and_an_ai_makes_way():
    match = lobby.join(opened(ai=Level.EASY), BOB, 0)
    assert teams_of(match) == [("ann", 1), ("Easy AI", 2), ("Easy AI", 2), ("bob", 1)]
    assert not forbids_help(lobby.start(match, 0))
    match = lobby.start(lobby.join(match, BOB, 0, team=2), 0)
    assert names(match) == ["ann & Easy AI", "Easy AI & bob"] and forbids_help(match)

    match = opened()
    for player in (BOB, CAT, DAN):
        match = lobby.join(match, player, 0, team=1 if player is not DAN else 2)
    assert refusal(lobby.start_by, match, ANN.user_id, 0) is Reason.SIDES_UNEVEN
    match = lobby.start_by(lobby.join(match, ANN, 0, team=2), ANN.user_id, 0)
    assert names(match) == ["ann & dan", "bob & cat"] and not match.rated


def test_the_other_options_keep_their_meaning():
    challenge = opened(opponent=BOB, ai=Level.EASY, first=First.LAST, players=4)
    assert names(lobby.accept(challenge, BOB, 0)) == ["bob & Easy AI", "Easy AI & ann"]
    match = pairs(record=read_record("korridor 2: e2"))
    assert (match.turn, match.mover.name) == (2, "ann")
    for asked in ({"game": "wallgo", "players": 3}, {"record": read_record("korridor 4: e2")}):
        assert refusal(lambda asked=asked: opened(**asked)) is Reason.PAIRS_NEED_TWO_SEATS


def test_a_lobby_of_four_can_go_back_to_four_seats():
    match = opened()
    for player in (BOB, CAT, DAN):
        match = lobby.join(match, player, 0)
    match = lobby.start(lobby.with_side(match, None), 0)
    assert names(match) == ["ann", "bob", "cat", "dan"] and match.rated


def test_everyone_starts_once_in_four_matches():
    match, starters = pairs(), []
    for _ in range(4):
        starters.append(match.mover.name)
        over = turns.depart(after(match, "e2 e8"), 1, Departure.RESIGNED, 0)
        match = lobby.sequel(over, 0)
    assert starters == ["ann", "bob", "cat", "dan"]


def test_resigning_is_put_to_the_partner_alone_and_a_draw_to_all():
    match = offers.resign(pairs(moves="e2 e8"), ANN.user_id, 0)
    [offer] = match.offers.open
    assert refusal(offers.answer, match, BOB.user_id, offer.serial, False, 0) is Reason.NOT_ASKED
    assert len(offers.resign(match, BOB.user_id, 0).offers.open) == 2
    assert not after(match, "e3").offers.open
    assert offers.resign(match, CAT.user_id, 0).result.ranks == (2, 1)
    assert offers.resign(pairs(BOB, AI, DAN, moves="e2 e8"), ANN.user_id, 0).result.ranks == (2, 1)
    [draw] = offers.propose(pairs(moves="e2 e8"), ANN.user_id, OfferKind.DRAW, 0).offers.open
    assert draw.waiting_for == (2, 3, 4)


def test_partners_share_a_clock_and_the_notice_goes_to_the_one_to_move():
    match = after(pairs(clock="3+2", moves="e2 e8"), "e3", now=30)
    match = as_seen(after(match, "e7", now=31), 31)
    assert (match.mover.name, timing.allowed(match)) == ("ann", 152)
    match = as_seen(after(match, "e4 e6", now=31), 31)
    news = reminders.give_notice(match, 200).feed.news[-1]
    assert (news.kind, match.member(news.seat).name) == (NewsKind.YOUR_TURN, "cat")
    assert refusal(turns.check_turn, match, ANN.user_id, match.position) is Reason.PARTNERS_TURN


def test_the_tv_clock_uses_up_the_late_partners_turn():
    match = deadlines.time_is_up(pairs(game="wallgo", clock="tv", moves="d5 d3"), 90)
    assert match.options.clock == CLOCKS["tv"]
    assert match.member(match.feed.news[-1].seat).name == "dan"
    assert match.player(2).acting.name == "bob" and match.player(2).late_turns == 1


def test_a_partner_goes_on_alone_only_once_the_other_seems_away():
    match = pairs(clock="90s", moves="e2 e8")
    assert refusal(partners.go_on_alone, match, ANN.user_id, 44) is Reason.PARTNER_NOT_AWAY
    assert refusal(partners.go_on_alone, match, BOB.user_id, 50) is Reason.PARTNER_NOT_AWAY
    match = partners.go_on_alone(match, ANN.user_id, 50)
    assert match.mover.name == "ann"
    assert refusal(partners.leave, match, ANN.user_id, 50) is Reason.NO_PARTNER
    assert refusal(partners.rejoin, match, CAT.user_id) is Reason.REJOIN_AFTER_NEXT_MOVE


@pytest.mark.parametrize(
    ("clock", "seconds"), [("90s", 90), ("3+2", 180), ("1d", DAY), ("off", 3 * DAY)]
)
@pytest.mark.parametrize(("goes", "who"), [(partners.leave, CAT), (partners.go_on_alone, ANN)])
def test_a_partner_who_goes_wins_their_side_no_time(clock, seconds, goes, who):
    match = goes(pairs(clock=clock, moves="e2 e8"), who.user_id, seconds - 10)
    # The time stands until the other has a board.
    match = as_seen(match, seconds - 7)
    assert (match.mover.name, timing.deadline(match)) == ("ann", seconds + 3)
    stored = codec.read_match(codec.match_values(match) | {"id": 0, "seen_position": 0})
    assert timing.is_late(stored, seconds + 4, math.inf)
    match = partners.rejoin(after(match, "e3 e7", now=seconds), CAT.user_id)
    assert timing.allowed(match) == (3 + 2 if clock == "3+2" else seconds)


def test_a_board_that_stays_lost_costs_a_pair_only_that_partner():
    for partner, mover, may_close in ((CAT, "cat", False), (AI, "ann", True)):
        match = pairs(BOB, partner, DAN, clock="90s", moves="e2 e8 e3 e7")
        match = claims.open_if_due(match.with_clock(match.clock.stopped(0, 0, is_lost=True)), 601)
        assert (match.mover.name, claims.may_close(match, 2)) == (mover, may_close)


def test_only_the_partner_who_is_next_may_premove():
    match = pairs(moves="e2")
    assert [chair for chair in range(1, 5) if premove_view(match, (chair,))] == [3]


def test_the_partner_of_whoever_runs_out_of_time_hears_of_the_end():
    match = deadlines.time_is_up(pairs(clock="1d", moves="e2 e8"), 90_000)
    told = {(news.kind, match.member(news.seat).name) for news in match.feed.news[-4:]}
    ended = {(NewsKind.ENDED, name) for name in ("ann", "bob", "dan")}
    assert told == {(NewsKind.OUT_OF_TIME, "cat"), *ended}


def test_a_review_judges_each_partner_by_their_own_moves():
    match = pairs(moves="e2 e8 e3 e7 e4 e6")
    costs = (0.0, 0.0, 0.5, None, 0.0, 0.0)
    review = Review(match.setup, (), (None, None), (), 0, costs, costs)
    assert review.without({3}).costs == (0.0, 0.0, None, None, 0.0, 0.0)
    judged = partners_in(match, review.without(()))
    marks = {match.member(it.chair).name: it.accuracy for it in judged}
    assert marks == {"ann": 100, "cat": accuracy_of([0.5]), "bob": 100, "dan": None}
    assert own_plies(match, CAT.user_id) == [2]


def test_with_no_clock_only_a_match_that_keeps_someone_waiting_is_lost_on_time():
    alone, together = (pairs(AI, partner, AI, moves="e2 e8 e3 e7") for partner in (AI, CAT))
    assert deadlines.time_is_up(alone, 0).result.ending is MatchEnding.ABANDONED
    assert deadlines.time_is_up(together, 0).result.ranks == (2, 1)
