"""The clock against a plain model, which walks through a turn second by second."""

import math
from dataclasses import replace
from random import Random

import pytest

from bot.clocks.clock import Clock, SeatTime
from bot.clocks.pauses import Span
from bot.matches import timing
from bot.times import HOUR
from tests.bot.house import ANN, House

WALK = "d2 c2 b2 a2 a3 b3 c3 d3 e3 f3 g3 h3 i3 i2 h2 g2 f2"


def counted(seconds, pauses):
    return sum(not any(since <= second < until for since, until in pauses) for second in seconds)


@pytest.mark.parametrize("seed", range(5))
def test_time_used_is_every_second_that_no_pause_covers(seed):
    random = Random(seed)
    for _ in range(200):
        began, seen = random.randrange(20), random.randrange(20)
        starts = [random.randrange(100) for _ in range(random.randrange(8))]
        pauses = [Span(start, start + random.choice([0, 1, 5, 30, math.inf])) for start in starts]
        now, stop = began + random.randrange(100), sorted(random.sample(range(began, 120), 2))
        clock = Clock(began, began + seen, outages=tuple(pauses), as_of=now)
        clock = clock.stopped(stop[0], stop[0], is_lost=False).seen(stop[1])
        pauses += [(began, began + seen), stop]
        assert clock.used(now) == counted(range(began, now), pauses)

        wanted = random.randrange(1, 50)
        ended = [(since, now if until == math.inf else until) for since, until in pauses]
        moment = int(clock.reaches(wanted))
        assert counted(range(began, moment), ended) == wanted
        assert counted(range(began, moment - 1), ended) == wanted - 1


@pytest.mark.parametrize("sweep_seconds", [1])
@pytest.mark.parametrize("seed", range(6))
async def test_a_bank_is_charged_the_seconds_in_which_everything_worked(house, seed):
    """Stalls, restarts, outages and jumps of the host's clock, in any order and overlapping."""
    random, bank, slack = Random(seed), 600, 0
    await house.challenge(1, clock="10+5")
    await house.play("e2 e8")
    moves = (f"{s[0]}{s[1]} {s[0]}{10 - int(s[1])}" for s in WALK.split())
    for _ in range(40):
        event, seconds = random.randrange(7), random.choice([2, 3, 9, 40, HOUR])
        if event == 0:
            house.time += seconds * random.choice([1, -1])
            await house.sweep()
        elif event == 1:
            await house.kill()
            house.time += seconds * random.choice([1, 1, -1])
            old, house = house, House(house.clock, sweep_seconds=1)
            house.match_id, house.link_works = old.match_id, old.link_works
            await house.open()
        elif event == 2:
            house.link_works = not house.link_works
            await house.wait(1)  # Until the next probe, which dates the change to within it.
            bank, slack = bank - 1, slack + 2
        elif event == 3 and house.link_works:
            await house.play(next(moves))
            bank += 5
        else:
            for _second in range(random.randrange(8)):
                await house.wait(1)
                bank -= house.link_works
        # A stall or a restart is dated back to the last heartbeat.
        slack += 0.5 * (event < 2)
        match = await house.match()
        assert match.is_turn_of(ANN.user_id)
        assert bank - 0.01 <= timing.left(match, house.time) <= bank + slack + 0.01
        bank, slack = timing.left(match, house.time), slack * (not house.link_works)


def test_the_store_for_lag_gains_a_second_a_move_and_holds_seven():
    clock = Clock(0, 0, seats=(SeatTime(60),))
    for _ in range(10):
        clock = clock.charged(1, 0, 0, increment=0)
    assert clock.forgiven(1, 30, thought=1) == 7
    assert clock.forgiven(1, 30, thought=29.5) == 0.5
    assert clock.forgiven(1, 30, thought=31) == 0
    assert clock.charged(1, 30, 7, increment=2).seats == (SeatTime(39, lag=1),)


def test_a_shifted_clock_gives_the_same_times():
    clock = Clock(10, 12).stopped(15, 20, is_lost=True).seen(25)
    later = clock.shifted(1000)
    assert later.used(1030) == clock.used(30) == 8
    assert replace(later.shifted(-1000), as_of=5) == clock
