"""What the commands share: checked arguments, records from files, and one way to fail."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from engine.errors import Refusal, RefusalError, SetupError
from engine.game import Setup
from engine.record import MAX_FILE_BYTES, MAX_RECORD_LENGTH, Record, read_record
from engine.text import decode_text

MAX_SECONDS = 600.0
MAX_JOBS = 64
RECORD_HELP = "a record, a file that holds one, or - for standard input"


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            if low <= int(text) <= high:
                return int(text)
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"give a whole number from {low} to {high}, not {text!r}")

    return read


def seconds_argument(text: str) -> float:
    try:
        if 0 < float(text) <= MAX_SECONDS:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"give seconds above 0 and at most {MAX_SECONDS:g}, like 0.5, not {text!r}"
    )


def record_argument(text: str) -> Record:
    """The record that the text is, or that the file of that name holds."""
    try:
        if text == "-":
            return _record_in(sys.stdin.buffer)
        if _exists(text):
            with Path(text).open("rb") as file:
                return _record_in(file)
        if ":" not in text and "pawns " not in text.lower() and ("/" in text or Path(text).suffix):
            raise argparse.ArgumentTypeError(f"there is no file {text}")
        return read_record(text)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"cannot read {text}: {error.strerror}") from None
    except RefusalError as refusal:
        raise argparse.ArgumentTypeError(str(refusal)) from None


def setup_argument(text: str) -> Setup:
    try:
        record = read_record(text if ":" in text else f"{text}:")
    except RefusalError as refusal:
        raise argparse.ArgumentTypeError(str(refusal)) from None
    if record.moves:
        raise argparse.ArgumentTypeError("give a set-up without moves, like 'korridor 2'")
    return record.setup


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=whole_number(1, MAX_JOBS), default=2, help="processes to use (default: 2)"
    )


def fail(message: str) -> int:
    """Say what went wrong in one line, and give the exit status."""
    print(f"wallgo: {message}", file=sys.stderr)
    return 1


def _record_in(file: BinaryIO) -> Record:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SetupError(Refusal.RECORD_TOO_LONG, limit=MAX_RECORD_LENGTH)
    return read_record(decode_text(data))


def _exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).exists()
    except OSError:  # A long record is no possible file name.
        return False
