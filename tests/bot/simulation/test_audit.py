"""The soak is only as good as its audit's eye for what went wrong."""

from dataclasses import replace

from bot.club.ratings import Ratings
from bot.matches import lobby, turns
from bot.matches.model import First, Options, Player
from bot.matches.store import MatchStore
from bot.simulation.audit import Audit
from bot.storage.database import Database
from bot.storage.tables.club import ratings


async def test_each_kind_of_damage_is_found(database_url):
    db = await Database.open(database_url)
    store, audit = MatchStore(db, lambda: 0, Ratings(db)), Audit()
    options = Options("wallgo", players=2, first=First.ME)
    draft = lobby.draft(1, options, [Player(1, "ann"), Player(2, "bob")], 0)
    match = await store.create(lobby.start(draft, 0))
    await store.change(match.id, lambda match, now: turns.play_typed(match, 1, 1, "d4", now))
    await store.change(match.id, lambda match, now: turns.play_typed(match, 2, 2, "d5", now))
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
