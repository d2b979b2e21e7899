"""`/review`, the Review button, and Try it from here."""

import json
import re
import subprocess
import sys

import pytest

from bot.chat.coach import waiting
from bot.coach import coach_rows, reports
from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import until
from engine.coach.advice import analyse_each
from engine.coach.review import Grade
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

# Red stands one step from the goal at move 15, walks sideways twice, and loses.
THROWN = "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 f8 d2 g8 d1".split()  # noqa: SIM905


@pytest.fixture(autouse=True)
def _quick_coach(monkeypatch):
    hurry(monkeypatch)


@pytest.mark.own_worker
async def test_a_review_shows_progress_is_stored_and_shows_in_the_replay(club, game, monkeypatch):
    monkeypatch.setattr(waiting, "_SECONDS_BETWEEN_EDITS", 0)
    scorecard = await finished_match(club, game)
    assert "Chance to win" not in club.text(await club.slash(club.ann, "replay"))
    review = await club.tap(club.ann, "Review", scorecard)
    text = club.text(review)
    assert review.ephemeral
    assert "▰▰▰" in str(club.env.http_requests)
    assert re.search(r"(?s)\*\*ann\*\*: accuracy \*\*\d+%.*\*\*bob\*\*: accuracy \*\*\d+%", text)

    assert club.text(await club.slash(club.bob, "review")) == text
    await club.restart()
    assert club.text(await club.slash(club.cat, "review", match="#1")) == text
    pasted = await club.slash(club.dan, "review", record=record_text(game, LINES[game]).upper())
    assert "**Red**: accuracy" in club.text(pasted)
    replay = await club.slash(club.bob, "replay")
    await club.tap(club.bob, "Next", replay)
    assert re.search(r"Chance to win: 🔴 \d+%  🟦 \d+%", club.text(replay))
    assert club.env.bot.services.worker.pid is None

    await club.tap(club.bob, "Play on", replay)
    assert club.mover() is club.bob and "Hard AI" in club.text()
    assert await club.moves(club.bob) == LINES[game][:1]


@pytest.mark.usefixtures("shared_worker")
async def test_a_mistake_is_punished_searched_for_and_only_then_revealed(club):
    ann = club.ann
    page = (await club.slash(ann, "review", record=record_text("korridor", THROWN))).response
    await club.tap(ann, "See the mistakes", page)
    while "Move 15," not in club.text(page) and "Move 17," not in club.text(page):
        await club.tap(ann, "Next mistake", page)
    ply = 14 if "Move 15," in club.text(page) else 16
    played, better = THROWN[ply], f"{THROWN[ply - 2][0]}9"
    assert f"`{played}` cut the chance" in club.text(page)
    assert "Blue can answer" in club.text(page) and better not in club.text(page)
    await club.tap(ann, "Show what follows", page)
    assert "How it could go on: Blue plays" in club.text(page)

    await club.tap(ann, "Find the better move", page)
    await club.tap(ann, played, page)
    assert "is the move that was played" in club.text(page)
    await club.tap(ann, f"{better[0]}7", page)
    assert "there is better" in club.text(page)
    await club.tap(ann, better, page)
    assert f"You found it: `{better}`!\n**It wins the game.**" in club.text(page)

    # The moves that a match inherits are not its players' own.
    await club.tap(ann, "Try it from here", page)
    assert await club.moves() == THROWN[:ply]
    await club.play(better)
    text = club.text(await club.slash(ann, "review"))
    assert "No real mistakes" in text and f"took over at move {ply + 1}" in text
    assert "**ann**: accuracy **100%**" in text and "AI**: accuracy" not in text


async def test_the_three_commands_open_one_screen_whose_pages_keep_the_move(club):
    ann = club.ann
    await finished_match(club, "korridor")
    page = (await club.slash(ann, "replay")).response
    await club.choose(ann, "Go to a move", "9", message=page)
    for tab, shown in [
        ("Review", "Review · Move 9 of 12"),
        ("Analyse", "Analysis · Move 9 of 12"),
        ("Replay", "Replay · Move 9 of 12"),
        ("Analyse", "9 fences left"),
        ("Review", "Chance to win"),
        ("‹", "Review · Move 8 of 12"),
        ("Analyse", "Best moves for 🔴"),
        ("Other move", "**ann**: 8 steps to go"),
        ("b1", "Analysis · Move 9 of 9"),
        ("Replay", "`b1` pawn to b1"),
        ("Review", "Review · Move 8 of 12"),
    ]:
        await club.tap(ann, tab, page)
        assert shown in club.text(page), tab
    for command in ("review", "analyse"):
        answer = await club.slash(ann, command, match="1")
        assert "Move 12 of 12" in club.text(answer) and "Replay" in club.buttons(answer)


