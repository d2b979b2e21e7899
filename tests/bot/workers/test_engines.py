"""The processes of a host's engines: what they get, and that none outstays or harms anything."""

import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

from bot.devtools.simulation.host import until
from bot.engine_list import read_engines
from bot.workers import engines as module
from bot.workers.engines import Engines
from engine.registry import make_setup, start
from engine.search.levels import Level, SearchOptions
from engine.tools.client import EngineFaultError, Fault
from tests.bot.workers.hosting import running, started, unruly

RACE = make_setup("korridor")
KILLED_BOT = """
import asyncio, sys
from bot.engine_list import read_engines
from bot.workers.engines import Engines
asyncio.run(Engines(read_engines(sys.argv[1]), 1).learn_setups())
"""


@pytest.fixture
async def host(tmp_path):
    """Each engine is named after its manner."""
    made = []

    def host(*manners, at_once=2):
        listed = ";".join(f"{manner} = {unruly(manner, tmp_path)}" for manner in manners)
        made.append(Engines(read_engines(listed), at_once))
        return made[-1]

    yield host
    for engines in made:
        await engines.close()
    assert await until(lambda: not running(tmp_path))


def ask(engines, name, owner=1):
    asking = engines.move(name, f"{RACE}:", start(RACE), SearchOptions(Level.HARD), owner)
    return asyncio.create_task(asking)


@pytest.mark.parametrize(
    ("manner", "fault", "words"),
    [
        ("breed-die", Fault.STOPPED, "last said 'out of ideas'"),
        ("flood", Fault.FLOODED, "wrote more than"),
        ("moan", Fault.FLOODED, "wrote more than"),
        ("babble", Fault.NO_LEGAL_MOVE, "without a readable move"),
    ],
)
async def test_a_fault_is_named_and_leaves_no_process(host, tmp_path, manner, fault, words):
    with pytest.raises(EngineFaultError, match=words) as raised:
        await ask(host(manner), manner)
    assert raised.value.fault is fault
    assert started(tmp_path) and await until(lambda: not running(tmp_path))


@pytest.mark.parametrize("manner", ["cheat", "list"])
async def test_only_a_legal_move_is_passed_on(host, manner):
    with pytest.raises(EngineFaultError) as raised:
        await ask(host(manner), manner)
    assert raised.value.fault is Fault.NO_LEGAL_MOVE


async def test_one_that_hangs_holds_up_no_other_and_ends_with_its_children(host, tmp_path):
    engines = host("breed-hang", "fair")
    stuck = [ask(engines, "breed-hang", owner) for owner in range(3)]
    assert await until((tmp_path / "hanging").exists)
    assert await ask(engines, "fair") in start(RACE).legal_moves()
    assert len(running(tmp_path)) == 3
    assert engines.keeps_waiting("breed-hang") and not engines.keeps_waiting("fair")
    for task in stuck[::-1]:
        task.cancel()
    assert await until(lambda: running(tmp_path) == started(tmp_path)[2:3])


async def test_stopping_does_not_wait_for_an_answer(host, tmp_path):
    engines = host("breed-hang")
    asked = ask(engines, "breed-hang")
    assert await until((tmp_path / "hanging").exists)
    await engines.close()
    with pytest.raises(asyncio.CancelledError):
        await asked


async def test_none_outlives_a_bot_that_is_killed(tmp_path):
    command = sys.executable, "-c", KILLED_BOT, f"x = {unruly('breed-hang', tmp_path)}"
    bot = await asyncio.create_subprocess_exec(*command, env={**os.environ, "TMPDIR": tmp_path})
    assert await until((tmp_path / "hanging").exists)
    assert len(running(tmp_path)) == 2
    bot.kill()
    await bot.wait()
    assert await until(lambda: not running(tmp_path))


async def test_a_process_is_kept_until_another_needs_its_room(host, tmp_path):
    engines = host("fair", "picky", at_once=1)
    await asyncio.gather(*(ask(engines, name) for name in ("fair", "fair")))
    assert len(started(tmp_path)) == 1
    await asyncio.gather(*(ask(engines, name) for name in ("picky", "fair")))
    assert await until(lambda: running(tmp_path) == started(tmp_path)[2:])


async def test_an_idle_process_is_ended(host, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "IDLE_SECONDS", 0.1)
    await ask(host("fair"), "fair")
    assert await until(lambda: not running(tmp_path))


async def test_one_that_ends_after_each_answer_plays_on(host, tmp_path):
    engines = host("once")
    assert len({await ask(engines, "once") for _move in range(3)}) == 1
    assert len(started(tmp_path)) == 3


async def test_many_matches_of_one_owner_hold_one_place(host):
    engines, served = host("fair"), []
    asked = [ask(engines, "fair", owner) for owner in (1, 1, 1, 1, 2)]
    for number, task in enumerate(asked):
        task.add_done_callback(lambda _task, number=number: served.append(number))
    await asyncio.gather(*asked)
    assert served.index(4) == 1


async def test_it_gets_no_setting_folder_or_open_file_of_ours(host, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISCORD_TOKEN", "PGPASSWORD", "HOME", "PWD", "ENGINES"):
        monkeypatch.setenv(name, f"/our-secret-{name}")
    with (tmp_path / "wallgo.db").open("w") as database:
        os.set_inheritable(database.fileno(), True)
        engines = host("tell")
        await ask(engines, "tell")
    seen = json.loads((tmp_path / "seen").read_text())
    assert "our-secret" not in str(seen) and "PYTHONPATH" not in seen["environment"]
    assert (seen["beside"], seen["files"]) == ([], [])
    await engines.close()
    assert not await asyncio.to_thread(Path(seen["folder"]).exists)


async def test_it_is_offered_for_the_setups_that_it_turns_out_to_play(host):
    engines = host("picky", "fair")
    await engines.learn_setups()
    assert engines.playing(RACE) == ["picky", "fair"]
    assert engines.playing(make_setup("korridor", 4), make_setup("wallgo")) == ["fair"]


async def test_one_that_hangs_on_a_handicap_is_waited_for_only_once(host, monkeypatch):
    engines, helped = host("hang"), make_setup("korridor", handicap=3)
    asked, move = [], engines.move
    monkeypatch.setattr(module, "FIRST_PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(engines, "move", lambda *args: asked.append(args) or move(*args))
    taps = (engines.understands("hang", helped, owner) for owner in range(3))
    assert await asyncio.gather(*taps) == [False] * 3
    assert not await engines.understands("hang", helped, 1) and len(asked) == 1


async def test_a_missing_program_is_not_offered_and_stops_nothing(caplog):
    engines = Engines(read_engines("Gone (korridor) = ./no/such/engine"), 1)
    await engines.learn_setups()
    assert engines.playing(RACE) == [] and "Gone is not offered" in caplog.text
