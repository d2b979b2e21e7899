import json
import pickle
from dataclasses import replace

import pytest
from PIL import Image

from bot.coach.wording import cut
from engine.coach.review import Grade, Job, Review, accuracy_of, is_good, loss_of, mistake_of
from engine.coach.reviewer import (
    GLANCE,
    LONG_LOOK,
    MOST_LONG_LOOKS,
    MOST_MISTAKES,
    REVIEW_SECONDS,
    Reviewer,
)
from engine.record import read_record
from engine.registry import all_setups
from engine.search.levels import Analysis
from engine.search.player import analyse
from tests.engine.games import random_game
from tests.engine.tools.command import run

RACE = read_record("korridor 2: e2 d9 e3 c9 e4 b9 e5 a9 e6 a8 e7 a7 e8 a6 e9")


def answer(job, losses):
    """Even chances throughout, with `losses` giving the chance and the steps lost at some plies."""
    state, _, played = job
    even = (1 / state.setup.players,) * state.setup.players
    if played and state.ply in losses:
        chance, steps = losses[state.ply]
        return Analysis(state.legal_moves()[-1], even, even[0] - chance, steps)
    return Analysis(played or state.legal_moves()[0], even, played and even[0], played and 0)


def stages(record, losses, second=None, inherited=0):
    """Each batch with the review after it, and last the whole review."""
    reviewer, later = Reviewer(record, inherited=inherited), losses | (second or {})
    for jobs in reviewer.batches():
        is_long = jobs[0].seconds == REVIEW_SECONDS * LONG_LOOK
        reviewer.take([answer(job, later if is_long else losses) for job in jobs])
        assert reviewer.progress < 1
        yield jobs, reviewer.review()
    yield [], reviewer.review()


def reviewed(*args, **options):
    return list(stages(*args, **options))[-1][1]


def test_mistakes_are_graded_and_listed_in_the_order_played():
    review = reviewed(RACE, {1: (0.2, 1), 3: (0.1, 1), 5: (0.4, 1)})
    found = [(m.ply, m.seat, str(m.played), str(m.better), m.grade) for m in review.mistakes]
    assert found == [
        (1, 2, "d9", "h8v", Grade.MISTAKE),
        (3, 2, "c9", "h8v", Grade.INACCURACY),
        (5, 2, "b9", "h8v", Grade.BLUNDER),
    ]
    assert review.accuracy[0] == 100 > review.accuracy[1] == accuracy_of(review.costs[1::2]) > 0
    assert review.losses[:7] == (0, 0.2, 0, 0.1, 0, 0.4, 0)
    # The graph drops by what each mistake is said to cost.
    assert [row[1] for row in review.chances] == [0.5, 0.5, 0.3, 0.5, 0.4, 0.5, 0.1, *[0.5] * 8, 0]
    assert all(sum(row) == pytest.approx(1) for row in review.chances)


def test_the_graph_and_the_blunders_come_first_and_no_mistake_is_taken_back():
    steps = list(stages(RACE, {1: (0.1, 1), 11: (0.4, 1)}))
    (_, first), (_, glanced), (_, checked) = steps[0], steps[2], steps[3]
    assert first.chances[0] and first.chances[12] and not all(first.chances)
    assert all(glanced.chances) and not glanced.mistakes and glanced.accuracy == (None, None)
    assert sum(job.seconds for jobs, _ in steps[:3] for job in jobs) <= REVIEW_SECONDS * GLANCE
    assert [mistake.ply for mistake in checked.mistakes] == [11]
    assert all(review.mistake_at(11) for _, review in steps[3:]) and steps[-1][1].mistake_at(1)


def test_a_weak_opponents_blunders_crowd_out_nobody_elses_mistakes():
    record = random_game(all_setups()[0], 0)
    seats = {state.ply: state.turn for state in record.states() if 8 <= state.ply < 38}
    review = reviewed(record, {ply: (0.4 if seat == 2 else 0.15, 1) for ply, seat in seats.items()})
    assert [m.seat for m in review.mistakes].count(1) == MOST_MISTAKES / 2
    assert len(review.mistakes) == MOST_MISTAKES


def test_a_review_without_each_moves_loss_reads_it_off_the_chances():
    review = reviewed(RACE, {5: (0.4, 1)})
    chances = ((0.5, 0.5), (0.47, 0.53), *review.chances[2:])
    old = replace(review, chances=chances, losses=(), costs=())
    assert [old.judgement(ply, ply % 2 + 1)[0] for ply in (0, 2, 5)] == [0.03, 0, 0.4]


