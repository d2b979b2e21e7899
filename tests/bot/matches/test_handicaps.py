"""Who gets a handicap, how large `auto` makes it, what it counts for, and when one is offered."""

from dataclasses import replace

import pytest

from bot.accounts.preferences import ServerPreferences
from bot.club import export, pools, practice, rating_rows
from bot.club.history import Filter
from bot.coach.refusals import CoachRefusal
from bot.matches import handicaps, lobby, requests, turns
from bot.matches.handicaps import Strengths
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First, Handicap, SideKind
from bot.matches.parts.result import Evening
from bot.matches.parts.seats import Departure
from bot.matches.reasons import Reason
from bot.matches.requests import Request
from bot.refusals import Refused
from engine.errors import SetupError
from engine.record import read_record
from engine.search.handicaps import even_handicap
from engine.search.ladder import rating
from engine.search.levels import Level
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER

AUTO, THREE = Handicap(auto=True), Handicap(3)
OPENING = "e2 e8 e3 e7 e4 e6 a3h a6h c3h c6h g3h g6h d4 f6"
ANN_IS_WEAKER = Strengths({ANN.user_id: 900, BOB.user_id: 1400})


def begun(known=Strengths(), **asked):  # noqa: B008
    """Ann's challenge to Bob, or her game against the AI."""
    asked = {"handicap": THREE, "opponent": None if "ai" in asked else BOB.player} | asked
    request = Request(game="korridor", club_id=SERVER, strengths=known, **asked)
    match = handicaps.settle(requests.draft(ANN.player, request, ServerPreferences(), 0), known)
    return match if match.started_at is not None else lobby.accept(match, BOB.player, 0)


async def rate(house, who, figure):
    db, pool = house.services.db, pools.practice("korridor")
    async with db.write() as conn:
        await rating_rows.lock(
            db, conn, pool, [who.user_id], practice.newcomer(pool.game)._asdict()
        )
        await rating_rows.save(conn, pool, who.user_id, rating=figure, mu=figure, games=1)


async def lose(house, loser):
    await house.play("e2 e8")
    return await house.matches.resign(loser, house.match_id)


async def again(house, evens=False):
    await house.matches.offer(ANN, house.match_id, OfferKind.REMATCH, 0, evens)
    ended = await house.matches.offer(BOB, house.match_id, OfferKind.REMATCH, 0, evens)
    house.match_id = ended.sequel_id
    return await house.match()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((it, THREE) for it in ("3", " +3 ", "３", "3 fences", "Handicap: 3", "`3`")),
        *((it, THREE) for it in ("3,", "3枚", "hándicap (3)")),
        *((it, AUTO) for it in ("auto", "AUTO!", "자동", "even", "handicap:auto")),
        *((it, None) for it in (None, "0", "off", "None", "No handicap")),
    ],
)
def test_the_option_is_read_as_people_type_it(typed, meant):
    assert handicaps.read(typed, "korridor") == meant


@pytest.mark.parametrize(
    "typed",
    ["11", "-3", "2.5", "lots", "3 4", "handicap", "hcp 3 4", "9" * 5000],
    ids=lambda it: it[:9],
)
def test_anything_else_is_refused_with_the_range(typed):
    with pytest.raises(Refused) as refused:
        handicaps.read(typed, "korridor")
    assert (refused.value.reason, refused.value.details) == (Reason.NO_SUCH_HANDICAP, {"most": 10})


@pytest.mark.parametrize(
    ("known", "asked", "helped"),
    [
        (ANN_IS_WEAKER, {}, "ann"),
        (ANN_IS_WEAKER, {"first": First.LAST}, "bob"),
        (Strengths({1: 1400, 2: 900}, {1: 900, 2: 1400}), {}, "bob"),
        (Strengths({1: 1400}, {1: 900, 2: 1400}), {}, "ann"),
        (Strengths({2: 500}), {}, "ann"),
        (Strengths(), {}, "bob"),
        (Strengths(), {"first": First.ME}, "ann"),
        (Strengths(), {"ai": Level.EASY}, "ann"),
        (ANN_IS_WEAKER, {"ai": Level.EASY}, ""),
        (ANN_IS_WEAKER, {"ai": Level.HARD}, "ann"),
        (ANN_IS_WEAKER, {"record": read_record("korridor 2: e2")}, "ann"),
        (ANN_IS_WEAKER, {"record": read_record("korridor 2: e2"), "first": First.ME}, "bob"),
        (ANN_IS_WEAKER, {"record": read_record("korridor 2 handicap 3:"), "handicap": None}, "ann"),
    ],
)
def test_the_lower_rated_has_the_help_unless_first_says_otherwise(known, asked, helped):
    match = begun(known, **asked)
    assert (match.player(1).name, match.state.fences_left, match.rated) == (helped, (10, 7), False)


