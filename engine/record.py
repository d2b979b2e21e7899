"""Game records: one line holding the set-up, a colon and the moves."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from engine import pgn
from engine.errors import RecordMoveError, Refusal, RefusalError, SetupError
from engine.game import Move, Setup, State
from engine.heading import read_heading
from engine.registry import GAMES, all_setups, start
from engine.text import QUOTED_LENGTH, normalise

MAX_RECORD_LENGTH = 6000
MAX_FILE_BYTES = 4 * (MAX_RECORD_LENGTH + 2)
"""Enough for a record one character past the limit in any encoding, so that it is still refused."""

_BETWEEN_MOVES = re.compile(r"(?:[\s,;.]|[0-9]{1,3}[.):\s])*")
_WORD = re.compile(r"[^\s,;]+")
_FOREIGN_POSITION = re.compile(r"(?:[^/]*/){3}[\s0-9,]+/\s*[0-9]\s*")
_MOVES_THAT_TELL_A_SETUP = 4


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
    if len(text) > MAX_RECORD_LENGTH:
        raise SetupError(Refusal.RECORD_TOO_LONG, limit=MAX_RECORD_LENGTH)
    setup, rest = read_heading(normalise(text), default)
    game, rest = GAMES[setup.game], pgn.bare_moves(rest)
    if _FOREIGN_POSITION.fullmatch(rest):
        raise SetupError(Refusal.FOREIGN_POSITION, example=game.positions.example)
    failures: dict[str, RecordMoveError] = {}
    for reading in game.readings(rest):
        try:
            return _play(setup, reading)
        except RecordMoveError as failure:
            failures[reading] = failure
    furthest = max(failures, key=lambda reading: failures[reading].number)
    raise _with_likely_cause(setup, furthest, failures[furthest])


def _play(setup: Setup, text: str) -> Record:
    state, moves, at = start(setup), [], 0
    while found := _next_move(state, text, at):
        try:
            moves.append(state.parse_move(found[0]))
            state = state.play(moves[-1])
        except RefusalError as refusal:
            quoted = " ".join(found[0].split())[:QUOTED_LENGTH]
            raise RecordMoveError(state.ply + 1, quoted, refusal) from None
        at = found.end()
    return Record(setup, tuple(moves))


def _next_move(state: State, text: str, at: int) -> re.Match[str] | None:
    gap = _BETWEEN_MOVES.match(text, at)
    at = gap.end() if gap else at
    found = state.move_pattern().match(text, at)
    if not found or text[found.end() : found.end() + 1].strip(" \t\r\n,;."):
        return _WORD.match(text, at)
    return found


def _with_likely_cause(setup: Setup, text: str, failure: RecordMoveError) -> RecordMoveError:
    """A bad move may only be the first sign that the whole record means something else."""
    habit = GAMES[setup.game].other_habit(setup, _unchecked(setup, text), failure.number - 1)
    cause = habit or _other_setup(setup, text, failure.number)
    return RecordMoveError(failure.number, failure.text, cause) if cause else failure


def _unchecked(setup: Setup, text: str) -> list[Move]:
    state, moves, at = start(setup), [], 0
    with suppress(RefusalError):
        while found := _next_move(state, text, at):
            moves.append(state.parse_move(found[0]))
            at = found.end()
    return moves


def _other_setup(setup: Setup, text: str, failed_at: int) -> RefusalError | None:
    others = [other for other in all_setups() if other.game == setup.game and not setup.position]
    for other in sorted(
        others, key=lambda it: (it.players != setup.players, it.rules != setup.rules)
    ):
        with suppress(RecordMoveError):
            if len(_play(other, text).moves) >= failed_at + _MOVES_THAT_TELL_A_SETUP:
                return RefusalError(Refusal.OTHER_SETUP, setup=str(other))
    return None
