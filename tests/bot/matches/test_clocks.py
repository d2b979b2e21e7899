import pytest

from bot.boards.surface import BoardBarred, BoardFailed
from bot.matches import clocks
from bot.matches.model import Departure, MatchEnding, NewsKind, OfferKind, Status
from bot.storage.bookkeeping import heartbeats
from bot.times import HOUR
from tests.bot.house import ANN, BOB


async def left(house):
    return clocks.left(await house.match(), house.time)


async def loses_after(house, seconds):
    """Ann keeps all of that time, and has no more."""
    await house.wait(seconds - 5)
    assert (await house.match()).status is Status.PLAYING
    await house.wait(15)
    match = await house.match()
    assert match.player(1).departure is Departure.OUT_OF_TIME and match.result.winners == {2}


@pytest.fixture
async def ticking(house):
    """A rated match in which Ann has 20 of her 30 seconds left."""
    await house.challenge(1, clock="30s")
    await house.play("e2 e8")
    await house.wait(10)
    return house


async def test_a_player_who_could_move_loses_on_time(any_database_url, ticking):
    await loses_after(ticking, 20)


async def test_a_stall_is_given_back(any_database_url, ticking):
    ticking.link_works = False
    await ticking.wait(45)
    ticking.link_works = True
    await ticking.wait(5)
    assert await left(ticking) == 20
    await loses_after(ticking, 20)


@pytest.mark.parametrize("jump", [HOUR, -HOUR])
async def test_a_jump_of_the_hosts_clock_costs_nothing(any_database_url, ticking, jump):
    ticking.time += jump
    await ticking.sweep()
    assert await left(ticking) == 20
    await loses_after(ticking, 20)


async def test_after_downtime_the_time_counts_from_the_redraw(ticking):
    ticking.time += HOUR
    ticking.wall.broken[1] = BoardFailed("429")
    await ticking.wait(50)
    del ticking.wall.broken[1]
    while (await ticking.match()).stopped_at is not None:
        await ticking.wait(5)
    assert clocks.deadline(ticking.wall.shown[1]) == ticking.time + 20
    await loses_after(ticking, 20)


async def test_downtime_before_the_very_first_heartbeat_is_given_back(ticking):
    async with ticking.services.db.write() as conn:
        await conn.execute(heartbeats.delete())
    ticking.time += HOUR
    await ticking.sweep()
    assert clocks.deadline(ticking.wall.shown[1]) == ticking.time + 30
    await loses_after(ticking, 30)


async def test_a_board_found_barred_at_the_deadline_stops_the_clock(ticking):
    ticking.wall.broken[1] = BoardBarred("locked")
    await ticking.wait(120)
    match = await ticking.match()
    assert match.status is Status.PLAYING and await left(ticking) == 30


async def test_a_whole_game_clock_starts_once_everyone_has_moved(house):
    await house.challenge(1, clock="3+2")
    await house.wait(80)
    assert (await house.play("e2 e8")).banks == (180, 180)
    await house.wait(100)
    await house.play("e3")
    await house.wait(5)
    assert (await house.play("e7")).banks == (82, 177)
    await loses_after(house, 80)


@pytest.fixture
async def banked(house):
    """Ann is to move, and each has 180 seconds."""
    await house.challenge(1, clock="3+2")
    await house.play("e2 e8")
    return house


async def test_a_move_on_a_link_that_has_yet_to_beat_pays_for_no_downtime(banked):
    banked.services.outages.broke(1)
    banked.time += 5
    assert (await banked.play("e3")).banks == (182, 180)


async def test_a_takeback_before_the_next_heartbeat_pays_for_no_outage(banked):
    match = await banked.match()
    offered = await banked.matches.offer(BOB, match.id, OfferKind.TAKEBACK, match.position)
    banked.time += HOUR
    agreed = await banked.matches.answer(ANN, match.id, offered.offers[0].serial, True)
    assert (agreed.moves, agreed.banks[:1]) == (("e2",), (180,))


async def test_a_no_show_closes_the_match_without_a_result(house):
    await house.challenge(1, clock="3+2")
    await house.play("e2")
    await house.wait(95)
    match = await house.match()
    assert match.result.ending is MatchEnding.NOT_BEGUN and not match.result.ratings


async def test_the_tv_clock_moves_twice_for_a_late_player_and_then_they_lose(house):
    await house.challenge(1, game="wallgo", clock="tv")
    await house.play("d5 d3 e4 c3")
    for turn in (5, 7):
        await house.wait(95)
        match = await house.match()
        assert len(match.moves) == turn and match.moves[-1][:2] == match.moves[-1][2:4]
        await house.play(str(match.state.legal_moves()[0]))
    assert house.wall.news.count((1, NewsKind.MOVED_FOR)) == 2
    await loses_after(house, 90)
