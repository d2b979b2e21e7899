"""`/review`, the Review button, and Try it from here."""

import re
import subprocess
import sys

import pytest

from bot.chat.coach import waiting
from bot.coach import reports
from bot.simulation import interactions
from bot.simulation.host import until
from bot.storage import coach_rows
from engine.record import read_record
from tests.e2e.coaching import (
    LINES,
    NO_HELP,
    OUTDATED,
    answer_to,
    finished_match,
    hurry,
    record_text,
)

TURNING_POINT = re.compile(r"Turning point \d\nMove (\d+), by .*\n❌ `(\w+)`.*\n✅ `(\w+)`")


@pytest.fixture(autouse=True)
def _quick_coach(monkeypatch):
    hurry(monkeypatch)


def retries(club, review):
    return [target for target in club.all_buttons(review) if target.startswith("retry:")]


def pictures(club, answer):
    return club.env.backend.get_message(answer.response.channel_id, answer.response.id).attachments


async def test_a_review_shows_progress_is_stored_and_can_be_played_on(club, game, monkeypatch):
    monkeypatch.setattr(waiting, "_SECONDS_BETWEEN_EDITS", 0)
    scorecard = await finished_match(club, game)
    review = await club.tap(club.ann, "Review", scorecard)
    text = club.text(review)
    assert review.ephemeral
    assert "Reviewing position 7 of 13" in str(club.env.http_requests)
    assert re.search(r"\*\*ann\*\*: accuracy \*\*\d+%.*\n.*\*\*bob\*\*: accuracy \*\*\d+%", text)
    assert 4 <= len(pictures(club, review)) <= 7
    points = TURNING_POINT.findall(text)
    assert len(points) == 3
    for number, played, better in points:
        assert LINES[game][int(number) - 1] == played != better

    await club.restart()
    assert club.text(await club.slash(club.bob, "review")) == text
    assert club.text(await club.slash(club.cat, "review", match="#1")) == text
    pasted = await club.slash(club.dan, "review", record=record_text(game, LINES[game]).upper())
    assert TURNING_POINT.findall(club.text(pasted)) == points
    assert "**Red**: accuracy" in club.text(pasted)
    assert club.env.bot.services.worker.pid is None

    for person, target, (number, _, better) in zip(
        (club.bob, club.cat, club.dan), retries(club, pasted), points, strict=True
    ):
        await answer_to(club, person, pasted.response, target)
        assert club.mover() is person
        assert "Hard AI" in club.text()
        assert await club.moves(person) == LINES[game][: int(number) - 1]
        state = (await club.record(person)).final_state()
        assert state.parse_move(better) in state.legal_moves()


async def test_a_running_match_gets_no_help_by_any_door(club, game):
    line = LINES[game]
    scorecard = await finished_match(club, game)
    review = await club.tap(club.ann, "Review", scorecard)
    number = int(TURNING_POINT.findall(club.text(review))[-1][0])
    await club.challenge(game)
    await club.play(*line[: number - 1])

    assert NO_HELP in await answer_to(club, club.ann, review.response, retries(club, review)[-1])
    assert NO_HELP in club.text(await club.tap(club.bob, "Review", scorecard))
    assert NO_HELP in club.text(await club.slash(club.ann, "review"))
    for length in (1, number - 1, number):
        pasted = record_text(game, line[:length])
        assert NO_HELP in club.text(await club.slash(club.ann, "review", record=pasted))
    assert "not over yet" in club.text(await club.slash(club.cat, "review", match="2"))

    await club.slash(club.ann, "resign")
    assert "accuracy" in club.text(await club.tap(club.bob, "Review", scorecard))


async def test_a_line_that_branches_off_a_running_match_is_refused_but_not_its_opening(club):
    line = LINES["korridor"]
    await club.challenge("korridor")
    await club.play(*line)
    branch = record_text("korridor", [*line[:-2], "d1"])
    assert NO_HELP in club.text(await club.slash(club.bob, "review", record=branch))
    other = record_text("korridor", [*line[:2], "e3"])
    await club.slash(club.bob, "korridor", ai="easy", first="me", **{"from": other})
    assert "Easy AI" in club.text()


async def test_one_review_at_a_time_and_two_players_share_the_work(any_database_url, club):
    scorecard = await finished_match(club, "korridor", LINES["korridor"][:4])
    release = club.hold_the_ai()
    worker, jobs = club.env.bot.services.worker, []
    run = worker.run

    async def counted(job, *args, **options):
        jobs.append((job.__name__, options["live"]))
        return await run(job, *args, **options)

    worker.run = counted
    anns = await club.tap(club.ann, "Review", scorecard)
    assert "Reviewing position 1 of 5" in club.text(anns)
    second = await club.slash(club.ann, "review", record="korridor 2: d1")
    assert "still reviewing" in club.text(second)
    bobs = interactions.tap(club.env, club.bob, scorecard, "review:1")
    await until(lambda: bobs.response)
    release.set()
    await club.env.settle()
    assert "accuracy" in club.text(anns)
    assert club.text(anns) == club.text(bobs)
    assert jobs.count(("analyse", False)) == 5
    assert not any(live for _, live in jobs)


async def test_a_review_ends_with_the_bot_and_can_be_asked_for_again(club):
    record = "korridor 2: e2"
    club.hold_the_ai()
    review = await club.slash(club.ann, "review", record=record)
    await club.env.bot.close()
    assert "had to stop" in club.text(review)
    await club.restart()

    # Nor does a stored review that cannot be read stand in the way.
    record = "korridor 2: e2 e8 d2"
    digest = reports.digest_of(read_record(record))
    await coach_rows.save_review(club.env.bot.services.db, digest, record, '{"review": "{}"}')
    assert "accuracy" in club.text(await club.slash(club.ann, "review", record=record))


@pytest.mark.logs_errors
async def test_a_failed_worker_leaves_no_progress_bar_and_no_lock(club):
    await club.env.bot.services.worker.close()
    for _ in range(2):
        review = await club.slash(club.ann, "review", record="korridor 2: e2")
        assert club.text(review).startswith("The coach had to stop")


async def test_what_cannot_be_reviewed_is_told_why(club):
    for options, cause in [
        ({}, "not finished a match"),
        ({"match": "77"}, "no such match"),
        ({"record": "korridor 2:"}, "no moves"),
        ({"record": "korridor 2: e2 e2"}, "stops at move 2"),
        ({"record": "hello"}, "starts with its set-up"),
        ({"match": "1", "record": "korridor 2: e2"}, "not both"),
    ]:
        answer = await club.slash(club.ann, "review", **options)
        assert cause in club.text(answer)
    assert OUTDATED in await answer_to(club, club.ann, answer.response, "retry:abc:1")


def test_the_bots_own_process_never_imports_numba():
    code = "import sys, bot.app; bot.app.create_bot(); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
