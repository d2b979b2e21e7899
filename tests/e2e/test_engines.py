"""A host's engines, as players meet them in Discord."""

import pytest

from bot.app import create_bot
from bot.club.export import finished_matches
from bot.devtools.simulation import interactions
from bot.matches.parts.options import Handicap
from bot.matches.service import Caller
from bot.workers import engines
from tests.bot.workers.hosting import documented, unruly

RACER, ODD = "Racer (host’s engine)", "Odd (host’s engine)"


@pytest.fixture
def manner():
    return "fair"


@pytest.fixture
def simcord_bot(ready_database, monkeypatch, tmp_path, manner):
    monkeypatch.chdir(tmp_path)
    spare = "".join(f";Spare {n} (wallgo) = python" for n in range(6))
    odd = f"Odd (all) = {unruly(manner, tmp_path, after=3)}"
    monkeypatch.setenv("ENGINES", f"{documented(tmp_path)}; {odd}{spare}")
    return create_bot()


def choices(club, game):
    option = club.env.bot.tree.get_command(game).get_parameter("ai")
    return {choice.name: choice.value for choice in option.choices}


def offered(club):
    menus = interactions.menus(club.env, club.board)
    [menu] = [each for each in menus if each.get("placeholder") == "Add AI"]
    return [option["label"] for option in menu["options"] if "engine" in option["label"]]


async def test_the_manuals_engine_wins_a_game_that_counts_for_nothing(club):
    assert RACER not in choices(club, "wallgo") and len(choices(club, "wallgo")) <= 25
    await club.slash(club.ann, "korridor", ai=choices(club, "korridor")[RACER], first="me")
    await club.play("e8h", "d1", "c1", "b1", "a1", "a2", "a3", "a4", "a5")
    assert f"**{RACER}** wins!" in club.text() and "counts for no rating" in club.text()
    stats = club.text(await club.slash(club.ann, "stats"))
    assert "Practice" not in stats and "Former" not in stats and "All matches" not in stats
    [entry] = [each async for each in finished_matches(club.env.bot.services.db)]
    assert (entry["ai"], entry["rated"]) == ([None, "engine:Racer"], False)

    await club.tap(club.ann, "Play again")
    assert await club.moves() == ["e2"]


async def test_it_is_offered_and_seated_only_for_what_it_plays(club):
    refused = await club.slash(club.ann, "korridor", ai="engine:Racer", players=4)
    assert "does not play `korridor 4`" in club.text(refused)
    await club.slash(club.ann, "korridor", first="me")
    assert offered(club) == [RACER, ODD]
    await club.choose(club.ann, "Add AI", "engine:Racer")
    assert offered(club) == [ODD]
    await club.choose(club.ann, "Add AI", "engine:Odd")
    await club.tap(club.bob, "Join")
    assert "does not play `korridor 4`" in club.text(await club.tap(club.ann, "Start"))


@pytest.mark.parametrize(
    ("manner", "words"),
    [
        ("hang", "did not answer in time"),
        ("die", "stopped running"),
        ("flood", "wrote far too much"),
        ("babble", "gave no legal move"),
    ],
)
async def test_a_forfeit_says_why(club, monkeypatch, manner, words):
    await club.slash(club.ann, "korridor", ai="engine:Odd", first="me")
    await club.play("e2")
    if manner == "hang":
        monkeypatch.setattr(engines, "PATIENCE_SECONDS", 0.2)
    await club.play("e3")
    assert f"**{ODD}** {words}, and forfeits." in club.text() and "**ann** wins!" in club.text()
    assert "everyone" not in club.text()


@pytest.mark.parametrize("manner", ["cheat"])
async def test_at_a_table_of_four_the_ai_plays_on_for_it(club):
    await club.gather("korridor", [club.ann], ["engine:Odd", "easy", "easy"])
    await club.play("e2", "d2")
    assert "gave no legal move" in club.text() and "forfeited" in club.text()
    assert club.mover() is club.ann and len(await club.moves()) == 8


