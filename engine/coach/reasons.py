"""The sentences that a hint can give."""

from dataclasses import dataclass, field
from enum import Enum


class ReasonKind(Enum):
    """Each value is the English wording, which is also its key in the message catalogues.

    `seat` is a seat's number. Where a plural follows `count`, the count is at least 2.
    """

    WINS = "It wins the game."
    ONLY_MOVE = "It is the only legal move."

    CLAIMS = "A pawn on {square} is the first to reach {count} more squares."
    HAS_ROOM = "From {square} a pawn can walk to {count} of the board's squares in one turn."
    SEALS_ONE = "It seals one square as your territory."
    SEALS = "It seals {count} squares as your territory."
    BREAKS_IN = "It breaks into {seat}'s territory and reopens {count} squares."
    TRAPS_ON_ONE = "It shuts {seat}'s pawn on {square} into a single square."
    TRAPS = "It shuts {seat}'s pawn on {square} into just {count} squares."
    STOPS_SEAL = "It stops {seat} from sealing {count} squares with their next move."
    GAINS_ONE = "It adds one square to your projected territory."
    GAINS = "It adds {count} squares to your projected territory."
    DENIES_ONE = "It takes one square from {seat}'s projected territory."
    DENIES = "It takes {count} squares from {seat}'s projected territory."
    DEFENDS = "It guards against a move with which {seat} would have gained {count} squares on you."
    CRAMPS = "It takes {count} of the squares that {seat}'s pawns could walk to."
    WAITS = "It waits inside your own territory, and costs you no square."
    KEEPS_BREAKER = "You have no ordinary move, and passing keeps your breaker."
    LEAVES_TERRITORY = "It is a quiet move: projected territory is then {own} to {seat}'s {other}."

    DELAYS_BY_ONE = "It adds one step to {seat}'s path."
    DELAYS = "It adds {count} steps to {seat}'s path."
    GUARDS = "It guards your path against a fence that would have added {count} steps."
    JUMPS = "It jumps past {seat} and brings you two steps nearer to your goal."
    NEARLY_HOME = "It leaves you one step from your goal."
    ADVANCES = "It follows your shortest path, and leaves {count} steps to go."
    DENIES_JUMP = "It gives {seat} no jump over you, as a step along your shortest path would."
    LEAVES_DISTANCE = "It leaves your distance to the goal at {own}, against {other} for {seat}."


@dataclass(frozen=True, slots=True)
class Reason:
    kind: ReasonKind
    details: dict[str, int | str] = field(default_factory=dict)


def reason(kind: ReasonKind, **details: int | str) -> Reason:
    return Reason(kind, details)


def counted(count: int, one: ReasonKind, many: ReasonKind, **details: int | str) -> Reason:
    return reason(one, **details) if count == 1 else reason(many, count=count, **details)
