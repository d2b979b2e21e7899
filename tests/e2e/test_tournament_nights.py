"""Whole tournaments: a real bot process, against the strict Discord on loopback."""

import asyncio
import re
from collections import Counter
from itertools import combinations

import pytest
from sqlalchemy import select

from bot.boards.tables import boards
from bot.devtools.simulation.host import until
from bot.matches.tables import matches
from bot.services import Services
from bot.settings import Settings
from bot.storage.database import Database
from bot.tournaments import entries
from bot.tournaments.rounds import BREAK_SECONDS
from tests.e2e.evening import Evening


@pytest.fixture
def clock_speed():
    """Time passes only where a story says so, however busy the machine is."""
    return 0.01


async def decide(tables):
    """All at once, as in a real round, so that the standings are not drawn after each."""
    await asyncio.gather(*(table.won_by_the_first_to_join() for table in tables))


async def next_round(live, evening, count):
    assert await until(lambda: "The next round starts" in evening.text), evening.text
    live.clock.skip(BREAK_SECONDS + 5)
    return await evening.tables(count)


async def test_an_evening_of_every_format(live):
    """In one story, since starting a bot costs as much as a small tournament."""
    await live.start()
    evening = Evening(live, 8)
    await a_swiss_for_7_with_a_no_show_a_late_entry_and_a_kill(live, evening)
    await a_knockout_for_5_a_round_robin_for_3_and_groups_for_7(live, evening)


async def a_swiss_for_7_with_a_no_show_a_late_entry_and_a_kill(live, evening):
    late = evening.people[-1]
    await evening.open(7)
    assert "Swiss" in evening.text and "7 players" in evening.text
    await evening.tap(live.ann, "Start")
    idle, *tables = await evening.tables(3)
    assert len({table.place.id for table in (idle, *tables)} - {live.channel.id}) == 3
    assert len(live.pinged(await live.sees("No game this round"))) == 1
    met = [frozenset(table.people) for table in (idle, *tables)]
    await decide(tables)
    await evening.tap(idle.people[1], "I am here")
    joined = await evening.tap(late, "Join")
    assert await until(lambda: "from the next round" in live.text(joined))
    # A jump would be given back as an outage, so the bot lives through the no-show's time.
    live.clock.speed = 15
    assert await until(lambda: "The next round starts" in evening.text)
    live.clock.speed = 0.01

    tables = await next_round(live, evening, 3)
    absent = idle.people[0]
    assert absent.name in live.text(await live.sees("Left out for not showing up"))
    assert all(absent not in table.people for table in tables)
    running = tables[-1]
    await running.play("d5", "d3")
    await decide(tables[:-1])
    await live.restart(downtime=600, kill=True)
    assert "d5 d3" in live.text(await running.slash(running.people[0], "record"))
    await running.resign(running.people[0])
    assert await until(lambda: "rating" in live.text(running.board))
    met += [frozenset(table.people) for table in tables]

    tables = await next_round(live, evening, 3)
    met += [frozenset(table.people) for table in tables]
    for table in tables:
        await table.play("d5", "d3")
        await table.resign(table.people[1])
    assert await until(lambda: "🏆" in evening.text and live.notices("🥇"))
    [last] = live.notices("🏆 ")
    assert len(set(met)) == len(evening.calls()) == 9 and any(late in pair for pair in met)
    assert "did not show up" in evening.text and len(evening.places()) == 1 + 3
    assert len(live.notices("🔔")) == 3
    scores = re.findall(r"\*\* · (\d)", evening.text)
    assert (len(scores), sum(map(int, scores))) == (8, 3 * 4)
    assert re.search(r"🥇 \S+", live.text(last))[0] in evening.text


async def a_knockout_for_5_a_round_robin_for_3_and_groups_for_7(live, evening):
    won_before = len(live.notices("**p1** wins the tournament"))

    async def hold(players, counts, **options):
        await evening.open(players, **options)
        await evening.tap(live.ann, "Start")
        seated = []
        for index, count in enumerate(counts):
            tables = await (next_round(live, evening, count) if index else evening.tables(count))
            seated.append([table.people for table in tables])
            await decide(tables)
        assert await until(lambda: "**p1** wins the tournament" in evening.text), evening.text
        assert (await live.picture(evening.message)).startswith(b"\x89PNG")
        return seated

    await hold(5, [1, 2, 1], game="korridor", format="knockout", clock="3+2")
    assert "Out:" in evening.text and live.notices("Semi-finals")

    rounds = await hold(3, [1] * 3, game="korridor", format="round-robin")
    pairs = [pair for tables in rounds for pair in tables]
    assert set(map(frozenset, pairs)) == set(map(frozenset, combinations(evening.people[:3], 2)))
    assert set(Counter(pair[0] for pair in pairs).values()) == {1}

    rounds = await hold(7, [2, 1], game="wallgo", format="knockout", seats=4)
    assert [sorted(map(len, tables)) for tables in rounds] == [[3, 4], [4]]
    assert await until(lambda: len(live.notices("**p1** wins the tournament")) == won_before + 3)


async def test_64_tables_open_within_the_rate_limits_and_no_clock_runs_before_its_board(live):
    await live.start()
    evening = Evening(live, 128)
    await evening.open(0, game="korridor", clock="90s")

    def everyone_joins(tournament, _now):
        for person in evening.people:
            tournament = entries.join(tournament, person.id, person.name)
        return tournament

    def note_post(event, message):
        if event == "MESSAGE_CREATE":
            posted_at[int(message["id"])] = live.clock.now()

    posted_at, db = {}, await Database.open(live.host.database_url)
    live.discord.watchers.append(note_post)
    await Services(Settings(), db, live.clock.now).tournaments.store.change(1, everyone_joins)
    await evening.tap(live.ann, "Start")
    tables = await evening.tables(64)
    assert Counter(person for table in tables for person in table.people) == Counter(evening.people)
    # Discord allows 50 new threads in a while, and the other boards go in the channel.
    assert len({table.place.id for table in tables} - {live.channel.id}) >= 50
    assert not live.discord.rate_limits.refused
    query = select(matches.c.seen_at, boards.c.message_id)
    async with db.read() as conn:
        rows = (await conn.execute(query.where(boards.c.match_id == matches.c.id))).all()
    await db.close()
    assert len(rows) == 64
    for seen_at, message_id in rows:
        assert seen_at >= posted_at[message_id]
