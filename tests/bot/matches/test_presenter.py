from unittest.mock import AsyncMock

from bot.boards.presenter import Presenter
from bot.matches import lobby, turns
from bot.matches.model import First, Options, Player
from bot.matches.store import MatchStore
from bot.storage import schedule
from bot.storage.database import Database


async def test_an_old_board_that_lands_on_a_newer_one_is_redrawn(any_database_url):
    """One process shows the newer board, and is slow to record it. Another shows the older."""
    db = await Database.open(any_database_url)
    store = MatchStore(db, lambda: 0)
    presenter = Presenter(store, AsyncMock())
    options = Options("wallgo", players=2, first=First.ME)
    draft = lobby.draft(1, 1, options, [Player(1, "ann"), Player(2, "bob")], 0)
    older = await store.create(lobby.start(draft, 0), origin=7)
    assert (await store.create(draft, origin=7)).id == older.id
    newer = await store.change(older.id, lambda m, now: turns.play_typed(m, 1, 1, "d4", now))

    async def show_then_be_overwritten(_match):
        await presenter.present(older, AsyncMock(return_value=None))

    await presenter.present(newer, show_then_be_overwritten)

    stored = await store.load(older.id)
    assert stored.shown != stored.revision
    async with db.write() as conn:
        assert await schedule.claim_due(conn, schedule.Shards(), 0, 20, 5) == [older.id]
    await db.close()
