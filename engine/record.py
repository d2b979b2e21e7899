"""Game records: one line holding the set-up, a colon and the moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from engine.errors import RecordMoveError, Refusal, RefusalError, SetupError
from engine.game import Move, Setup, State
from engine.reading.heading import read_heading
from engine.reading.moves import MoveReader
from engine.reading.words import HEADING, NAME
from engine.reading.wrapping import unwrap
from engine.registry import GAMES, all_setups, make_setup, start
from engine.text import normalise

MAX_RECORD_LENGTH = 6000
MAX_FILE_BYTES = 4 * (MAX_RECORD_LENGTH + 2)
"""Enough for a record one character past the limit in any encoding, so that it is still refused."""

_FOREIGN_POSITION = re.compile(r"(?:[^/]*/){3}[\s0-9,]+/\s*[0-9]\s*")
_MOVES_THAT_TELL_A_SETUP = 4
_TEXT_THAT_TELLS_A_SETUP = 300


@dataclass(frozen=True, slots=True)
class Record:
    setup: Setup
    moves: tuple[Move, ...] = ()

    def __str__(self) -> str:
        return " ".join([f"{self.setup}:", *map(str, self.moves)])

    def states(self) -> Iterator[State]:
        """The start, then the position after each move."""
        state = start(self.setup)
        yield state
        for move in self.moves:
            state = state.play(move)
            yield state

    def final_state(self) -> State:
        *_, state = self.states()
        return state

    def until(self, ply: int) -> Self:
        return type(self)(self.setup, self.moves[:ply])

    def then(self, *moves: Move) -> Self:
        return type(self)(self.setup, (*self.moves, *moves))


def read_record(text: str, default: Setup | None = None) -> Record:
    """Read and check a record as people type or paste it. Raises RefusalError.

    `default` is the set-up of a bare list of moves, where the command names the game.
    """
    # One character may stand for many, as "…" does for three.
    if len(text) > MAX_RECORD_LENGTH or len(text := normalise(text)) > MAX_RECORD_LENGTH:
        raise SetupError(Refusal.RECORD_TOO_LONG, limit=MAX_RECORD_LENGTH)
    unwrapped = unwrap(text)
    setup, rest = read_heading(unwrapped.text, unwrapped.tags, default)
    game = GAMES[setup.game]
    if _FOREIGN_POSITION.fullmatch(rest):
        raise SetupError(Refusal.FOREIGN_POSITION, example=game.positions.example)
    failures = []
    for reading in game.readings(rest):
        reader = MoveReader(setup, reading)
        try:
            moves = reader.read()
        except RecordMoveError as failure:
            failures.append((failure, reading, reader))
            continue
        # An empty board is opened only for someone who asked for one.
        is_a_start = HEADING in rest or setup.position or rest.strip() == NAME
        if not moves and (unwrapped.hides_moves or not is_a_start):
            raise SetupError(Refusal.NO_MOVES)
        return Record(setup, tuple(moves))
    raise _with_likely_cause(setup, *max(failures, key=lambda failed: failed[0].number))


def read_any_game(text: str, likeliest: Setup) -> Record:
    """Where no command names the game, a bare list is of the one in which it can be played."""
    refusals = []
    others = (make_setup(name) for name in GAMES if name != likeliest.game)
    for setup in (likeliest, *others):
        try:
            return read_record(text, setup)
        except RefusalError as refusal:
            refusals.append(refusal)
    raise max(refusals, key=_how_telling)


def _how_telling(refusal: RefusalError) -> tuple[bool, int]:
    has_a_remedy = bool({"record", "setup"} & refusal.details.keys())
    return has_a_remedy, refusal.number if isinstance(refusal, RecordMoveError) else 0


def _with_likely_cause(
    setup: Setup, failure: RecordMoveError, text: str, reader: MoveReader
) -> RefusalError:
    """A bad move may only be the first sign that the whole record means something else."""
    written, unreadable = _as_far_as_it_goes(MoveReader(setup, text, plays=False))
    habit = GAMES[setup.game].other_habit(setup, written, len(reader.moves))
    if habit and unreadable:  # The record that it offers would lack the rest.
        return unreadable
    cause = habit or _other_setup(setup, reader.moves, reader.unread())
    return RecordMoveError(failure.number, failure.text, cause) if cause else failure


def _other_setup(setup: Setup, played: list[Move], unread: str) -> RefusalError | None:
    """The nearest one under which the moves go on for longest."""
    if setup.position:
        return None
    text = " ".join([*map(str, played), unread[:_TEXT_THAT_TELLS_A_SETUP]])
    others = [
        replace(other, handicap=setup.handicap)
        for other in all_setups()
        if other.game == setup.game and other != setup.usual
        if other.players == 2 or not setup.handicap
    ]
    others.sort(key=lambda it: (it.players != setup.players, it.rules != setup.rules))
    reach = {other: len(_as_far_as_it_goes(MoveReader(other, text))[0]) for other in others}
    best = max(others, key=reach.__getitem__, default=setup)
    is_likely = reach.get(best, 0) > len(played) + _MOVES_THAT_TELL_A_SETUP
    return RefusalError(Refusal.OTHER_SETUP, setup=str(best)) if is_likely else None


def _as_far_as_it_goes(reader: MoveReader) -> tuple[list[Move], RefusalError | None]:
    try:
        return reader.read(), None
    except RefusalError as refusal:
        return reader.moves, refusal
