"""Votes through the services, on both databases."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import select

from bot.boards.model import Board
from bot.boards.surface import BoardGone
from bot.club.managing import Manager
from bot.coach.refusals import CoachRefusal
from bot.crowds import credits, room, rules, words
from bot.crowds.reasons import CrowdReason
from bot.crowds.rules import RESIGN, Proposal, Regulars, Tally
from bot.crowds.tables import votes
from bot.matches import timing, turns
from bot.matches.parts.options import First, SideKind
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure
from bot.matches.reasons import Reason
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.places import Place
from bot.refusals import Refused
from bot.times import DAY, HOUR
from engine.record import read_record
from engine.search.levels import Level
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER, House

HERE = Place(SERVER, 10)


@pytest.fixture
def sweep_seconds():
    return DAY


@pytest.fixture(autouse=True)
def _quick_weighing(monkeypatch):
    monkeypatch.setattr(credits, "LONGEST_SECONDS", 0.005)


async def against_bob(house, clock="1h", **options):
    await house.challenge(HERE.id, side=SideKind.CROWD, clock=clock, **options)


async def vote(house, who, move, position=None):
    position = position or (await house.match()).position
    return await house.services.crowds.votes.cast(who, house.match_id, position, move, HERE)


async def refusal(request):
    with pytest.raises(Refused) as refused:
        await request
    return refused.value.reason


def people(count):
    return [Caller(100 + number, f"voter{number}", way=SERVER) for number in range(count)]


async def stored(house):
    async with house.services.db.read() as conn:
        return (await conn.execute(select(votes))).all()


@pytest.mark.parametrize(
    ("counts", "earlier", "regulars", "early", "at_the_end"),
    [
        ((1, 2), 2, (3, 3, 0), "b", "b"),
        ((2, 2), 2, (4, 4, 0), None, "a"),
        ((1, 2), 1, (3, 3, 0), None, "b"),
        ((9, 2), 5, (3, 2, 0), None, "a"),
        ((1, 0), 5, (0, 0, 0), None, "a"),
        ((1, 0), 1, (3, 3, 2), RESIGN, RESIGN),
        ((0, 0), 5, (4, 2, 2), None, None),
        ((1, 0), 5, (4, 3, 2), None, "a"),
    ],
)
def test_what_a_tally_decides(counts, earlier, regulars, early, at_the_end):
    proposed = [
        Proposal(move, n, count) for n, (move, count) in enumerate(zip("ab", counts, strict=True))
    ]
    tally = Tally(
        tuple(it for it in proposed if it.votes), regulars[2], earlier, Regulars(*regulars)
    )
    assert (tally.verdict(is_time_up=False), tally.verdict(is_time_up=True)) == (early, at_the_end)


async def test_random_votes_agree_with_a_plain_count(house):
    await against_bob(house)
    random, crowd, past = Random(5), people(5), []
    for turn in range(9):
        match, chosen, order = await house.match(), {}, []
        steps = [str(it) for it in match.state.legal_moves() if len(str(it)) == 3][:3]
        regulars = set().union(*past[-5:])
        # The first voter stays away after the first turn, and so in time stops being a regular.
        for who in crowd[:1] * (turn == 0) + random.choices(crowd[1:], k=12):
            chosen[who] = move = random.choice(steps)
            order += [move] * (move not in order)
            counts = Counter(chosen.values())
            first, *others = sorted(counts, key=lambda it: (-counts[it], order.index(it)))
            leads = not others or counts[first] > counts[others[0]]
            closes = turn >= 2 and regulars <= set(chosen) and leads
            cast = await vote(house, who, move)
            assert (cast.is_decided, cast.tally.regulars.total) == (closes, len(regulars))
            if closes:
                break
        else:
            await house.wait(HOUR + 3)
        past.append(set(chosen))
        assert (await house.match()).moves[-1] == first
        await house.play(str((await house.match()).state.legal_moves()[-1]))
    assert closes and crowd[0] not in regulars


async def test_votes_that_race_the_close_are_counted_or_refused(any_database_url, house):
    await against_bob(house)
    for move, reply in (("e2", "e8"), ("e3", "e7")):
        await vote(house, ANN, move)
        await house.wait(HOUR + 3)
        await house.play(reply)
    other, crowd = await House(house.clock, sweep_seconds=DAY).open(), people(40)
    other.match_id, position = house.match_id, (await house.match()).position
    confirmed = {}

    async def cast(number, who, move):
        await asyncio.sleep(number / 1000)
        with suppress(Refused):
            await vote((house, other)[number % 2], who, move, position)
            confirmed[who.user_id] = move

    # Each comes twice, as to two processes that overlap. Ann, the only regular, closes the vote.
    wishes = [(who, ("e4", "d3", "e4")[who.user_id % 3]) for who in crowd for _twice in range(2)]
    wishes.insert(41, (ANN, "e4"))
    await asyncio.gather(*(cast(number, *wish) for number, wish in enumerate(wishes)))
    await house.wait(HOUR / 2)
    rows = [row for row in await stored(house) if row.position >= position]
    assert sorted((row.user_id, row.move) for row in rows) == sorted(confirmed.items())
    assert {row.position for row in rows} == {position}
    assert (await house.match()).moves[4:] == (Counter(confirmed.values()).most_common()[0][0],)


async def test_an_overtaken_vote_does_not_undo_a_later_one(any_database_url, house):
    await against_bob(house)
    before = (await house.match()).revision
    await house.wait(2)
    await vote(house, ANN, "E2")
    cast = await vote(house, replace(ANN, at=house.time - 1), "d1")
    assert cast.tally.proposals == (Proposal("e2", 1, 1),)
    assert (await house.match()).revision == before
    assert await refusal(vote(house, BOB, "e2")) is CrowdReason.HOLDS_A_SEAT


async def test_the_time_waits_for_an_outage_and_then_for_a_vote(house):
    await against_bob(house, "30s")
    await vote(house, ANN, "e2")
    house.link_works = False
    await house.wait(45)
    house.link_works = True
    await house.wait(10)
    assert not (await house.match()).moves
    await house.wait(timing.left(await house.match(), house.time) + 1)
    assert await refusal(vote(house, CAT, "d1")) is CrowdReason.VOTE_CLOSED
    await vote(house, replace(DAN, at=house.time - 1.5), "e2")
    await house.wait(2)
    await house.play("e8")
    await house.wait(33)
    assert not timing.is_ticking(await house.match())
    await house.wait(2 * DAY)
    await vote(house, CAT, "e3")
    assert timing.left(await house.match(), house.time) == 30
    await house.wait(33)
    await house.play("e7")
    await house.wait(3 * DAY - 5)
    assert (await house.match()).result is None
    await house.wait(10)
    match = await house.match()
    assert match.result.winners == {2} and match.player(1).departure is Departure.OUT_OF_TIME
    assert not match.rated and not match.result.ratings


async def test_only_regulars_can_resign_and_a_forgotten_one_is_none(any_database_url, house):
    await against_bob(house)
    for who in (ANN, CAT, DAN):
        await vote(house, who, "e2")
    await house.wait(HOUR + 3)
    await house.play("e8")
    crowds, number = house.services.crowds, house.match_id
    assert await crowds.votes.running_in(SERVER, HERE.id) == {number: HERE}
    assert [it.id for it in await house.services.boards.played_in(HERE.id, BOB.user_id)] == [number]
    for who in (*people(4), ANN):
        assert not (await vote(house, who, RESIGN)).is_decided
    for who in (CAT, DAN):
        await house.services.forgetting.forget(who.user_id)
    await house.settle()
    assert (await house.match()).player(1).departure is Departure.RESIGNED
    assert not {CAT.user_id, DAN.user_id} & {row.user_id for row in await stored(house)}
    named = (await crowds.credits.of(await house.match()))[1]
    assert (named.voters, named.busiest[0].figure, named.best[0].player.name) == (1, 1, ANN.name)


async def test_a_typed_vote_from_before_the_board_is_late(house):
    await against_bob(house)
    await vote(house, ANN, "e2")
    await house.wait(HOUR + 3)
    await house.play("e8")
    rules.check_was_shown(await house.match(), house.time)
    with pytest.raises(Refused):
        rules.check_was_shown(await house.match(), house.time - 1)


def ask(house, who, moves, setup="korridor 2"):
    states = read_record(f"{setup}: {moves}").states()
    return house.services.fair_play.check_may_analyse(who.user_id, states)


async def test_an_opening_under_a_vote_is_kept_only_from_its_crowd(house):
    await against_bob(house)
    guard, in_a_vote = house.services.fair_play, CoachRefusal.POSITION_IN_A_VOTE
    house.services.electorate.saw(CAT.user_id, SERVER)
    house.services.electorate.saw(DAN.user_id, SERVER + 1)
    assert await refusal(ask(house, CAT, "")) is in_a_vote
    assert await ask(house, DAN, "") == set()
    await vote(house, ANN, "c3h")
    await house.wait(HOUR + 3)
    await house.play("e8")
    longer = read_record("korridor 2: c3h e8 e2 e7 e3")
    for who in (ANN, CAT):
        for moves in ("c3h e8", "f3h e8", "c3h e8 e2"):
            assert await refusal(ask(house, who, moves)) is in_a_vote
        assert await guard.check_may_study(who.user_id, longer) == set()
        assert await guard.in_play_among(who.user_id, "korridor", longer.states()) == [2]
    assert await ask(house, DAN, "c3h e8") == set()
    assert await guard.in_play_among(DAN.user_id, "korridor", longer.states()) == []
    assert await refusal(ask(house, BOB, "c3h e8")) is CoachRefusal.POSITION_IN_PLAY
    hint = guard.check_may_hint(ANN.user_id, await house.match())
    assert await refusal(hint) is CoachRefusal.NO_HINTS_WITH_A_CROWD


async def test_a_crowd_keeps_others_only_from_a_board_that_it_played_to(house):
    setup, line = "korridor 2 pawns a2 / i8", "a3 i7 a4 i6 a5 i5 a6 i4"
    await against_bob(house, record=read_record(f"{setup}:"), first=First.ME)
    moves = line.split()
    for move, reply in zip(moves[::2], moves[1::2], strict=True):
        assert await ask(house, DAN, " ".join((await house.match()).moves), setup) == set()
        if not (await vote(house, ANN, move)).is_decided:
            assert await refusal(ask(house, ANN, line, setup)) is CoachRefusal.POSITION_IN_A_VOTE
            await house.wait(HOUR + 3)
        await house.play(reply)
    assert await refusal(ask(house, DAN, line, setup)) is CoachRefusal.POSITION_IN_A_VOTE
    await vote(house, ANN, "a7")
    assert await ask(house, DAN, line, setup) == set()


async def test_a_crowd_of_one_cannot_ask_the_ai_about_a_rated_match(house):
    line = "e2 e8 e3 e7 a3h a6h c3h c6h"
    record = read_record(f"korridor 2: {line}")
    request = Request(
        game="korridor",
        club_id=SERVER,
        ai=Level.EASY,
        side=SideKind.CROWD,
        first=First.ME,
        record=record,
    )
    crowd = await house.matches.open(CAT, request, house.board_in(HERE.id))
    await house.challenge(11)
    await house.play(f"{line} g3h")
    house.match_id = crowd.id
    assert await refusal(vote(house, BOB, "g3h")) is CoachRefusal.MOVE_INTO_RATED_PLAY


async def test_a_crowd_takes_only_a_plain_clock_and_a_server(house):
    request = Request(game="wallgo", club_id=SERVER, side=SideKind.CROWD)
    assert (await house.matches.open(ANN, request)).options.clock.seconds == 90
    for wrong, reason in (
        *(({"clock": it}, Reason.NO_CLOCK_FOR_A_CROWD) for it in ("off", "tv", "5+3")),
        ({"club_id": None}, Reason.CROWD_NEEDS_A_SERVER),
        ({"players": 3}, Reason.CROWD_HAS_ONE_OPPONENT),
    ):
        assert await refusal(house.matches.open(ANN, replace(request, **wrong))) is reason


async def test_a_channel_has_room_for_so_many_games(any_database_url, house, monkeypatch):
    monkeypatch.setattr(room, "GAMES_IN_A_CHANNEL", 2)
    crowds, full = house.services.crowds, CrowdReason.CHANNEL_IS_FULL
    request = Request(game="korridor", club_id=SERVER, side=SideKind.CROWD, first=First.ME)

    def open_in(place, who=ANN, **asked):
        board = house.board_in(place.id, place=place)
        return house.matches.open(who, replace(request, **asked), board)

    def resign(match, now):
        return turns.depart(replace(match, moves=("e2", "e8")), 1, Departure.RESIGNED, now)

    def keep_standing(game):
        return crowds.standing.start(Manager(SERVER, ANN.user_id), game, "1d", Board(place=HERE))

    await keep_standing("korridor")
    first = await open_in(Place(SERVER, 11, HERE.id), ai=Level.EASY)
    lobbies = {who: (await open_in(HERE, who)).id for who in (BOB, CAT, DAN)}
    starts = (crowds.games.split(who, lobbies[who]) for who in (BOB, CAT))
    tried = await asyncio.gather(*starts, return_exceptions=True)
    assert [it.reason for it in tried if isinstance(it, Exception)] == [full]
    for asked in ({}, {"ai": Level.EASY}):
        assert await refusal(open_in(HERE, **asked)) is full
    far = Place(SERVER + 1, 20)
    invites = await open_in(far, club_id=far.club_id)
    guests = crowds.games.accept(BOB, invites.id, SERVER, ("", ""), house.board_in(HERE.id))
    assert await refusal(guests) is full
    assert (await open_in(HERE, side=None, ai=Level.EASY)).turn
    assert (await open_in(Place(SERVER, 12), ai=Level.EASY)).turn
    await keep_standing("wallgo")

    await house.services.store.change(first.id, resign)
    assert (await crowds.games.take_on(DAN, lobbies[DAN])).turn
    assert await refusal(crowds.games.again(ANN, first.id)) is full
    assert len(await crowds.votes.running_in(SERVER, HERE.id)) == 2 + 2


async def test_the_standing_game_climbs_falls_and_stops(any_database_url, house):
    services, manager = house.services, Manager(SERVER, ANN.user_id)
    standing, services.ai_seats.think = services.crowds.standing, lambda _match: None

    async def row():
        return (await standing.of(SERVER))["korridor"]

    async def end(is_won):
        def change(match, now):
            [crowd], match = match.seats.crowds, replace(match, moves=("e2", "e8"))
            return turns.depart(match, 3 - crowd if is_won else crowd, Departure.RESIGNED, now)

        await services.store.change((await row()).match_id, change)
        await house.settle()
        return await row()

    starts = [standing.start(manager, "korridor", "1d", Board(place=HERE)) for _tap in range(2)]
    refused = [
        it
        for it in await asyncio.gather(*starts, return_exceptions=True)
        if isinstance(it, Refused)
    ]
    assert [it.reason for it in refused] == [CrowdReason.STANDS_ALREADY]
    assert [(await end(is_won)).level for is_won in (True, True, False, False)] == [6, 7, 6, 5]
    assert (await row())[-3:] == (6, 2, 2)
    shown = house.wall.shown[HERE.id]
    assert (shown.id, shown.player(2).level) == ((await row()).match_id, Level.NORMAL)
    await house.wait(3 * DAY + 5)
    assert (await row())[2:] == (None, 5, 6, 2, 2)
    deserted = await services.store.load(shown.id)
    assert "Nobody voted" in words.what_follows(deserted, await standing.level_after(deserted))

    house.match_id = (await standing.start(manager, "korridor", "1h", Board(place=HERE))).id
    await house.settle()
    house.wall.broken[HERE.id] = BoardGone()
    await services.delivery.lose((await services.boards.of_match(house.match_id))[0])
    await house.settle()
    assert (await house.match()).result.ending is MatchEnding.UNREACHABLE
    assert (await row()).match_id is None
