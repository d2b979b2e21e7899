import asyncio
from itertools import pairwise

import pytest

from bot.i18n import _, speaking
from bot.scheduler.service import LEASE_SECONDS, Kind, TryLater
from bot.times import HOUR
from tests.bot.house import House

KIND = Kind("test", give_up_after=100)


def listen(house, handler=None):
    """Returns the list of the jobs that the house has begun, each with its time."""
    done = []

    async def do(job):
        done.append((job.key, house.time))
        return await handler(job) if handler else None

    house.services.scheduler.register(KIND, do)
    return done


async def owe(house, key, seconds=0, scope=None):
    services = house.services
    await services.db.commit(services.scheduler.owing(KIND, key, house.time + seconds, scope))


async def test_it_sleeps_until_the_earliest_job(any_database_url, house):
    done, start = listen(house), house.time
    await owe(house, "late", 12.5)
    await owe(house, "moved", 3)
    await owe(house, "moved", 1.25)
    await house.wait(60)
    assert [(key, round(at - start, 2)) for key, at in done] == [("moved", 1.25), ("late", 12.5)]


async def test_a_job_is_owed_only_if_its_transaction_commits(house):
    done, services = listen(house), house.services
    with pytest.raises(ZeroDivisionError):
        async with services.db.write() as conn:
            await services.db.run(conn, services.scheduler.owing(KIND, 1))
            raise ZeroDivisionError
    await house.wait(10)
    assert not done


async def test_of_two_processes_one_does_each_job(any_database_url, house):
    other = await House(house.clock).open()
    ours, theirs = listen(house), listen(other)
    for number in range(100):
        await owe((house, other)[number % 2], number, 1)
    await house.wait(10)
    assert sorted(int(key) for key, _at in ours + theirs) == list(range(100))


async def test_a_job_waits_for_the_process_of_its_scope(any_database_url, house):
    await house.kill()
    even = await House(house.clock).open((0, 2))
    ours = listen(even)
    for scope in (None, 6, 7):
        await owe(even, scope, scope=scope)
    await even.wait(10)
    odd = await House(house.clock).open((1, 2))
    theirs = listen(odd)
    await even.wait(5)
    assert ({key for key, _at in ours}, [key for key, _at in theirs]) == ({"None", "6"}, ["7"])


async def test_failures_are_retried_with_a_growing_pause_and_then_given_up(house):
    async def fail(_job):
        raise TryLater

    done = listen(house, fail)
    await owe(house, 1)
    await house.wait(400)
    pauses = [round(b - a) for (_, a), (_, b) in pairwise(done)]
    assert pauses == sorted(pauses) and pauses[0] == 1 and 100 <= sum(pauses) < 160


async def test_a_job_that_is_owed_while_it_runs_runs_again(any_database_url, house):
    async def owe_once_more(_job):
        if len(done) == 1:
            await owe(house, 1)

    done = listen(house, owe_once_more)
    await owe(house, 1)
    await house.wait(1)
    assert len(done) == 2


async def test_a_long_job_keeps_its_lease_and_a_dead_process_loses_it(any_database_url, house):
    other = await House(house.clock).open()
    ours = listen(house, lambda _job: house.services.background.sleep(HOUR))
    await owe(house, 1)
    await house.settle()
    theirs = listen(other)
    await house.wait(3 * LEASE_SECONDS)
    assert (len(ours), theirs) == (1, [])
    await house.kill()
    await other.wait(LEASE_SECONDS + 1)
    assert len(theirs) == 1


async def test_a_backlog_of_one_kind_holds_up_no_other(house):
    stuck, other, done = asyncio.Event(), Kind("other"), asyncio.Event()
    listen(house, lambda _job: stuck.wait())

    async def do(_job):
        done.set()

    house.services.scheduler.register(other, do)
    for number in range(50):
        await owe(house, number)
    await house.services.db.commit(house.services.scheduler.owing(other, 1))
    await done.wait()
    assert not stuck.is_set()


async def test_a_job_does_not_speak_the_language_of_whoever_owed_it(house):
    async def speak(_job):
        spoken.append(_("Rated"))

    spoken = []
    listen(house, speak)
    with speaking("es"):
        await owe(house, 1)
    await house.wait(1)
    assert spoken == ["Rated"]
