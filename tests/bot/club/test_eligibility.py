"""What is rated, as a player who wants an unearned rating would try it."""

import asyncio
import random

import pytest

from bot.club import skill
from bot.club.eligibility import NO_SHOW_SECONDS
from bot.club.managing import Manager
from bot.club.refusals import ClubRefusal
from bot.matches.model import Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.result import Unrated
from bot.matches.service import Caller
from bot.refusals import Refused
from bot.seeks.service import Wish
from bot.times import DAY
from engine.record import read_record
from tests.bot.club.results import beat, begin, invite, table
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER


async def test_resignations_and_draws_before_everyone_has_moved_rate_nothing(house):
    match = await begin(house, ANN, BOB, "e2")
    assert (await house.matches.resign(BOB, match.id)).status is Status.CLOSED
    match = await begin(house, ANN, BOB)
    for player in (ANN, BOB):
        match = await house.matches.offer(player, match.id, OfferKind.DRAW, match.position)
    assert match.status is Status.CLOSED and await table(house) == []


async def test_the_sixth_match_of_a_day_is_unrated_and_says_so_beforehand(house):
    played = [await beat(house, ANN, BOB) for _ in range(4)]
    waiting = await invite(house, BOB, ANN)
    fifth = await begin(house, BOB, ANN, "e2 e8")
    assert fifth.rated and waiting.stakes.unrated is None

    assert (await invite(house, ANN, BOB)).stakes.unrated is Unrated.PLAYED_ENOUGH
    assert not (await house.matches.accept(ANN, waiting.id)).rated
    fifth = await house.matches.resign(BOB, fifth.id)
    assert played[-1].result.sequel_unrated is None
    assert fifth.result.sequel_unrated is Unrated.PLAYED_ENOUGH
    assert not (await beat(house, ANN, BOB)).result.ratings
    assert (await begin(house, ANN, BOB, game="wallgo")).rated
    assert (await begin(house, ANN, CAT)).rated
    house.time += DAY
    assert (await beat(house, ANN, BOB)).result.ratings
    assert [rung.games for rung in await table(house)] == [6, 6]


@pytest.mark.usefixtures("any_database_url")
async def test_challenges_accepted_together_keep_to_the_limit(house):
    await house.services.accounts.of_discord_user(ANN.user_id, "ann")
    waiting = [await invite(house, ANN, BOB) for _ in range(9)]
    started = await asyncio.gather(*(house.matches.accept(BOB, match.id) for match in waiting))
    assert sum(match.rated for match in started) == 5


async def test_aborts_are_limited_and_resigning_is_no_way_round(house):
    for _ in range(3):
        await house.matches.abort(BOB, (await begin(house, ANN, BOB)).id)
    ignored, fourth = await begin(house, CAT, BOB), await begin(house, ANN, BOB)

    with pytest.raises(Refused) as refused:
        await house.matches.abort(BOB, fourth.id)

    assert refused.value.reason is ClubRefusal.TOO_MANY_ABORTS
    assert (await house.match()).status is Status.PLAYING
    await house.matches.resign(BOB, fourth.id)
    fifth = await begin(house, DAN, BOB)
    assert (fifth.rated, fifth.stakes.unrated) == (False, Unrated.CALLS_OFF)
    await house.matches.abort(BOB, fifth.id)
    house.time += NO_SHOW_SECONDS
    assert (await house.matches.abort(BOB, ignored.id)).status is Status.CLOSED
    house.time += DAY
    assert (await begin(house, ANN, BOB)).rated


async def test_the_provisional_come_last_and_a_fresh_start_is_provisional(house):
    eve, fay = Caller(5, "eve"), Caller(6, "fay")
    for _ in range(5):
        await beat(house, eve, fay)
    for winner in (ANN, BOB, DAN):
        await beat(house, winner, CAT)

    rungs = await table(house)
    assert [(r.name, r.place, r.provisional) for r in rungs[:2]] == [
        ("cat", 1, False),
        ("eve", 2, True),
    ]
    assert rungs[0].rating < rungs[1].rating
    await house.services.forgetting.forget(CAT.user_id)
    await beat(house, CAT, ANN)
    assert all(rung.provisional for rung in await table(house))


def test_the_figure_never_falls_after_a_win_nor_rises_after_a_last_place():
    rng, would_have = random.Random(1), 0
    for _ in range(2000):
        seats = rng.choice((2, 2, 3, 4))
        pairs = [(rng.uniform(5, 50), rng.uniform(0.7, 8.3)) for _ in range(seats)]
        before = [skill.Skill(mu, s, round(1000 + 40 * (mu - 3 * s))) for mu, s in pairs]
        after = skill.rate(before, range(1, seats + 1))
        assert after[0].rating >= before[0].rating and after[-1].rating <= before[-1].rating
        would_have += round(1000 + 40 * (after[0].mu - 3 * after[0].sigma)) < before[0].rating
    assert would_have, "the sample must hold a win that the model alone would punish"


async def test_a_pasted_record_counts_in_no_figure(house):
    match = await begin(house, ANN, BOB, "e3 e7", record=read_record("korridor 2: e2 e8"))
    assert (await house.matches.resign(BOB, match.id)).result.winners == {1}

    stats = house.services.stats
    assert await stats.of_player(ANN.user_id, SERVER) == {} and await table(house) == []
    assert await stats.rivals(ANN.user_id, SERVER) == []
    assert await stats.of_server(SERVER) == {}


async def test_a_guest_is_never_rated_and_a_bar_reaches_a_running_match(house):
    guest = Caller((await house.services.accounts.new_guest("guest")).id, "guest")
    assert (await beat(house, ANN, guest)).stakes.unrated is Unrated.GUEST
    match = await begin(house, ANN, BOB, "e2 e8")
    await house.services.managing.bar(Manager(SERVER, 9), ANN.user_id, True)

    assert (await house.matches.resign(BOB, match.id)).stakes.unrated is Unrated.BARRED
    assert await table(house) == []
    assert (await beat(house, ANN, BOB, club_id=SERVER + 1)).rated


async def test_a_match_across_servers_is_rated_among_everyone_under_public_names(house):
    for caller, club_id in ((ANN, SERVER), (BOB, SERVER + 1)):
        await house.services.accounts.of_discord_user(caller.user_id, caller.name.upper())
        wish = Wish(game="korridor", club_id=club_id, anywhere=True)
        house.match_id = (await house.seeks.open(caller, wish)).match.id
    await house.play("e2 e8")
    await house.matches.resign(BOB, house.match_id)

    assert [rung.name for rung in await table(house, None)] == ["ANN", "BOB"]
    assert await table(house) == []
