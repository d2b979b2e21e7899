"""Each shipped puzzle's theme and first rating, as `wallgo puzzles rate` wrote them."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.coach.puzzles.catalogue import Difficulty, Puzzle, shipped
from engine.coach.reasons import Theme
from engine.search.levels import Level

_SOLVES_HALF = Level("1"), Level("5")
"""Of the easiest medium puzzles, and of the easiest hard ones."""


class Tag(NamedTuple):
    theme: Theme
    rating: int
    """A solver of this rating solves it one time in two."""


@dataclass(frozen=True, slots=True)
class Ratings:
    stamp: str
    """The `ai_stamp` of the AI that was measured."""
    levels: Mapping[Level, int]
    """The ratings of some levels as solvers, weakest first."""
    tags: Mapping[str, Tag]
    """By id, in the order of the puzzles' file."""

    @property
    def themes(self) -> list[Theme]:
        found = {tag.theme for tag in self.tags.values()}
        return [theme for theme in Theme if theme in found]


def ratings_file(game: str) -> Path:
    return Path(__file__).with_name(f"{game}-ratings.txt")


@cache
def ratings(game: str) -> Ratings:
    stamp, levels, *lines = ratings_file(game).read_text("utf-8").splitlines()
    pairs = (each.split("=") for each in levels.split()[1:])
    tags = {name: Tag(Theme(theme), int(rating)) for name, theme, rating in map(str.split, lines)}
    return Ratings(stamp.split()[1], {Level(level): int(rating) for level, rating in pairs}, tags)


def difficulty_of(puzzle: Puzzle) -> Difficulty:
    """By its rating. The first puzzles keep the label of their file, under which they are known."""
    if puzzle.is_open_to_all:
        return puzzle.difficulty
    rated = ratings(puzzle.game)
    bounds = [rated.levels[level] for level in _SOLVES_HALF]
    return list(Difficulty)[bisect(bounds, rated.tags[puzzle.id].rating)]


@cache
def by_difficulty(game: str, difficulty: Difficulty) -> tuple[Puzzle, ...]:
    return tuple(puzzle for puzzle in shipped(game) if difficulty_of(puzzle) is difficulty)


def write_ratings(game: str, new: Ratings) -> None:
    levels = " ".join(f"{level.number}={rating}" for level, rating in new.levels.items())
    lines = [f"ai {new.stamp}", f"levels {levels}"]
    lines += [f"{name} {theme} {rating}" for name, (theme, rating) in new.tags.items()]
    ratings_file(game).write_text("\n".join([*lines, ""]), "utf-8", newline="\n")
    ratings.cache_clear()