async def test_listeners_hear_of_a_players_own_moves_also_from_a_stored_review(club):
    await club.challenge("korridor")
    await club.play(*THROWN)
    heard = []

    async def hear(own):
        heard.append(own)

    club.env.bot.services.reviews.listeners.append(hear)
    for person in (club.ann, club.cat, club.ann, club.bob):
        await club.slash(person, "review", match="1")
    await until(lambda: len(heard) == 2)
    anns, bobs = sorted(heard, key=lambda own: own.seat)
    assert (anns.user_id, bobs.user_id) == (club.ann.id, club.bob.id)
    assert [move.ply for move in bobs.moves] == list(range(1, 18, 2))
    for person, player in ((club.ann, "ann"), (club.bob, "bob")):  # Each is led to their own.
        page = (await club.slash(person, "review")).response
        await club.tap(person, "See the mistakes", page)
        assert f"**{player}**" in club.text(page).splitlines()[0]
    last = anns.moves[-1]
    assert (last.ply, last.grade, str(last.better)) == (16, Grade.BLUNDER, "f9")
    assert last.kind.name == "WINS" and last.loss >= 0.35 and last.accuracy < anns.accuracy


async def test_a_running_match_gets_no_help_by_any_door(club, game):
    line = LINES[game]
    scorecard = await finished_match(club, game)
    review = await club.tap(club.ann, "Review", scorecard)
    digest = reports.digest_of(read_record(record_text(game, line)))
    await club.challenge(game)
    await club.play(*line[:6])

    for target in (
        f"retry:{digest}:6",
        *(f"view:m1::7:{page}:0:" for page in ("review", "mistake", "better", "find")),
        *(f"view:m1::6:{page}:0:" for page in ("play", "analysis")),
        f"view:m1::6:why:0:{line[6]}",
    ):
        assert NO_HELP in await answer_to(club, club.ann, review.response, target), target
    assert NO_HELP in club.text(await club.tap(club.bob, "Review", scorecard))
    assert NO_HELP in club.text(await club.slash(club.ann, "review"))
    assert "Chance to win" not in club.text(await club.slash(club.ann, "replay", match="1"))
    for length in (1, 6, 7):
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


@pytest.mark.own_worker
async def test_one_review_at_a_time_and_two_players_share_the_work(any_database_url, club):
    scorecard = await finished_match(club, "korridor", LINES["korridor"][:4])
    release = club.hold_the_ai()
    worker, jobs = club.env.bot.services.worker, []
    run = worker.run

    async def counted(job, *args, **options):
        jobs.append((len(args[0]) if job is analyse_each else 0, options["live"]))
        return await run(job, *args, **options)

    worker.run = counted
    anns = await club.tap(club.ann, "Review", scorecard)
    assert "Reviewing the game" in club.text(anns)
    second = await club.slash(club.ann, "review", record="korridor 2: d1")
    assert "still reviewing" in club.text(second)
    bobs = interactions.tap(club.env, club.bob, scorecard, "review:1")
    await until(lambda: bobs.response)
    release.set()
    await club.env.settle()
    assert "accuracy" in club.text(anns)
    assert club.text(anns) == club.text(bobs)
    assert not any(live for _, live in jobs)
    # A glance and a look at each position, and no more than a long look at each move.
    assert 10 <= sum(positions for positions, _ in jobs) <= 14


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


@pytest.mark.usefixtures("shared_worker")
async def test_a_review_of_the_first_release_opens_without_its_trifles(club):
    record = read_record("korridor 2: e2 d9 e3")
    review = {
        "format": 1,
        "setup": "korridor 2",
        "chances": [[0.53, 0.47], [0.52, 0.48], [0.8, 0.2], [0.8, 0.2]],
        "accuracy": [97.0, 20.0],
        "turning_points": [[0, 1, "e2", "d1", 0.01], [1, 2, "d9", "e8", 0.28]],
    }
    reasons = [["LEAVES_DISTANCE", {"own": 8, "other": 8, "seat": 2}], ["ADVANCES", {"count": 7}]]
    stored = json.dumps({"review": json.dumps(review), "reasons": reasons})
    db = club.env.bot.services.db
    await coach_rows.save_review(db, reports.digest_of(record), str(record), stored)

    page = (await club.slash(club.ann, "review", record=str(record))).response
    assert "accuracy **97%**\n" in club.text(page) and club.text(page).count("×1") == 1
    await club.tap(club.ann, "See the mistakes", page)
    assert "**Mistake** · Move 2" in club.text(page) and "from 48% to 20%" in club.text(page)
    await club.tap(club.ann, "Reveal", page)
    assert "`e8` was better" in club.text(page)
    assert set((await reports.load(db, reports.digest_of(record))).notes) == {1}


@pytest.mark.logs_errors
@pytest.mark.own_worker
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
