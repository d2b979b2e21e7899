import asyncio
import json
from types import SimpleNamespace

from sqlalchemy import update

from bot.cli import main
from bot.club import export
from bot.matches.tables import matches
from bot.services import Services
from bot.settings import Settings
from bot.storage.database import Database
from bot.version import VERSION
from engine.record import read_record
from tests.e2e.archive import begin, end

ANN, BOB = SimpleNamespace(id=7001, name="ann"), SimpleNamespace(id=7002, name="bob")


async def fill(url, *, broken=None):
    db = await Database.open(url)
    store = Services(Settings(), db, lambda: 1_800_000_000).store
    await begin(store, 8001, 9001, "wallgo", [ANN, BOB], moves=200)
    await begin(store, 8001, 9001, "wallgo", [ANN, BOB], moves=2)
    group = await begin(store, None, 9002, "korridor", ["easy", ANN, "hard", "hard"], moves=4)
    await end(store, group, 2)
    async with db.write() as conn:
        await conn.execute(update(matches).where(matches.c.id == broken).values(details="{"))
    await db.close()


def test_each_finished_match_is_a_line_that_replays(any_database_url, capsys, monkeypatch):
    monkeypatch.setattr(export, "_BATCH", 1)
    asyncio.run(fill(any_database_url))

    assert main(["export"]) == 0

    output = capsys.readouterr().out
    whole, resigned = map(json.loads, output.splitlines())
    state = read_record(whole["record"]).final_state()
    assert (whole["scores"], whole["ending"]) == (list(state.scores()), state.outcome.ending)
    assert whole["rated"] and len(whole["moves"]) == state.ply
    moves = resigned.pop("moves")
    assert len(resigned.pop("scores")) == 4
    assert resigned == {
        "id": 3,
        "version": VERSION,
        "setup": {"game": "korridor", "players": 4, "rules": None, "breaker": False},
        "clock": None,
        "rated": False,
        "ai": ["easy", None, "hard", "hard"],
        "allies": [],
        "pasted_moves": 0,
        "record": "korridor 4: " + " ".join(moves),
        "ranks": [1, 4, 1, 1],
        "departures": [None, "resigned", None, None],
        "ending": "only_ai_left",
        "started_at": "2027-01-15T08:00:00Z",
        "ended_at": "2027-01-15T08:00:00Z",
    }
    assert not any(private in output for private in ("ann", "7001", "8001", "9001"))


def test_an_unreadable_match_is_named_and_stops_no_other(database_url, tmp_path, capsys):
    asyncio.run(fill(database_url, broken=1))
    file = tmp_path / "matches.jsonl"

    assert main(["export", str(file)]) == 1

    assert json.loads(file.read_text())["id"] == 3
    assert "match 1 cannot be read" in capsys.readouterr().err


def test_no_database_is_made_and_no_file_overwritten(database_url, tmp_path, capsys):
    file = tmp_path / "precious"
    file.write_text("kept")
    assert main(["export"]) == 1
    assert "There is no database" in capsys.readouterr().err
    asyncio.run(fill(database_url))

    assert main(["export", str(file)]) == 1

    assert file.read_text() == "kept" and "File exists" in capsys.readouterr().err
