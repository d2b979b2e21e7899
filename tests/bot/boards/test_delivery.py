import asyncio

import pytest

from bot.boards.surface import BoardFailed, BoardGone
from bot.devtools.simulation.host import until
from bot.matches.model import Status
from bot.matches.parts.result import MatchEnding
from bot.times import DAY, HOUR
from tests.bot.house import ANN


async def test_a_board_that_keeps_failing_holds_up_nothing(any_database_url, house):
    house.wall.broken[2] = BoardFailed("500")
    await house.challenge(1, 2, clock="30s")
    for move in "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 e9".split():  # noqa: SIM905
        match = await house.play(move)
        assert house.wall.shown[1].moves == match.moves and not match.clock.stop
    assert match.result.winners == {1} and 2 not in house.wall.shown
    await house.wait(10)
    del house.wall.broken[2]
    await house.wait(10)
    assert house.wall.shown[2].result == match.result


async def test_a_slow_board_skips_to_the_latest_position(house):
    await house.challenge(1, 2)
    gate = house.wall.held[2] = asyncio.Event()
    match = await house.play("e2 e8 e3 e7", settle=False)
    assert house.wall.shown[2].moves == ()
    gate.set()
    await house.settle()
    assert house.wall.shown[1].moves == house.wall.shown[2].moves == match.moves


async def test_an_old_edit_that_lands_on_a_newer_answer_is_mended(house):
    await house.challenge(1)
    gate = house.wall.held[1] = asyncio.Event()
    await house.play("e2", settle=False)
    while 1 in house.wall.held:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    delivery, [board] = (
        house.services.delivery,
        await house.services.boards.of_match(house.match_id),
    )
    with delivery.answering(board):
        match = await house.play("e8", settle=False)
        await delivery.answer(board, [], match, house.wall.show)
    assert house.wall.shown[1].moves == ("e2", "e8")
    gate.set()
    await house.settle()
    assert house.wall.shown[1].moves == ("e2", "e8")


@pytest.mark.parametrize("sweep_seconds", [HOUR])
async def test_a_clock_stops_only_when_the_last_board_is_gone(house):
    await house.challenge(1, 2)
    house.wall.broken[1] = BoardGone("deleted")
    await house.play("e2 e8")
    assert not (await house.match()).clock.stop
    house.wall.broken[2] = BoardGone("deleted")
    assert (await house.play("e3")).clock.stop.is_lost
    await house.wait(3 * DAY + 1)
    match = await house.match()
    assert match.result.ending is MatchEnding.UNREACHABLE and not match.result.ratings
    assert not await house.services.store.of_user(ANN.user_id, [Status.PLAYING])


async def test_a_move_made_while_a_redraw_is_still_in_flight_is_shown(house):
    await house.challenge(10, clock="30s")
    house.wall.held[10] = in_flight = asyncio.Event()
    house.time += 3600
    await house.services.heartbeat.beat()
    assert await until(lambda: not house.wall.held)
    await house.play("e2", settle=False)
    in_flight.set()
    await house.settle()
    assert house.wall.shown[10].moves == ("e2",)


async def test_a_boards_last_good_moment_goes_back_with_the_hosts_clock(house):
    """A player is charged up to that moment, should the board turn out to be barred."""
    await house.challenge(10, clock="1d")
    house.time -= 3600
    await house.sweep()
    [board] = await house.services.boards.of_match(house.match_id)
    assert board.worked_at == (await house.match()).clock.began_at == house.time


async def test_downtime_does_not_put_off_the_retry_of_a_failing_board(house):
    await house.challenge(10)
    house.wall.broken[10] = BoardFailed("a hiccup")
    await house.play("e2")
    house.time += 3600
    await house.sweep()
    house.wall.broken.clear()
    await house.wait(10)
    assert house.wall.shown[10].moves == ("e2",)
