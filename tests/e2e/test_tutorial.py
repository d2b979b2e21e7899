"""`/tutorial`, from the first lesson to a game against Easy."""

import pytest

from bot.coach.lessons import COURSES
from tests.e2e.coaching import OUTDATED, answer_to, enter_move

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


async def test_a_pupil_errs_is_corrected_and_goes_on_to_play_easy(club, game):
    page = (await club.slash(club.ann, "tutorial", game=game)).response
    for number, (lesson, (wrong, labels)) in enumerate(
        zip(COURSES[game].lessons, PUPILS[game], strict=True), 1
    ):
        if number > 1:
            await club.tap(club.ann, f"Next: {lesson.title}", page)
        assert f"lesson {number} of 5" in club.text(page)
        if wrong:
            await enter_move(club, club.ann, page, lesson.state.parse_move(wrong))
            assert lesson.correction in club.text(page)
        await club.tap(club.ann, labels[0], page)
        if number == 4:
            await club.restart()
        for label in labels[1:]:
            await club.tap(club.ann, label, page)
        assert lesson.praise in club.text(page)
    assert not club.boards()

    await club.tap(club.ann, "Play Easy", page)
    assert club.mover() is club.ann
    assert "Easy AI" in club.text()
    assert (await club.record()).setup.game == game

    other = "Korridor" if game == "wallgo" else "Wall Go"
    await club.tap(club.ann, f"Learn {other}", page)
    assert f"{other} tutorial · lesson 1 of 5" in club.text(page)


async def test_with_no_option_it_starts_on_wall_go_in_private(club):
    answer = await club.slash(club.ann, "tutorial")
    assert answer.ephemeral
    assert "Wall Go tutorial · lesson 1" in club.text(answer)
    assert (await club.picture(answer)).startswith(b"\x89PNG")


@pytest.mark.parametrize("lesson", [each for c in COURSES.values() for each in c.lessons])
def test_each_example_passes_and_every_miss_has_a_correction(lesson):
    state = lesson.state
    passing = {move for move in state.legal_moves() if lesson.passes(state, state.play(move))}
    assert state.turn == 1
    assert lesson.example in passing
    assert bool(lesson.correction) == (passing != set(state.legal_moves()))


async def test_buttons_that_no_lesson_has_are_refused(club):
    page = (await club.slash(club.ann, "tutorial")).response
    for target in (
        "lesson:chess:walk:",
        "lesson:wallgo:fly:",
        "lesson:wallgo:walk:a1",
        "lesson:wallgo:walk:=a1a2n",
        "easy:chess",
    ):
        assert OUTDATED in await answer_to(club, club.ann, page, target)
