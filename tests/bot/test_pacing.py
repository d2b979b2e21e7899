"""Work that arrives together is spread over turns of the loop, and over those who asked."""

import asyncio
import time

from bot import pacing
from bot.workers.lanes import Lane


async def test_pieces_that_each_fill_a_turn_get_one_each():
    turns, turn = [], 0

    async def piece():
        await pacing.give_way()
        time.sleep(pacing.SLICE_SECONDS * 1.1)  # noqa: ASYNC251
        turns.append(turn)

    pieces = asyncio.gather(*(piece() for _ in range(4)))
    while not pieces.done():
        turn += 1
        await asyncio.sleep(0)
    assert len(set(turns)) == 4


async def test_a_flood_from_one_asker_delays_another_by_one_job():
    lane, done = Lane("test"), []

    async def ask(who):
        pacing.asker.set(who)
        await lane.run(done.append, who)

    await asyncio.gather(*map(ask, [1] * 5 + [2]))
    assert done == [1, 2, 1, 1, 1, 1]


async def test_a_rush_waits_for_whoever_has_the_right_of_way(monkeypatch):
    monkeypatch.setattr(pacing, "SLICE_SECONDS", 0)
    monkeypatch.setattr(pacing, "_LONGEST_WAIT_SECONDS", 60)
    done = []

    async def writer():
        with pacing.right_of_way():
            for _ in range(10):
                await asyncio.sleep(0)
                await pacing.give_way()
            done.append("writer")

    async def piece(number):
        await pacing.give_way()
        done.append(number)

    await asyncio.gather(writer(), *map(piece, range(3)))
    assert done == [0, "writer", 1, 2]


async def test_a_rush_from_one_asker_keeps_nobody_else_waiting(monkeypatch):
    monkeypatch.setattr(pacing, "SLICE_SECONDS", 0)
    done = []

    async def piece(who):
        pacing.asker.set(who)
        await pacing.give_way()
        done.append(who)

    await asyncio.gather(*map(piece, [1] * 50 + [2]))
    assert done.index(2) <= 2
