"""`wallgo review`: a game's review as text, and as one picture."""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tqdm import tqdm

from bot.coach.wording import GRADE_NAMES, because, marks
from engine.coach.advice import annotate, review_game
from engine.coach.evidence import frames_of
from engine.coach.review import Mistake, Note, Review
from engine.coach.reviewer import REVIEW_SECONDS
from engine.game import Seat, State
from engine.search.player import warm_up
from engine.tools.arguments import RECORD_HELP, fail, record_argument, seconds_argument
from rendering.charts import render_chance_chart
from rendering.marks import Marks
from rendering.seats import SEAT_STYLES
from rendering.sheets import side_by_side, stack


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: wallgo review game.txt --output game.png"
    parser.add_argument("record", nargs="+", help=RECORD_HELP)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("review.png"),
        help="the PNG file to write (default: %(default)s)",
    )
    parser.add_argument(
        "--seconds",
        type=seconds_argument,
        default=REVIEW_SECONDS,
        help="about how long to think about the whole game (default: %(default)g)",
    )


def run(args: argparse.Namespace) -> int:
    source, output = " ".join(args.record), args.output
    try:
        record = record_argument(source)
    except argparse.ArgumentTypeError as error:
        return fail(str(error))
    if not record.moves:
        return fail("this record has no moves to review")
    if output.resolve() == Path(source).resolve():
        return fail(f"the picture would replace the record in {output}; name another --output")
    if not output.parent.is_dir():
        return fail(f"cannot write {output}: there is no folder {output.parent}")
    warm_up(record.setup)
    review = review_game(record, args.seconds, partial(tqdm, unit=" searches", mininterval=1))
    states = list(record.states())
    notes = {mistake: annotate(states[mistake.ply], mistake) for mistake in review.mistakes}
    print(*_report(review, states, notes), sep="\n")
    try:
        output.write_bytes(_sheet(review, states))
    except OSError as error:
        return fail(f"cannot write {output}: {error.strerror}")
    print(f"wrote {output}")
    return 0


def _report(review: Review, states: list[State], notes: dict[Mistake, Note]) -> Iterator[str]:
    for seat, accuracy in enumerate(review.accuracy, 1):
        verdict = "had no choice to make" if accuracy is None else f"accuracy {accuracy:.0f}%"
        yield f"Seat {seat}, {_colour(seat)}: {verdict}"
    if not notes:
        yield "No real mistakes: no move gave away much of a chance to win."
    for number, (mistake, note) in enumerate(notes.items(), 1):
        cost = f"chance to win {-mistake.loss:+z.0%}"
        if mistake.ground:
            cost = f"lead {-mistake.ground}"
        yield (
            f"{number}. Move {mistake.ply + 1}: {_colour(mistake.seat)} played {mistake.played} "
            f"({GRADE_NAMES[mistake.grade].lower()}, {cost}). "
            f"Better was {mistake.better}. {because(note.reason)}"
        )
        if marked := marks(frames_of(states[mistake.ply], note.reason)[0]):
            yield f"   {marked}"
        if replies := note.punishment[1:]:
            yield f"   After {mistake.played}, it could go on: {' '.join(map(str, replies))}"


def _sheet(review: Review, states: list[State]) -> bytes:
    pictures = [render_chance_chart(review.chances, [m.ply + 1 for m in review.mistakes])]
    for mistake in review.mistakes:
        moves = Marks(mistake=mistake.played), Marks(suggested=mistake.better)
        pictures.append(side_by_side([(states[mistake.ply], mark) for mark in moves]))
    return stack(pictures)


def _colour(seat: Seat) -> str:
    return SEAT_STYLES[seat - 1].name
