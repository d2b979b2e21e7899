"""Each game's table of the handicaps that make its levels even. It needs no numba."""

import csv
from bisect import bisect
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.registry import GAMES
from engine.search.ladder import ladder, ladder_file


class Table(NamedTuple):
    """`engine/<game>/ai/handicaps.csv`, which `wallgo bench handicaps --write` measures."""

    stamp: str
    """The `ai_stamp` of the AI that played."""
    rows: list[list[float]]
    """For each level, what it needs against itself and each level above. Past the game's largest
    handicap, none is enough."""

    def between(self, place: float, gap: float) -> float:
        """Places on the ladder count from 0, and may lie between levels."""

        def needed(level: int, steps: int) -> float:
            # Near the top, the nearest pair of levels that is as far apart stands in.
            steps = min(steps, len(self.rows) - 1)
            return self.rows[min(level, len(self.rows) - 1 - steps)][steps]

        (level, up), (steps, further) = divmod(place, 1), divmod(gap, 1)
        return sum(
            needed(int(level) + higher, int(steps) + wider) * share * other
            for higher, share in enumerate((1 - up, up))
            for wider, other in enumerate((1 - further, further))
        )


def table_file(game: str) -> Path:
    return ladder_file(game).with_name("handicaps.csv")


@cache
def table(game: str) -> Table:
    with table_file(game).open(encoding="utf-8", newline="") as file:
        heading, *rows = csv.reader(file)
    return Table(heading[0].split()[-1], [list(map(float, filter(None, row[1:]))) for row in rows])


def write_table(game: str, new: Table) -> None:
    width = len(new.rows)
    lines = [[f"level of {new.stamp}", *(f"+{steps}" for steps in range(width))]]
    for number, row in enumerate(new.rows, 1):
        lines.append([str(number), *(f"{it:.1f}" for it in row), *[""] * (width - len(row))])
    with table_file(game).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(lines)
    table.cache_clear()


def needed(game: str, helped: float, other: float) -> float:
    """What makes two ratings even, with the `helped` one in seat 1. It may be more than allowed."""
    low, high = _place(game, helped), _place(game, other)
    return table(game).between(max(low, 0), high - low) if high > low else 0


def even_handicap(game: str, helped: float, other: float) -> int:
    return min(round(needed(game, helped, other)), GAMES[game].most_handicap)


def _place(game: str, rating: float) -> float:
    """Beyond the ladder's ends, its first and last steps go on."""
    ratings = [rung.rating for rung in ladder(game).values()]
    below = min(max(bisect(ratings, rating) - 1, 0), len(ratings) - 2)
    return below + (rating - ratings[below]) / (ratings[below + 1] - ratings[below])
