"""`wallgo render`: the picture of a record's last position."""

import argparse
import sys
from pathlib import Path

from engine.tools.arguments import RECORD_HELP, fail, record_argument, whole_number
from rendering.board import DEFAULT_SIZE, MAX_SIZE, MIN_SIZE, render_board

_STANDARD_STREAM = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: wallgo render 'korridor 2: e2 e8 e3h' --output game.png"
    parser.add_argument("record", nargs="*", help=f"{RECORD_HELP} (the default)")
    parser.add_argument(
        "--size",
        default=str(DEFAULT_SIZE),
        help=f"width and height in pixels, {MIN_SIZE} to {MAX_SIZE} (default: %(default)s)",
    )
    parser.add_argument(
        "-o",
        "--output",
        default="board.png",
        help="the PNG file to write, or - for standard output (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    if not args.record and sys.stdin.isatty():
        return fail("give a record or a file that holds one, like: wallgo render 'korridor 2: e2'")
    try:
        size = whole_number(MIN_SIZE, MAX_SIZE)(args.size)
    except argparse.ArgumentTypeError as error:
        return fail(f"--size: {error}")
    source = " ".join(args.record) if args.record else _STANDARD_STREAM
    try:
        record = record_argument(source)
    except argparse.ArgumentTypeError as error:
        return fail(str(error))
    png = render_board(record.final_state(), size=size)
    if args.output == _STANDARD_STREAM:
        sys.stdout.buffer.write(png)
        return 0
    output = Path(args.output)
    try:
        if output.resolve() == Path(source).resolve():
            return fail(f"the picture would replace the record in {output}; name another --output")
        output.write_bytes(png)
    except OSError as error:
        return fail(f"cannot write {output}: {error.strerror}")
    print(f"wrote {output} ({size} by {size} pixels)")
    return 0
