"""What is done on a player's path, what is next, and ratings as levels."""

import json

import pytest
from sqlalchemy import text

from bot.club.practice import Progress
from bot.coach.lessons import COURSES
from bot.path.climb import Climb
from bot.storage.address import Address
from bot.storage.migrations import lock_schema
from bot.wording import scale
from engine.search import ladder
from engine.search.levels import LEVELS, Level
from rendering.mountain import PLACES
from tests.bot.club.test_practice import against
from tests.bot.house import ANN, House
from tests.e2e.released import load_dump


async def beaten(house, user_id=ANN.user_id, game="wallgo"):
    climb = await house.services.paths.of(user_id, game)
    return [level.number for level in LEVELS if climb.is_done(level)]


@pytest.mark.parametrize(
    ("passed", "levels", "expected"),
    [
        ([], [], "step"),
        ([0, 1, 3], [], "dodge"),
        (range(10), [], Level.EASY),
        ([], [1], "count"),
        (range(5, 10), [1, 3], Level.LEVEL_4),
        ([], [5], Level.LEVEL_6),
        (range(10), [1, 16], Level.LEVEL_2),
        (range(10), range(1, 17), None),
    ],
)
def test_what_is_next(passed, levels, expected):
    lessons = COURSES["korridor"].lessons
    practice = Progress("korridor", 0, 0, frozenset(LEVELS[number - 1] for number in levels))
    climb = Climb(frozenset(lessons[index].name for index in passed), practice)
    assert climb.next is (COURSES["korridor"].named(expected) or expected)


def test_the_map_has_a_place_for_every_step():
    assert {len(course.lessons) + len(LEVELS) for course in COURSES.values()} == {len(PLACES)}


async def test_only_an_honest_win_does_a_level_and_forgetting_undoes_it(house):
    for help_ in ({"hinted": True}, {"taken_back_at": 1}, {"opening": ("d4", "d5")}):
        await against(house, Level.CHALLENGER, losers=[2], **help_)
    await against(house, Level.HARD, losers=[1])
    await against(house, Level.EASY, Level.HARD, losers=[2, 1])
    assert await beaten(house) == []

    await against(house, Level.NORMAL, losers=[2])
    await against(house, Level.LEVEL_7, losers=[2])
    await against(house, Level.NORMAL, Level.NORMAL, Level.HARD, losers=[2, 3, 4])
    await house.services.paths.note_passed(ANN.user_id, COURSES["wallgo"].lessons[0])
    assert (await beaten(house), await beaten(house, game="korridor")) == ([5, 7], [])

    await house.services.forgetting.forget(ANN.user_id)
    assert not (await house.services.paths.of(ANN.user_id, "wallgo")).has_begun


@pytest.mark.parametrize(("own_game", "levels"), [(False, [1, 5]), (True, [1])])
async def test_a_guests_lessons_join_the_accounts_and_their_levels_go_with_the_rating(
    house, own_game, levels
):
    services, lessons = house.services, COURSES["wallgo"].lessons
    guest = await services.guests.welcome("")
    for user_id, passed in ((guest.id, lessons[:2]), (ANN.user_id, lessons[1:3])):
        for lesson in passed:
            await services.paths.note_passed(user_id, lesson)
    await against(house, Level.EASY, losers=[2])
    await against(house, Level.NORMAL, losers=[2])
    async with services.db.write() as conn:
        for table in ("beaten_levels", "ratings"):
            await conn.execute(text(f"UPDATE {table} SET user_id = {guest.id}"))
    if own_game:
        await against(house, Level.EASY, losers=[2])

    await services.guests.bring_along(guest.id, ANN.user_id)

    assert (await services.paths.of(ANN.user_id, "wallgo")).passed == {"place", "walk", "build"}
    assert await beaten(house) == levels
    assert not (await services.paths.of(guest.id, "wallgo")).has_begun


@pytest.mark.parametrize(("revision", "model_id"), [("0002", 9), ("0009", 33)])
async def test_the_wins_that_a_release_stored_count_unless_they_had_help(
    any_database_url, revision, model_id
):
    """Each is a copy of the release's own match against Easy."""
    await load_dump(any_database_url, revision=revision)
    stories = [
        ("easy", "win", {}),
        ("hard", "win", {}),
        ("normal", "loss", {}),
        ("challenger", "win", {"taken_back_at": 3}),
        ("challenger", "win", {"options": {"game": "korridor", "opening": ["e2"]}}),
        *[("7", "win", {}), ("8", "win", {"hinted": True})] * (revision == "0009"),
    ]
    async with Address.parse(any_database_url).connect() as conn:
        await lock_schema(conn)

        async def rows(query):
            return [dict(row) for row in (await conn.execute(text(query))).mappings()]

        async def add(table, row):
            values = ", ".join(f":{name}" for name in row)
            await conn.execute(
                text(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})"), row
            )

        [match] = await rows(f"SELECT * FROM matches WHERE id = {model_id}")
        own, ai = await rows(
            f"SELECT * FROM participants WHERE match_id = {model_id} ORDER BY seat"
        )
        match.pop("cause", None)
        ended = {"status": "finished", "ended_at": 1e9}
        for id_, (level, result, changes) in enumerate(stories, 1000):
            details = json.dumps(json.loads(match["details"]) | changes)
            await add("matches", match | ended | {"id": id_, "details": details})
            other = {"level": level, "result": "loss" if result == "win" else "win"}
            await add("participants", own | ended | {"match_id": id_, "result": result})
            await add("participants", ai | ended | {"match_id": id_} | other)
        await conn.commit()
    house = await House().open(shard=None)
    try:
        expected = [1, 7, 10] if revision == "0009" else [1, 10]
        assert await beaten(house, own["user_id"], "korridor") == expected
    finally:
        await house.services.close()


@pytest.mark.parametrize("game", COURSES)
def test_a_practice_rating_leads_with_its_level(game):
    for level in LEVELS:
        rating = ladder.rating(game, level)
        for near in (rating - 20, rating + 20):
            assert Progress(game, near).even_level is level
            assert scale.practice_change(game, rating, near) == (
                f"About level {level.number} · practice rating {near} ({near - rating:+})"
            )
    assert [scale.as_level(game, far) for far in (0, 9999)] == ["Below level 1", "Above level 16"]
