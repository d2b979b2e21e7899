"""A reason as a series of positions to step through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from engine.coach.reasons import Reason
from engine.game import Move, Seat, State
from engine.grid import Square


class Role(Enum):
    ADVICE = auto()
    """The move is drawn on the position, and not yet played."""
    OPTION = auto()
    """Likewise, as one that is not the best."""
    MISTAKE = auto()
    """Likewise, as the wrong one."""
    THREAT_MADE = auto()
    THREAT_STOPPED = auto()
    LINE = auto()
    OTHERWISE = auto()


@dataclass(frozen=True, slots=True)
class Frame:
    role: Role
    state: State
    seat: Seat
    move: Move
    squares: tuple[Square, ...] = ()
    path: tuple[Square, ...] = ()
    instead: Move | None = None
    """The move with which the other line began, from its second step on."""


def frames_of(state: State, reason: Reason) -> list[Frame]:
    """The advice, then the threat, then the line with the move, then the line without it."""
    seat, move, marked = state.turn or 1, reason.line[0], reason.squares
    first = Frame(Role.OPTION if reason.preferred else Role.ADVICE, state, seat, move, marked)
    # The sentence stays in sight at every step, and so must the squares that it calls marked.
    line = list(_steps(Role.LINE, state, reason.line, marked))
    otherwise = list(_steps(Role.OTHERWISE, state, reason.otherwise, marked))
    otherwise[1:] = [replace(step, instead=reason.otherwise[0]) for step in otherwise[1:]]
    if threat := reason.threat:
        made = threat.seat == seat
        after = replace(line[0].state if made else state, turn=threat.seat).play(threat.move)
        role = Role.THREAT_MADE if made else Role.THREAT_STOPPED
        return [first, Frame(role, after, *threat, reason.squares, reason.path), *line, *otherwise]
    if "answer" in reason.details:
        # The sentence is about the other move, so that comes first.
        otherwise[1] = replace(otherwise[1], path=reason.path)
        return [first, *otherwise, *line]
    return [replace(first, path=reason.path), *line, *otherwise]


def punishment_of(state: State, line: Sequence[Move]) -> list[Frame]:
    """A wrong move, and what it allows."""
    wrong = Frame(Role.MISTAKE, state, state.turn or 1, line[0])
    return [wrong, *_steps(Role.LINE, state.play(line[0]), line[1:])]


def _steps(
    role: Role, state: State, line: Sequence[Move], marked: tuple[Square, ...] = ()
) -> Iterator[Frame]:
    for move in line:
        seat, state = state.turn or 1, state.play(move)
        yield Frame(role, state, seat, move, marked)
