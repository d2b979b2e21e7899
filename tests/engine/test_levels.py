from itertools import pairwise

import pytest

from engine.registry import GAMES
from engine.search.ladder import ladder, rating, rung_for
from engine.search.levels import LEVELS, Level, SearchOptions
from engine.search.player import best_lines
from tests.engine.games import after


def test_a_level_is_found_by_its_number_and_stored_by_its_name():
    assert [Level(str(number)).number for number in range(1, 17)] == list(range(1, 17))
    stored = [str(Level(text)) for text in ("1", "5", "10", "16", " Hard", "7")]
    assert stored == ["easy", "normal", "hard", "challenger", "hard", "7"]
    assert [level.above for level in LEVELS] == [*LEVELS[1:], None]


@pytest.mark.parametrize("text", ["0", "17", "-1", "", "1.5", "best"])
def test_anything_else_is_no_level(text):
    with pytest.raises(ValueError, match="not a valid Level"):
        Level(text)


@pytest.mark.parametrize("game", GAMES)
def test_the_ratings_rise_with_the_levels(game):
    assert tuple(ladder(game)) == LEVELS
    assert all(rating(game, low) < rating(game, high) for low, high in pairwise(LEVELS))


@pytest.mark.parametrize("game", GAMES)
def test_only_the_top_level_spares_effort_and_never_below_level_14(game):
    def nodes(level, effort):
        return rung_for(game, SearchOptions(Level(level), effort=effort)).nodes

    assert nodes("16", 0.5) == nodes("16", 1) / 2
    assert nodes("16", 0) == nodes("14", 1)
    assert nodes("15", 0) == nodes("15", 1)


@pytest.mark.parametrize(
    "record", ["wallgo show 2: d5 d3", "wallgo free 3:", "korridor 2: e2", "korridor 4:"]
)
def test_the_best_lines_differ_are_legal_and_come_best_first(record):
    start = after(record)
    lines = best_lines(start, 3, 0.05, length=4)
    assert len({line.moves[0] for line in lines}) == 3
    chances = [line.chances[start.turn - 1] for line in lines]
    assert chances == sorted(chances, reverse=True)
    for line in lines:
        assert sum(line.chances) == pytest.approx(1)
        assert after(f"{record} {' '.join(map(str, line.moves))}").ply == start.ply + 4
