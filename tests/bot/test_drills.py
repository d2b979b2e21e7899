"""Which mistakes become drills, when they come back, and whose they are."""

import asyncio
from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import Pool, delete, event, select

from bot.club.export import finished_matches
from bot.coach.improving import drill_rows
from bot.coach.improving.drill import Drill, DrillStatus, Key
from bot.coach.improving.drills import DrillRefusal
from bot.coach.improving.tables import drills, reviewed_games
from bot.coach.refusals import CoachRefusal
from bot.coach.tables import reviews
from bot.devtools.bench.planted import plant, told
from bot.matches.parts.options import First, SideKind
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.refusals import Refused
from bot.times import DAY, HOUR
from engine.record import read_record
from engine.search.levels import Level
from tests.bot.house import ANN, BOB, CAT, DAN
from tests.bot.reviewed import drilled, ended, fill_reviews
from tests.bot.test_fair_play import rated

GAME = read_record("korridor 2: e2 e8 d2 e7 c3h e6 a7h f5v c2 g2h b2 e5 b3 e4")
OTHER = read_record("korridor 2: d1 d9 c1 c9 g6h b9 a2v a9 g4h a8 c2 a7")
MOVES = list(map(str, GAME.moves))


async def keys(house, user_id):
    pile = await house.services.drills.pile(user_id)
    return sorted(drill.key for drill in (*pile.due, *pile.later))


async def owners(house):
    async with house.services.db.read() as conn:
        return [set(await conn.scalars(select(it.c.user_id))) for it in (drills, reviewed_games)]


async def answer(house, key, *, right, user_id=1):
    service = house.services.drills
    asked = await service.ask(user_id, key)
    move = asked.case.mistake.better if right else asked.case.mistake.played
    return (await service.guess(user_id, asked, move))[0].drill


async def refusal(asking):
    with pytest.raises(Refused) as raised:
        await asking
    return raised.value.reason


async def test_only_clear_own_mistakes_become_drills_and_only_once(house, any_database_url):
    services = house.services
    match = await ended(services, GAME, 1, 2)
    report = await plant(services, GAME, {4: 0.15, 8: 0.2, 9: 0.5, 10: 0.4})
    for user_id, its_match in ((1, None), (3, match)):  # As a pasted record, and as an onlooker.
        await services.reviews.ask(user_id, GAME, its_match)
    await house.settle()
    assert await owners(house) == [set(), set()]

    await services.reviews.ask(1, GAME, match)
    await asyncio.gather(*(services.insights.on_review(told(1, match, report)) for _ in range(3)))
    await house.settle()
    assert (await keys(house, 1), await keys(house, 2)) == ([(1, 8), (1, 10)], [])
    assert await refusal(services.drills.ask(2, Key(1, 8))) is DrillRefusal.GONE
    assert "drill" not in str([entry async for entry in finished_matches(services.db)])

    await services.drills.set_dropped(1, Key(1, 8), dropped=True)
    await drilled(services, 1, GAME.until(12), {10: 0.4})  # The same mistake again.
    await services.insights.on_review(told(1, match, report))
    assert await keys(house, 1) == [(1, 10)]

    await services.forgetting.forget(1)
    await services.insights.on_review(told(1, match, report))  # It was still under way.
    assert await owners(house) == [set(), set()]


async def test_each_partner_of_a_pair_gets_their_own(house):
    services, people = house.services, (ANN, BOB, CAT, DAN)
    lobby = await house.matches.open(
        ANN, Request(game="korridor", side=SideKind.PAIR, first=First.ME)
    )
    for person in people[1:]:
        await house.matches.join(person, lobby.id)
    match, movers = await house.matches.start(ANN, lobby.id), []
    for move in MOVES:
        movers.append(match.mover.user_id)
        match = await house.matches.move(Caller(movers[-1]), match.id, match.position, move)
    report = await plant(services, GAME, dict.fromkeys(range(8, 12), 0.3))
    for ply in range(8, 12):
        await services.insights.on_review(told(movers[ply], match, report))
        assert await keys(house, movers[ply]) == [(match.id, ply)]


async def test_it_comes_back_after_growing_gaps_until_solved_twice(house, any_database_url):
    service, key = house.services.drills, Key(1, 8)
    await drilled(house.services, 1, GAME, {8: 0.3})
    assert (await answer(house, key, right=True)).solves == 0  # It is not due yet.
    house.time += DAY
    assert await service.count_due(1) == 1
    await answer(house, key, right=False)
    assert (await answer(house, key, right=True)).solves == await service.count_due(1) == 0
    house.time += 12 * HOUR
    await service.reveal(1, key)
    assert await service.next_due(1) is None

    house.time += DAY
    await asyncio.gather(*(answer(house, key, right=True) for _ in range(3)))
    house.time += 3 * DAY
    assert [drill.solves for drill in (await service.pile(1)).later] == [1]
    house.time += DAY
    await asyncio.gather(*(answer(house, key, right=True) for _ in range(3)))
    house.time += 100 * DAY
    await service.set_dropped(1, key, dropped=False)
    pile = await service.pile(1)
    assert (pile.due, pile.later, pile.learned) == ([], [], 1)


