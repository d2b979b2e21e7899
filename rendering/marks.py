"""What a picture shows on top of the position: the choices that the buttons name."""

from dataclasses import dataclass

from engine.game import Move
from engine.grid import Side, Square
from engine.korridor.moves import Fence
from engine.wallgo.moves import Wall


@dataclass(frozen=True, slots=True, kw_only=True)
class Marks:
    projected: bool = True
    """Shade projected territory, in a game that has it."""
    top: Side = Side.NORTH
    """The side of the board that is drawn at the top."""
    targets: tuple[Square, ...] = ()
    """Squares to choose from, each labelled with its name ("c3")."""
    column: int | None = None
    """The file chosen so far, from 0: for a placement, or for a fence."""
    suggested: Move | None = None
    """A legal move drawn as advice, not yet played."""
    mistake: Move | None = None
    """A legal move drawn as the wrong one, not yet played."""


@dataclass(frozen=True, slots=True, kw_only=True)
class WallGoMarks(Marks):
    selected: Square | None = None
    """The pawn being moved."""
    others: tuple[tuple[Square, tuple[Square, ...]], ...] = ()
    """Other pawns, each with its share of the targets, which gets a tint of its own."""
    landing: Square | None = None
    """Where that pawn is shown while its wall is chosen."""
    sides: tuple[Side, ...] = ()
    """Sides of `landing` to choose from, each with the arrow that its button bears."""
    breakable: tuple[Wall, ...] = ()
    """Walls to choose from, numbered from 1 in this order."""
    broken: Wall | None = None
    """The wall chosen to be broken this turn."""


@dataclass(frozen=True, slots=True, kw_only=True)
class KorridorMarks(Marks):
    slots: tuple[Fence, ...] = ()
    """The fences to choose from, hinted faintly."""
    preview: Fence | None = None
    preview_legal: bool = True
