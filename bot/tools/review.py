"""`wallgo review`: a game's review as text, and as one picture."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from engine.coach.hints import explain
from engine.coach.review import REVIEW_SECONDS, Review, build_review, review_jobs
from engine.game import Seat, State
from engine.search.player import analyse, warm_up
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
    jobs = tqdm(review_jobs(record, args.seconds), unit="position", mininterval=1)
    review = build_review(record, [analyse(*job) for job in jobs])
    states = list(record.states())
    print(*_report(review, states), sep="\n")
    try:
        output.write_bytes(_sheet(review, states))
    except OSError as error:
        return fail(f"cannot write {output}: {error.strerror}")
    print(f"wrote {output}")
    return 0


def _report(review: Review, states: list[State]) -> Iterator[str]:
    for seat, accuracy in enumerate(review.accuracy, 1):
        verdict = "had no choice to make" if accuracy is None else f"accuracy {accuracy:.0f}%"
        yield f"Seat {seat}, {_colour(seat)}: {verdict}"
    if not review.turning_points:
        yield "No move gave anything away."
    for number, point in enumerate(review.turning_points, 1):
        why = explain(states[point.ply], point.better)
        details = {
            name: _colour(int(value)) if name == "seat" else value
            for name, value in why.details.items()
        }
        yield (
            f"{number}. Move {point.ply + 1}: {_colour(point.seat)} played {point.played} "
            f"(chance to win {-point.loss:+z.0%}). "
            f"Better was {point.better}. {why.kind.value.format(**details)}"
        )


def _sheet(review: Review, states: list[State]) -> bytes:
    pictures = [render_chance_chart(review.chances, [p.ply + 1 for p in review.turning_points])]
    for point in review.turning_points:
        marks = Marks(mistake=point.played), Marks(suggested=point.better)
        pictures.append(side_by_side([(states[point.ply], mark) for mark in marks]))
    return stack(pictures)


def _colour(seat: Seat) -> str:
    return SEAT_STYLES[seat - 1].name