def test_no_run_of_answers_learns_it_sooner_than_two_solves_days_apart():
    random = Random(1)
    for _ in range(300):
        drill, now, solved_at = Drill(Key(1, 1), "wallgo", "", 0), 0, []
        while drill.status is DrillStatus.OPEN:
            now += random.choice([1, HOUR, DAY, 5 * DAY])
            before, drill = drill, drill.answered(now, right=random.random() < 0.5)
            solved_at += [now] * (drill.solves - before.solves)
            assert not drill.is_due(now)
        first, second = solved_at
        assert second - first > 3 * DAY


async def test_the_oldest_make_room(house, monkeypatch, any_database_url):
    monkeypatch.setattr(drill_rows, "MOST_DRILLS", 3)
    await drilled(house.services, 2, GAME, {8: 0.3})
    await drilled(house.services, 1, GAME, {8: 0.3, 10: 0.3})
    await drilled(house.services, 1, OTHER, {8: 0.3, 10: 0.3})
    assert (await keys(house, 1), await keys(house, 2)) == ([(2, 8), (3, 8), (3, 10)], [(1, 8)])


async def test_one_whose_review_is_lost_goes_too(house):
    await drilled(house.services, 1, GAME, {8: 0.3})
    async with house.services.db.write() as conn:
        await conn.execute(delete(reviews))
    house.time += DAY
    assert await house.services.drills.next_due(1) is None
    assert await keys(house, 1) == []


async def test_a_guests_follow_them_unless_the_seat_stays(house, any_database_url):
    services = house.services
    guest = (await services.guests.welcome("guest")).id
    await drilled(services, 1, GAME, {8: 0.3})
    await drilled(services, guest, GAME.until(13), {8: 0.3, 10: 0.3})
    against_them = await ended(services, OTHER, guest, 1)
    report = await plant(services, OTHER, {8: 0.3})
    await services.insights.on_review(told(guest, against_them, report))
    await services.guests.bring_along(guest, 1)
    assert await keys(house, 1) == [(1, 8), (2, 10)]
    assert [figures.games for figures in await services.insights.of(1)] == [0, 2]


@pytest.mark.parametrize(("user_id", "last"), [(1, None), (3, None), (1, "better"), (3, "better")])
async def test_neither_board_nor_answer_helps_a_match_between_people(house, user_id, last):
    """Ann (1) plays the rated match, and Cat (3) does not."""
    services, key = house.services, Key(1, 8)
    await drilled(services, user_id, GAME, {8: 0.3})
    await drilled(services, user_id, OTHER, {10: 0.3})
    house.time += DAY
    asked = await services.drills.ask(user_id, key)
    better = asked.case.mistake.better
    match = await rated(services, MOVES[:8] + [str(better)] * bool(last))

    in_play = CoachRefusal.POSITION_IN_PLAY if user_id == 1 else CoachRefusal.POSITION_IN_RATED_PLAY
    for door in (services.drills.offer, services.drills.ask, services.drills.reveal):
        assert await refusal(door(user_id, key)) is in_play
    assert await refusal(services.drills.guess(user_id, asked, better)) is in_play
    assert (await services.drills.next_due(user_id)).drill.key == (2, 10)
    await house.matches.resign(ANN, match.id)
    assert (await services.drills.next_due(user_id)).drill == asked.drill


async def test_against_the_ai_it_is_help_and_is_offered_last(house):
    services, key = house.services, Key(1, 8)
    await drilled(services, 1, GAME, {8: 0.3})
    await drilled(services, 1, OTHER, {10: 0.3})
    house.time += DAY
    request = Request(game="korridor", ai=Level.EASY, first=First.ME)
    house.match_id = (await house.matches.open(ANN, request)).id
    await services.store.change(house.match_id, lambda it, _: replace(it, moves=tuple(MOVES[:8])))

    assert (await services.drills.next_due(1)).drill.key == (2, 10)
    await answer(house, Key(2, 10), right=True)
    assert (await services.drills.next_due(1)).helped == {house.match_id}
    assert not (await house.match()).is_helped
    await services.drills.ask(1, key)
    assert (await house.match()).is_helped


async def test_thousands_of_games_cost_no_more_than_forty(house):
    services, steps = house.services, []

    def count_steps(connection, *_rest):
        connection.run_async(lambda raw: raw.set_progress_handler(lambda: steps.append(1), 20))

    async def steps_of(user_id):
        steps.clear()
        await services.drills.pile(user_id)
        assert (await services.insights.of(user_id))[0].games == 40
        return len(steps)

    await fill_reviews(services, 1, "wallgo", 40)
    await fill_reviews(services, 2, "wallgo", 3000)
    event.listen(Pool, "checkout", count_steps)
    try:
        assert 0 < await steps_of(2) <= await steps_of(1) + 20
    finally:
        event.remove(Pool, "checkout", count_steps)
