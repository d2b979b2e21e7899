import pytest
from PIL import ImageSequence

from engine.registry import make_setup
from rendering.animation import render_replay, render_victory
from rendering.board import SMALL_SIZE
from rendering.colours import GOLD
from rendering.seats import SEAT_STYLES
from tests.rendering.pictures import Board, after, count, differ, opened, random_game


def frames(gif):
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(opened(gif))]


@pytest.mark.parametrize("game", ["wallgo", "korridor"])
def test_each_frame_of_a_replay_is_exactly_its_position(game):
    states = random_game(make_setup(game, 4), plies=30)
    gif = render_replay(states)
    assert opened(gif).info["loop"] == 0
    for frame, state in zip(frames(gif), states, strict=True):
        assert not differ(frame, Board(state, size=SMALL_SIZE).image)


def test_three_hundred_busy_moves_stay_under_two_megabytes():
    games = (random_game(make_setup("wallgo", 4), seed) for seed in range(6))
    states = [state for game in games for state in game][:301]
    gif = render_replay(states)
    assert opened(gif).n_frames == 301
    assert len(gif) < 2_000_000


def test_a_replay_needs_a_position_and_may_repeat_one():
    state = after("korridor 2:")
    assert len(frames(render_replay([state]))) == 1
    assert not differ(*frames(render_replay([state, state])))
    with pytest.raises(ValueError, match="at least one"):
        render_replay([])


def test_a_victory_loops_and_rests_on_the_crowned_board():
    state = random_game(make_setup("wallgo"))[-1]
    (winner,) = state.outcome.winners
    gif = render_victory(state, state.outcome.winners)
    first, *middle, last = frames(gif)
    assert opened(gif).info["loop"] == 0
    assert len(gif) < 400_000
    assert not differ(first, last)
    assert first.getpixel((2, 2)) == SEAT_STYLES[winner - 1].colour
    assert count(middle[len(middle) // 2], GOLD) > 10 * count(first, GOLD)


@pytest.mark.parametrize("winners", [{1}, {2}, {1, 2}, set()])
def test_the_winners_of_a_resigned_match_are_crowned(winners):
    state = after("korridor 2: e2 e8")
    board = Board(state)
    board.image = frames(render_victory(state, frozenset(winners)))[-1]
    crowned = [board.shows(GOLD, name, 0, -0.35) for name in ("e2", "e8")]
    assert crowned == [1 in winners, 2 in winners]
