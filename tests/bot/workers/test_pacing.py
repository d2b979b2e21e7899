"""Work that arrives together is spread over turns of the loop, and over those who asked."""

import asyncio
import time

from bot.workers import pacing
from bot.workers.lanes import Lane, asker


async def test_pieces_that_fill_a_turn_let_other_work_in_between():
    done = []

    async def piece(number):
        await pacing.give_way()
        time.sleep(pacing.SLICE_SECONDS * 1.1)  # noqa: ASYNC251
        done.append(number)
        asyncio.get_running_loop().call_soon(done.append, "other")

    await asyncio.gather(*map(piece, range(4)))
    assert done[:7] == [0, "other", 1, "other", 2, "other", 3]


async def test_a_flood_from_one_asker_delays_another_by_one_job():
    lane, done = Lane("test"), []

    async def ask(who):
        asker.set(who)
        await lane.run(done.append, who)

    await asyncio.gather(*map(ask, [1] * 5 + [2]))
    assert done == [1, 2, 1, 1, 1, 1]
