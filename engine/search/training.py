"""Teaching a network by self-play: rounds of games, each followed by a study of the lessons."""

import argparse
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from engine.search.optimiser import Lessons, Method, Student
from engine.search.weights import Mind, Weights, write_weights
from engine.tools.arguments import fail, whole_number

PlayGame = Callable[[Mind, np.random.Generator], Lessons]
Rounds = Iterable[tuple[int, Weights]]
"""After each round, the games that it played and the weights so far."""

COUNT = whole_number(1, 10**9)
_ROUNDS = 8
_KEPT_ROUNDS = 5
_FIRST_RATE, _SETTLING_RATE = 3e-3, 3e-4
_SETTLING_SHARE = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", type=COUNT, help="games of self-play")
    parser.add_argument("--seed", type=whole_number(0, 10**9), default=1, help="(default: 1)")
    parser.add_argument("--start", type=Path, help="weights to go on from, instead of random ones")
    parser.add_argument("--output", type=Path, required=True, help="the .npy file to write")


def teach(
    method: Method, play_game: PlayGame, games: int, seed: int, start: Path | None
) -> Iterator[tuple[int, Weights]]:
    random = np.random.default_rng(seed)
    student = Student(method, method.layout.read(start) if start else method.first_weights(random))
    each, lessons = math.ceil(games / _ROUNDS), list[Lessons]()
    for played in range(0, games, each):
        count = min(each, games - played)
        lessons.append(_joined([play_game(student.mind, random) for _ in range(count)]))
        del lessons[:-_KEPT_ROUNDS]
        study(student, _joined(lessons), method.passes, random)
        yield count, student.weights


def study(student: Student, lessons: Lessons, passes: int, random: np.random.Generator) -> None:
    order = np.concatenate([random.permutation(len(lessons)) for _ in range(passes)])
    last = math.ceil(len(order) * _SETTLING_SHARE)
    student.learn(lessons, order[:-last], (_FIRST_RATE, _SETTLING_RATE))
    student.learn(lessons, order[-last:], (_SETTLING_RATE, 0), settling=True)


def write_rounds(rounds: Rounds, games: int, output: Path) -> int:
    """Write the weights after every round, so that an interrupted run leaves usable ones."""
    try:
        output.open("ab").close()  # Better to fail now than after the first round.
    except OSError as error:
        return fail(f"cannot write {output}: {error.strerror}")
    try:
        with tqdm(total=games, unit="game", disable=None) as progress:
            for played, weights in rounds:
                write_weights(output, weights)
                progress.update(played)
    except (OSError, ValueError, EOFError) as error:
        return fail(str(error))
    print(f"Wrote {output} after {games} games.")
    return 0


def _joined(parts: list[Lessons]) -> Lessons:
    """numpy would otherwise repack the records, which the kernels would be compiled again for."""
    return np.concatenate(parts, dtype=parts[0].dtype)
