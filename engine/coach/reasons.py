"""Why a move is good: one sentence about what follows from it, and the evidence to draw."""

from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import NamedTuple

from engine.game import Move, Seat
from engine.grid import Square


class ReasonKind(Enum):
    """Each value is the English wording, which is also its key in the message catalogues.

    `seat` is a seat's number, `threat` and `instead` are moves. A number that stands before a
    plural is at least 2. Each game adds kinds of its own, in its folder.
    """


class Common(ReasonKind):
    WINS = "It wins the game."
    ONLY_MOVE = "It is the only legal move."
    LINE_WINS = "It wins in the line shown, and {instead} does not."
    NONE = "The search prefers it, for no reason that is simple to show."


class Theme(StrEnum):
    """What several kinds of reason have in common. Puzzles, buttons and links hold the values."""

    FINISH = "finish"
    FORESIGHT = "foresight"
    DEFENCE = "defence"
    RACE = "race"
    SEAL = "seal"
    TRAP = "trap"
    DETOUR = "detour"
    THREAT = "threat"
    JUMP = "jump"


class Phase(StrEnum):
    """A part of a game, told from the board, so that a game that was resigned has no end."""

    OPENING = "opening"
    MIDDLE = "middle"
    END = "end"


class Threat(NamedTuple):
    """What a seat could play if it had the move: the mover after the move, a rival before it."""

    seat: Seat
    move: Move


@dataclass(frozen=True, slots=True)
class Reason:
    kind: ReasonKind
    details: dict[str, int | str] = field(default_factory=dict)
    squares: tuple[Square, ...] = ()
    """The squares that the sentence is about."""
    path: tuple[Square, ...] = ()
    """The way that the sentence is about, from its pawn on."""
    threat: Threat | None = None
    line: tuple[Move, ...] = ()
    """The move itself, and how the game could go on."""
    otherwise: tuple[Move, ...] = ()
    """Another move from the same position, and what follows that."""
    preferred: Move | None = None
    """The move that the search rates above this one, which is then no advice."""
    is_close: bool = False
    """This one is about as good as that."""


class Fact(NamedTuple):
    weight: float
    """About how many squares or steps it is worth. Below 1, it is said only for want of better."""
    reason: Reason


def fact(
    weight: float,
    kind: ReasonKind,
    *,
    squares: tuple[Square, ...] = (),
    path: tuple[Square, ...] = (),
    threat: Threat | None = None,
    otherwise: tuple[Move, ...] = (),
    **details: int | str,
) -> Fact:
    if threat:
        details["threat"] = str(threat.move)
    if otherwise:
        details["instead"] = str(otherwise[0])
    return Fact(weight, Reason(kind, details, squares, path, threat, otherwise=otherwise))
