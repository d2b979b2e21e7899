"""The soak is only as good as its audit's eye for what went wrong."""

from dataclasses import replace
from random import Random

from bot.club.tables import ratings
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd
from bot.devtools.soak.audit import Audit
from bot.matches import lobby, turns
from bot.matches.parts.options import First, Options
from bot.matches.parts.seats import Player
from bot.services import Services
from bot.settings import Settings
from bot.storage.database import Database
from tests.bot.matches.drafts import after


async def test_each_kind_of_damage_is_found(database_url):
    db = await Database.open(database_url)
    store, audit = Services(Settings(), db, lambda: 0).store, Audit()
    options = Options("wallgo", players=2, first=First.ME)
    draft = lobby.draft(1, options, [Player.person(1, "ann"), Player.person(2, "bob")], 0)
    match = await store.create(lobby.start(draft, 0))
    await store.change(match.id, lambda match, now: after(match, "d4"))
    await store.change(match.id, lambda match, now: after(match, "d5"))
    await store.change(match.id, lambda match, now: turns.resign(match, 2, now))
    audit.sent |= {(match.id, 1, "d4"), (match.id, 2, "d5")}
    audit.seen.add((match.id, 2, "d4"))
    assert await audit.problems(db) == []

    await store.change(match.id, lambda match, _now: replace(match, moves=("c3", "d5")))
    async with db.write() as conn:
        await conn.execute(ratings.update().where(ratings.c.user_id == 1).values(games=2))
    for _ in range(2):
        audit.watch("MESSAGE_CREATE", {"content": "<@2> ran out of time in [Wall Go #1](link)."})
    kinds = [problem.partition(":")[0] for problem in await audit.problems(db)]
    assert kinds == ["lost", "unasked", "miscounted", "announced twice"]
    await db.close()


async def test_players_turn_to_the_board_that_is_left_when_theirs_is_removed():
    async with LoopbackDiscord() as discord:
        backend, crowd = discord.env.backend, Crowd(discord)
        table = crowd.add_table(crowd.add_people(discord.env.create_guild(), 1), "korridor")
        button = {"type": 2, "style": 2, "label": "e2", "custom_id": "pick:1:1:=e2"}
        row = {"type": 1, "components": [button]}
        kept, removed = (
            backend.create_message(table.channel.id, backend.bot_user.id, components=[row])
            for _ in range(2)
        )
        backend.delete_message(table.channel.id, removed.id)
        assert table.choose(Random(1)).board.message_id == kept.id
