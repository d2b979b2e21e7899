"""`wallgo engine`: one JSON object a line in, one out. See docs/engine-protocol.md."""

import argparse
import json
import os
import sys
import traceback
from collections.abc import Iterator
from typing import Any, BinaryIO

from engine.errors import RefusalError
from engine.game import State
from engine.record import read_record
from engine.registry import GAMES
from engine.search.levels import LEVEL_WORDS, Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.arguments import MAX_SECONDS
from engine.tools.selfplay import SEEDS

MAX_REQUEST_BYTES = 65_536
MAX_THREADS = 64
_SEARCH_FIELDS = ("seconds", "seed", "threads", "allies")
_FIELDS = ("record", "level", *_SEARCH_FIELDS)
_QUOTED_LENGTH = 24

Message = dict[str, Any]


class BadRequestError(ValueError):
    pass


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'Try: echo \'{"record": "korridor 2: e2", "level": "hard"}\' | wallgo engine'


def run(args: argparse.Namespace) -> int:
    try:
        for line in _lines(sys.stdin.buffer):
            print(json.dumps(answer(line)), flush=True)
    except BrokenPipeError:
        # The caller has gone. Python would complain again when it flushes on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def answer(line: bytes) -> Message:
    try:
        return _reply(_read_request(line))
    except (BadRequestError, RefusalError) as error:
        return {"error": str(error)}
    except Exception as error:
        traceback.print_exc()
        return {"error": f"internal error: {type(error).__name__}"}


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line, cut just past the limit so that an endless one cannot fill the memory."""
    while line := stream.readline(MAX_REQUEST_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_REQUEST_BYTES)
        yield line


def _read_request(line: bytes) -> Message:
    if len(line) > MAX_REQUEST_BYTES:
        raise BadRequestError(f"a request has at most {MAX_REQUEST_BYTES} bytes")
    try:
        request = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        request = None
    if not isinstance(request, dict):
        raise BadRequestError(
            'a request is one JSON object in UTF-8, like {"record": "korridor 2: e2"}'
        )
    for field in request:
        if field not in _FIELDS:
            known = ", ".join(_FIELDS)
            raise BadRequestError(f"unknown field '{field[:_QUOTED_LENGTH]}'; use: {known}")
    if not isinstance(request.get("record"), str):
        raise BadRequestError('"record" must be a game record, like "korridor 2: e2"')
    return {field: value for field, value in request.items() if value is not None}


def _reply(request: Message) -> Message:
    state = read_record(request["record"]).final_state()
    options = _search_options(request, state)
    reply: Message = {
        "turn": state.turn,
        "legal": [str(move) for move in state.legal_moves()],
        "over": state.outcome is not None,
        "winners": sorted(state.outcome.winners) if state.outcome else [],
    }
    if GAMES[state.setup.game].keeps_score:
        reply["scores"] = list(state.scores())
    if options and not state.outcome:
        choice = choose_move(state, options)
        state.play(choice.move)
        reply |= {"move": str(choice.move), "nodes": int(choice.nodes), "depth": int(choice.depth)}
    return reply


def _search_options(request: Message, state: State) -> SearchOptions | None:
    if "level" not in request:
        if stray := [field for field in _SEARCH_FIELDS if field in request]:
            raise BadRequestError(f'"{stray[0]}" needs a "level"')
        return None
    try:
        level = Level(str(request["level"]).strip().lower())
    except ValueError:
        raise BadRequestError(f'"level" must be one of: {LEVEL_WORDS}') from None
    seconds = request.get("seconds")
    if seconds is not None and not (type(seconds) in (int, float) and 0 < seconds <= MAX_SECONDS):
        raise BadRequestError(f'"seconds" must be a number above 0 and at most {MAX_SECONDS:g}')
    seed, threads = request.get("seed", 0), request.get("threads", 1)
    if type(seed) is not int:
        raise BadRequestError('"seed" must be a whole number')
    if not _is_between(threads, 1, MAX_THREADS):
        raise BadRequestError(f'"threads" must be a whole number from 1 to {MAX_THREADS}')
    allies, players = request.get("allies", []), state.setup.players
    if not isinstance(allies, list) or not all(_is_between(seat, 1, players) for seat in allies):
        raise BadRequestError(f'"allies" must be a list of seats from 1 to {players}')
    if len(set(allies)) == players:
        raise BadRequestError('"allies" must leave at least one seat to play against')
    return SearchOptions(level, seconds, seed % SEEDS, threads, frozenset(allies))


def _is_between(value: object, low: int, high: int) -> bool:
    return type(value) is int and low <= value <= high