@pytest.mark.parametrize("manner", ["cheat"])
async def test_a_forfeit_before_everyone_has_moved_leaves_no_result(club):
    await club.gather("korridor", [club.ann, club.bob, club.cat], ["engine:Odd"])
    await club.play("e2", "b5", "e8")
    assert "gave no legal move" in club.text() and "No result" in club.text()


async def test_a_match_outlives_a_restart_but_not_its_engine(club, monkeypatch):
    await club.slash(club.ann, "korridor", ai="engine:Racer", first="me")
    await club.restart()
    await club.play("e2")
    assert await club.moves() == ["e2", "e8"]

    monkeypatch.delenv("ENGINES")
    await club.restart()
    assert RACER not in choices(club, "korridor")
    club.hold_the_ai()
    await club.play("e3")
    assert "is thinking" in club.text()
    await club.env.advance_time(45)
    assert f"**{RACER}** is no longer offered, and forfeits." in club.text()
    assert "no longer offers" in club.text(await club.tap(club.ann, "Play again"))


@pytest.mark.parametrize("manner", ["picky"])
async def test_it_is_tried_on_a_handicap_or_a_position_before_it_is_seated(club):
    for asked in ({"handicap": "3"}, {"from": "korridor 2 pawns e4 / e6:"}):
        refused = await club.slash(club.ann, "korridor", ai="engine:Odd", **asked)
        assert "does not play `korridor 2 " in club.text(refused)
    await club.slash(club.ann, "korridor", first="me")
    await club.choose(club.ann, "Add AI", "engine:Odd")
    await club.choose(club.ann, "Handicap", "3")
    assert "does not play `korridor 2 handicap 3`" in club.text(await club.tap(club.ann, "Start"))

    await club.slash(club.ann, "korridor", ai="engine:Racer", handicap="3", first="me")
    await club.play("e2")
    assert str(await club.record()) == "korridor 2 handicap 3: e2 e8"


@pytest.mark.parametrize("manner", ["cheat"])
async def test_as_a_partner_it_takes_its_turns_and_forfeits_only_its_own_chair(club):
    await club.slash(club.ann, "korridor", side="pair", first="me")
    await club.tap(club.bob, "Join Side B")
    await club.choose(club.ann, "Add AI to Side A", "engine:Racer")
    await club.choose(club.ann, "Add AI to Side B", "engine:Odd")
    await club.tap(club.ann, "Start")
    await club.play("e2", "e8")
    assert await club.moves() == ["e2", "e8", "e3"] and club.mover() is club.bob
    assert "gave no legal move" in club.text() and "**bob** plays on alone" in club.text()
    await club.play("e7", "e4", "d7")
    await club.slash(club.bob, "resign")
    assert f"**ann & {RACER}** win!" in club.text()
    assert f"and forfeits. **bob & {ODD}** resigned." in club.text()


@pytest.mark.parametrize("manner", ["cheat"])
async def test_with_no_person_for_a_partner_it_forfeits_the_seat_and_alone_is_blamed(club):
    await club.slash(club.ann, "korridor", side="pair", first="me")
    for side, machine in (("A", "easy"), ("B", "engine:Racer"), ("B", "engine:Odd")):
        await club.choose(club.ann, f"Add AI to Side {side}", machine)
    await club.tap(club.ann, "Start")
    await club.play("e2")
    assert "**ann & Easy AI** win!" in club.text() and "forfeited" in club.text()
    assert f"**{ODD}** gave no legal move" in club.text()


@pytest.mark.parametrize("manner", ["picky"])
async def test_it_is_tried_too_when_accepting_a_challenge_starts_the_match(club):
    await club.slash(club.ann, "korridor", side="pair", opponent=club.bob, ai="engine:Odd")
    await club.env.bot.services.matches.configure(Caller(club.ann.id), 1, handicap=Handicap(3))
    await club.env.settle()
    assert "does not play `korridor 2 handicap 3`" in club.text(await club.tap(club.bob, "Accept"))
