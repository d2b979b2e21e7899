"""What a release stored opens whole. The dumps beside this file are never edited."""

import sqlite3
from contextlib import closing
from pathlib import Path

from bot.accounts.preferences import Notices, Preferences
from bot.clocks.controls import TimeControl
from bot.matches import turns
from bot.matches.model import Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.result import MatchEnding
from bot.services import Services
from bot.settings import Settings
from bot.storage.database import Database
from engine.search.levels import Level

ANN, DAN, SERVER = 1456074443980800025, 1456074443980800028, 1456074443980800021


async def test_a_database_of_the_first_version(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(Path(__file__).with_name("version_0001.sql").read_text(encoding="utf-8"))
    db = await Database.open(f"sqlite:///{tmp_path / 'old.db'}")
    try:
        store, preferences = Services(Settings(), db, lambda: 0).store, Preferences(db)
        finished, running, lobby = [await store.load(match_id) for match_id in (1, 2, 3)]

        assert str(finished.record) == "wallgo show 2: d5 d3 e4 c3 b2c2n"
        assert (finished.options.clock, finished.result.ending) == (
            TimeControl(86400),
            MatchEnding.LAST_SEAT_IN,
        )
        assert finished.result.ratings == ((1000, 1138), (1000, 927))
        assert (lobby.status, lobby.setup.rules) == (Status.LOBBY, "free")
        assert [(p.name, p.level) for p in lobby.players] == [("cat", None), ("", Level.HARD)]
        assert running.offers.open[-1].kind is OfferKind.DRAW
        assert str(running.record) == "korridor 2: e2 e8 e3h"

        ended = await store.change(2, lambda match, now: turns.resign(match, ANN, now))
        assert ended.result.ranks == (2, 1)
        player, server = await preferences.of_player(DAN), await preferences.of_server(SERVER)
        assert (player.language, player.marks, player.notices) == ("ko", False, Notices.OFF)
        assert (server.rules, server.clock) == ("free", TimeControl(90))
    finally:
        await db.close()