def test_auto_follows_the_table_and_gives_the_stronger_player_nothing():
    match = begun(ANN_IS_WEAKER, handicap=AUTO)
    assert match.setup.handicap == even_handicap("korridor", 900, 1400) > 0
    giving = begun(ANN_IS_WEAKER, handicap=AUTO, ai=Level.EASY)
    assert giving.player(1).is_machine
    assert giving.setup.handicap == even_handicap("korridor", rating("korridor", Level.EASY), 900)
    even = begun(ANN_IS_WEAKER, handicap=AUTO, first=First.LAST)
    assert (even.player(1).name, even.options.handicap, even.rated) == ("bob", None, True)


def test_a_crowd_takes_a_number_whatever_its_hosts_rating():
    match = begun(Strengths({ANN.user_id: 2500}), ai=Level.HARD, side=SideKind.CROWD)
    assert match.player(1).crowd and match.state.fences_left == (10, 7)
    with pytest.raises(Refused) as refused:
        begun(ANN_IS_WEAKER, ai=Level.HARD, side=SideKind.CROWD, handicap=AUTO)
    assert refused.value.reason is Reason.NO_RATING_FOR_A_SIDE


def test_what_cannot_have_that_handicap_is_refused():
    with pytest.raises(SetupError, match="for two players"):
        begun(handicap=AUTO, ai=Level.EASY, players=4)
    for record, handicap in [
        ("korridor 2 handicap 2: e2", THREE),
        ("korridor 2: e2", AUTO),
        ("korridor 2: e2 e3h", Handicap(10)),
    ]:
        with pytest.raises(Refused) as refused:
            begun(record=read_record(record), handicap=handicap)
        assert refused.value.reason is Reason.OPTION_AGAINST_RECORD


async def test_a_lobby_asks_for_a_number_until_both_have_a_practice_rating(house):
    matches, request = house.matches, Request(game="korridor", club_id=SERVER, handicap=AUTO)
    with pytest.raises(Refused) as refused:
        await matches.open(ANN, request)
    assert refused.value.details["player"].name == "ann"
    await rate(house, ANN, 1400)
    await rate(house, CAT, 900)
    opened = await matches.open(ANN, request)
    await matches.join(BOB, opened.id)
    with pytest.raises(Refused) as refused:
        await matches.start(ANN, opened.id)
    assert refused.value.details["player"].name == "bob"
    await matches.leave(BOB, opened.id)
    shown = await matches.join(CAT, opened.id)
    await rate(house, CAT, 2000)

    started = await matches.start(ANN, opened.id)

    assert started.setup.handicap == shown.setup.handicap == even_handicap("korridor", 900, 1400)
    assert started.player(1).name == "cat"


async def test_pairs_take_a_number_and_keep_their_seats(house):
    matches, request = house.matches, Request(game="korridor", side=SideKind.PAIR, handicap=THREE)
    with pytest.raises(Refused) as refused:
        await matches.open(ANN, replace(request, handicap=AUTO))
    assert refused.value.reason is Reason.NO_RATING_FOR_A_SIDE
    for who, figure in ((ANN, 500), (BOB, 900), (CAT, 1000), (DAN, 900)):
        await rate(house, who, figure)
    house.match_id = (await matches.open(ANN, request)).id
    for who, team in ((BOB, 2), (CAT, 1), (DAN, 2)):
        await matches.join(who, house.match_id, team)
    with pytest.raises(SetupError, match="for two players"):
        await matches.configure(ANN, house.match_id, side=None)
    match = await matches.start(ANN, house.match_id)
    assert [it.name for it in match.player(1).members] == ["ann", "cat"]
    assert match.state.fences_left == (10, 7)
    await house.play("e2 e8")
    for who in (BOB, DAN):
        await matches.resign(who, house.match_id)
    for who in (ANN, BOB, CAT, DAN):
        ended = await matches.offer(who, house.match_id, OfferKind.REMATCH, 0)
    sequel = await house.services.store.load(ended.sequel_id)
    assert (sequel.seats.user_ids, sequel.setup) == (match.seats.user_ids, match.setup)