def test_a_small_drop_is_no_mistake_nor_one_that_a_longer_search_clears():
    review = reviewed(RACE, {1: (0.01, 2), 3: (-0.1, -1), 5: (0.3, 1)}, second={5: (0.02, 0)})
    assert not review.mistakes
    assert review.accuracy[1] < 100


def test_much_lost_ground_is_an_inaccuracy_and_is_stored():
    review = reviewed(RACE, {1: (0.02, 3.6), 3: (0.02, 2.9), 5: (0.3, 9)})
    found = [(m.ply, m.grade, m.ground) for m in review.mistakes]
    assert found == [(1, Grade.INACCURACY, 4), (5, Grade.MISTAKE, 0)]
    assert Review.from_json(review.to_json()) == review
    assert cut("korridor", review.mistakes[0], 0.5) == "d9 gave away about 4 steps."


@pytest.mark.parametrize(
    ("before", "after", "is_marked"),
    [(0.002, 0, True), (0.999, 0.95, True), (0, 0, False), (0.999, 0.995, False)],
)
def test_lost_ground_counts_while_people_could_still_turn_the_game(before, after, is_marked):
    job = Job(RACE.until(0).final_state(), 1, RACE.moves[0])
    found = Analysis(job.state.legal_moves()[-1], (before, 1 - before), after, 4)
    made = mistake_of(job, found)
    assert bool(made) is is_marked
    if made:
        assert not is_good(job, found, made) and is_good(job, replace(found, played_loss=1), made)


def test_inherited_moves_are_not_judged():
    review = reviewed(RACE, {1: (0.4, 3), 4: (0.3, 1)}, inherited=4)
    assert [mistake.ply for mistake in review.mistakes] == [4]
    assert review.accuracy[1] == 100
    assert Review.from_json(review.to_json()).inherited == 4


def test_an_unfinished_game_ends_on_its_last_position():
    record = read_record("korridor 4: e2")
    review = reviewed(record, {})
    assert (len(review.chances), review.accuracy) == (2, (100, None, None, None))


@pytest.mark.parametrize("setup", all_setups()[::3], ids=str)
def test_any_game_keeps_to_the_budget_and_its_review_survives_storing(setup):
    record = random_game(setup, 0)
    steps = list(stages(record, dict.fromkeys(range(9, 40), (0.2, 2)), second={9: (0, 0)}))
    jobs, review = [job for batch, _ in steps for job in batch], steps[-1][1]
    most = REVIEW_SECONDS * (1 + GLANCE + MOST_LONG_LOOKS * LONG_LOOK)
    assert sum(job.seconds for job in jobs) <= most
    assert pickle.loads(pickle.dumps(jobs[-1])) == jobs[-1]
    assert review.mistakes
    assert Review.from_json(review.to_json()) == review


def test_another_format_or_a_damaged_review_is_refused():
    stored = json.loads(reviewed(RACE, {}).to_json())
    for text in (json.dumps(stored | {"format": 2}), '{"format": 1}', "[]", "{"):
        with pytest.raises(ValueError, match=r"review|Expecting"):
            Review.from_json(text)


def test_a_missed_win_costs_all_of_it_or_nothing_as_the_move_loses_or_still_wins():
    for rival, left, loss in (("d2", "10 / 10", 1), ("d5", "10 / 0", 0)):
        state = read_record(f"korridor 2 pawns f8 / {rival} left {left}:").final_state()
        job = Job(state, 0.5, state.parse_move("g8"))
        assert loss_of(job, analyse(*job)) == pytest.approx(loss, abs=0.01)


def test_the_command_names_the_move_that_threw_the_game_away(capsys, tmp_path):
    record = "korridor 2: e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 f8 d2 g8 d1"
    output = tmp_path / "review.png"
    status, out, _ = run(capsys, "review", record, "--output", output, "--seconds", 1)
    assert status == 0
    assert "Move 15: Red played f8" in out
    assert "Better was e9. It wins the game." in out
    with Image.open(output) as sheet:
        assert sheet.height > sheet.width


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["korridor 2:"], "no moves"),
        (["korridor 2: e2 e2"], "move 2, e2"),
        (["korridor 2: e2", "-o", "/no/such/folder/review.png"], "there is no folder"),
    ],
)
def test_the_command_names_mistakes_before_it_thinks(capsys, words, message):
    status, out, err = run(capsys, "review", *words)
    assert (status, out) == (1, "")
    assert message in err
