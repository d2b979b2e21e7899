"""Two real processes on one database, as during a deploy. Discord sends every event to both."""

import asyncio
from random import Random

from sqlalchemy import update

from bot.boards import board_rows
from bot.boards.tables import boards
from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import Host, until
from bot.devtools.simulation.loopback import Failure, LoopbackDiscord
from bot.devtools.simulation.players import Crowd
from bot.devtools.soak.audit import Audit, stored_boards, stored_matches
from bot.storage.database import Database


async def test_nothing_is_opened_played_rated_or_announced_twice(postgres_url):
    async with (
        LoopbackDiscord() as discord,
        Host(discord, postgres_url, speed=10, WARM_UP="false") as host,
    ):
        env, crowd, audit, random = discord.env, Crowd(discord), Audit(), Random(1)
        discord.watchers.append(audit.watch)
        people = crowd.add_people(env.create_guild(), 2)
        timed, lobby = crowd.add_table(people, "wallgo"), crowd.add_table(people[:1], "wallgo")
        against_ai = crowd.add_table(people[:1], "korridor")
        bots = await asyncio.gather(host.launch(), host.launch())
        assert await until(lambda: len(discord.sessions) == 2)
        db = await Database.open(postgres_url)

        async def play(table, taps):
            for _ in range(taps):
                assert await until(lambda: table.choose(random))
                audit.tapped(tap := table.choose(random))
                assert await discord.answer_time(table.send(tap), 60) is not None

        opened = lobby.open_match()
        await discord.answer_time(opened, 60)
        menu = interactions.buttons(env, opened.response)[0]["custom_id"].replace("join", "add-ai")
        interactions.tap(env, people[0], opened.response, menu, values=["easy"])
        against_ai.open_match(ai="easy", first="last")
        await play(against_ai, 6)
        timed.open_match(clock="30s")
        await play(timed, 8)
        assert await until(lambda: audit.announced)

        assert [await bot.stop() for bot in bots] == [0, 0]
        places = await stored_boards(db)
        kept = {places[m.id]["place_id"]: m for m in await stored_matches(db)}
        assert len(await stored_matches(db)) == 3
        assert len(kept[lobby.channel.id].players) == 2
        assert kept[timed.channel.id].result.ratings
        assert await audit.problems(db) == []
        for table in crowd:
            public = [
                m for m in env.backend.messages[table.channel.id].values() if not m.is_ephemeral
            ]
            assert [m.id for m in public if m.components] == [
                places[kept[table.channel.id].id]["message_id"]
            ]
        assert sum("Migrated" in line for line in host.log) == 1
        assert not [line for line in host.log if " ERROR " in line]
        await db.close()


async def test_each_process_does_the_owed_work_of_its_own_shards_only(postgres_url):
    async with (
        LoopbackDiscord() as discord,
        Host(discord, postgres_url, speed=10, WARM_UP="false", SHARD_COUNT="2") as host,
    ):
        crowd = Crowd(discord)
        guilds = [discord.env.create_guild(id=(1000 + shard) << 22) for shard in (0, 1)]
        tables = [crowd.add_table(crowd.add_people(guild, 2), "korridor") for guild in guilds]
        bots = await asyncio.gather(host.launch(SHARD_IDS="0"), host.launch(SHARD_IDS="1"))
        assert await until(lambda: len(discord.sessions) == 2)
        # The answers arrive, but seem not to: a retry must not post a second challenge.
        discord.failures.append(Failure("POST /interactions/*", 502, times=2, carried_out=True))
        for table in tables:
            table.open_match()
        assert await until(lambda: discord.requests["webhooks"] == 2)
        await bots[0].stop()

        db = await Database.open(postgres_url)
        async with db.write() as conn:
            await conn.execute(update(boards).values(shown=0))
            for match_id in (1, 2):
                await db.run(conn, board_rows.owing_jobs(match_id, 0, None))
        edits = discord.requests["channels"]
        assert await until(lambda: discord.requests["channels"] > edits)
        await bots[1].stop()
        assert discord.requests["channels"] == 1
        assert {b["club_id"]: b["shown"] for b in (await stored_boards(db)).values()}[
            guilds[0].id
        ] == 0
        assert [len(discord.env.backend.messages[t.channel.id]) for t in tables] == [1, 1]
        await db.close()
