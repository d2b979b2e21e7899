"""`/tutorial`, from the first lesson to the map and the levels."""

from bot.chat.common.layout import MOST_COMPONENTS, Button, Card, components_in
from bot.chat.matches.games import INTERFACES
from bot.coach.lessons import COURSES
from tests.e2e.coaching import OUTDATED, answer_to, enter_move
from tests.e2e.test_whole_games import steps_to

# For each lesson: a legal move that misses the point, and the labels tapped by a good pupil.
PUPILS = {
    "wallgo": [
        (None, ["c", "c5"]),
        ("d4d5n", ["d6", "West"]),
        ("c5c4s", ["b5", "North"]),
        ("c2c1w", ["d1", "West"]),
        ("d3e3n", ["Break wall", "4", "f3", "South"]),
    ],
    "korridor": [
        ("d1", ["e2"]),
        ("d4", ["e6"]),
        ("e3", ["d5"]),
        ("e2h", ["Fence", "d", "d1━", "Confirm"]),
        ("c8", ["b9"]),
    ],
}


async def test_a_pupil_errs_is_corrected_and_climbs_through_every_lesson(club, game):
    ann, course = club.ann, COURSES[game]
    page = (await club.slash(ann, "tutorial", game=game)).response
    for number, (lesson, (wrong, labels)) in enumerate(
        zip(course.rules, PUPILS[game], strict=True), 1
    ):
        if number > 1:
            await club.tap(ann, f"Next lesson: {lesson.title}", page)
        assert f"lesson {number} of 10" in club.text(page)
        if wrong:
            await enter_move(club, ann, page, lesson.state.parse_move(wrong))
            assert lesson.correction in club.text(page)
        await club.tap(ann, labels[0], page)
        if number == 4:
            await club.restart()
        for label in labels[1:]:
            await club.tap(ann, label, page)
        assert lesson.praise in club.text(page)
    assert not club.boards() and "Play level 1" in club.buttons(page)

    page = (await club.slash(ann, "tutorial", game=game)).response
    assert "Lessons 5/10  🟡 Levels 0/16" in club.text(page)
    for lesson in course.strategy:
        await club.tap(ann, f"Next lesson: {lesson.title}", page)
        await enter_move(club, ann, page, lesson.obvious)
        assert next(iter(lesson.slips.values())) in club.text(page)
        await enter_move(club, ann, page, lesson.example)
        assert lesson.praise in club.text(page)

    await club.tap(ann, "Play level 1", page)
    assert club.mover() is ann
    assert "Easy AI" in club.text()
    assert (await club.record()).setup.game == game

    other = "Korridor" if game == "wallgo" else "Wall Go"
    await club.tap(ann, f"Learn {other}", page)
    assert f"{other} tutorial · lesson 1 of 10" in club.text(page)


def test_every_step_of_every_lesson_fits_in_a_message():
    for game, course in COURSES.items():
        for lesson in course.lessons:
            walks = {step for move in lesson.state.legal_moves() for step in steps_to(move)}
            for step in {"", *(walk for walk in walks if game == "wallgo" or len(walk) < 3)}:
                prompt = INTERFACES[game].prompt(lesson.state, step)
                around = [Card("heading", Button("Path", "")), "task", "picture", "score", "prompt"]
                assert components_in([*around, *prompt.rows]) <= MOST_COMPONENTS, (lesson, step)


async def test_with_no_option_it_starts_on_wall_go_in_private(club):
    answer = await club.slash(club.ann, "tutorial")
    assert answer.ephemeral
    assert "Wall Go tutorial · lesson 1" in club.text(answer)
    assert (await club.picture(answer)).startswith(b"\x89PNG")


async def test_buttons_that_no_lesson_has_are_refused(club):
    page = (await club.slash(club.ann, "tutorial")).response
    for target in (
        "lesson:chess:walk:",
        "lesson:wallgo:fly:",
        "lesson:wallgo:walk:a1",
        "lesson:wallgo:walk:=a1a2n",
        "easy:chess",
        "path:chess",
        "learn:chess",
        "level:wallgo:17",
        "any-level:wallgo",
        "any-lesson:wallgo",
    ):
        assert OUTDATED in await answer_to(club, club.ann, page, target)
