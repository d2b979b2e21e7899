import json
import pickle
from statistics import fmean

import pytest
from PIL import Image

from engine.coach.review import (
    REVIEW_SECONDS,
    Grade,
    Review,
    build_review,
    review_jobs,
    second_looks,
)
from engine.record import read_record
from engine.registry import all_setups
from engine.search.levels import Analysis
from tests.engine.games import random_game
from tests.engine.tools.command import run

RACE = read_record("korridor 2: e2 d9 e3 c9 e4 b9 e5 a9 e6 a8 e7 a7 e8 a6 e9")


def analyses(record, losses):
    """Even chances throughout, with `losses` giving the chance and the steps lost at some plies."""
    even = (1 / record.setup.players,) * record.setup.players
    return [
        Analysis(
            state.legal_moves()[-1], even, even[0] - losses[state.ply][0], losses[state.ply][1]
        )
        if state.ply in losses
        else Analysis(played or state.legal_moves()[0], even, played and even[0], played and 0)
        for state, _, played in review_jobs(record)
    ]


def reviewed(record, losses, second=None, inherited=0):
    first, again = analyses(record, losses), analyses(record, losses | (second or {}))
    suspects = second_looks(review_jobs(record, inherited=inherited), first)
    return build_review(record, first, [again[job.state.ply] for job in suspects], inherited)


def test_mistakes_are_graded_and_listed_in_the_order_played():
    review = reviewed(RACE, {1: (0.2, 1), 3: (0.1, 1), 5: (0.4, 1)})
    found = [(m.ply, m.seat, str(m.played), str(m.better), m.grade) for m in review.mistakes]
    assert found == [
        (1, 2, "d9", "h8v", Grade.MISTAKE),
        (3, 2, "c9", "h8v", Grade.INACCURACY),
        (5, 2, "b9", "h8v", Grade.BLUNDER),
    ]
    assert review.accuracy[0] == 100 > review.accuracy[1] > 0
    assert review.chances == (*[(0.5, 0.5)] * 15, (1, 0))
    assert fmean(review.move_accuracy[1::2]) == pytest.approx(review.accuracy[1], abs=0.1)
    assert [ply for ply, it in enumerate(review.move_accuracy) if it < 100] == [1, 3, 5]


def test_a_small_drop_is_no_mistake_nor_one_that_a_longer_search_clears():
    review = reviewed(RACE, {1: (0.01, 2), 3: (-0.1, -1), 5: (0.3, 1)}, second={5: (0.02, 0)})
    assert not review.mistakes
    assert review.accuracy[1] < 100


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
    jobs = review_jobs(record)
    assert sum(job.seconds for job in jobs) <= REVIEW_SECONDS + 1e-9
    assert pickle.loads(pickle.dumps(jobs[-1])) == jobs[-1]
    review = reviewed(record, {9: (0.1, 1), 12: (0.2, 2)})
    assert review.mistakes
    assert Review.from_json(review.to_json()) == review


def test_another_format_or_a_damaged_review_is_refused():
    stored = json.loads(reviewed(RACE, {}).to_json())
    for text in (json.dumps(stored | {"format": 2}), '{"format": 1}', "[]", "{"):
        with pytest.raises(ValueError, match=r"review|Expecting"):
            Review.from_json(text)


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