async def test_a_win_over_the_ai_earns_no_rating_and_no_level(house):
    services = house.services
    request = Request(game="korridor", ai=Level.CHALLENGER, handicap=Handicap(10))
    draft = requests.draft(ANN.player, request, ServerPreferences(), house.time)
    match = await services.store.create(replace(draft, moves=("e2", "e8")))
    assert not match.can_cost_practice
    won = await services.store.change(
        match.id, lambda m, now: turns.depart(m, 2, Departure.RESIGNED, now)
    )
    assert (won.result.winners, won.result.practice, won.next_level) == ({1}, None, None)
    progress = await practice.progress(services.db, ANN.user_id, "korridor")
    assert (progress.games, progress.best_level) == (0, None)
    apart = await services.history.stretch(ANN.user_id, Filter(apart=True, result="win"), 5)
    assert [it.id for it in apart.matches] == [match.id]
    [entry] = [it async for it in export.finished_matches(services.db)]
    assert (entry["setup"]["handicap"], entry["rated"]) == (10, False)
    assert read_record(entry["record"]) == won.record


async def test_nor_does_a_win_that_was_relayed_from_a_game_with_a_handicap(house):
    store, moves = house.services.store, tuple(OPENING.split())
    for first, handicap, length in ((First.LAST, Handicap(1), 13), (First.ME, None, 14)):
        request = Request(game="korridor", ai=Level.HARD, first=first, handicap=handicap)
        draft = requests.draft(ANN.player, request, ServerPreferences(), house.time)
        match = await store.create(replace(draft, moves=moves[:length]))
    won = await store.change(match.id, lambda m, now: turns.depart(m, 2, Departure.RESIGNED, now))
    assert (won.stakes.repeated, won.result.practice) == (True, None)


async def test_a_handicap_hides_no_running_match_from_the_guard(house):
    await house.challenge(1)
    await house.play(OPENING)
    for who, cause in (
        (ANN, CoachRefusal.POSITION_IN_PLAY),
        (CAT, CoachRefusal.POSITION_IN_RATED_PLAY),
    ):
        with pytest.raises(Refused) as refused:
            record = read_record(f"korridor 2 handicap 1: {OPENING}")
            await house.services.fair_play.check_may_study(who.user_id, record)
        assert refused.value.reason is cause


async def test_three_wins_in_a_row_bring_an_offer_and_three_more_adjust_it(house):
    await house.challenge(1)
    for loser in (ANN, BOB, BOB):
        assert (await lose(house, loser)).result.evening is None
        await again(house)
    offered = (ended := await lose(house, BOB)).result.evening
    assert ended.player(offered.seat).name == "bob" and offered.size > 0

    # Play again never agrees to the other kind of rematch, and nor does a late Accept.
    plain = await house.matches.offer(ANN, ended.id, OfferKind.REMATCH, 0)
    countered = await house.matches.offer(BOB, ended.id, OfferKind.REMATCH, 0, True)
    assert countered.sequel_id is None
    with pytest.raises(Refused):
        await house.matches.answer(BOB, ended.id, plain.offers.open[0].serial, True)
    agreed = await house.matches.answer(ANN, ended.id, countered.offers.open[0].serial, True)
    house.match_id = agreed.sequel_id

    for _ in range(2):
        assert (await lose(house, ANN)).result.evening is None
        match = await again(house)
        assert (match.player(1).name, match.setup.handicap) == ("bob", offered.size)
        assert not match.rated
    assert (await lose(house, ANN)).result.evening == Evening(1, 0)
    match = await again(house, evens=True)
    assert (match.player(1).name, match.setup.handicap) == ("ann", 0)
