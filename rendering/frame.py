"""What surrounds the squares in both games: coordinates, and a chip for each seat."""

from collections.abc import Iterator, Sequence
from functools import cache

from engine.game import State
from engine.grid import Square
from rendering import pieces, signs
from rendering.colours import CHIP, CHOSEN, GOLD, GROUT, INK, MUTED, TILE, WHITE, Colour
from rendering.figures import Figure, Fill, Text
from rendering.layout import Layout
from rendering.outlines import Point, box, disc, grown
from rendering.scene import Item, panel
from rendering.view import lies_flat

RIM = 12
_BOARD_ROUNDING = 22
_COORDINATE_GAP = 54
_COORDINATE_SIZE = 44
_CHIP_MIDDLE = 50
_CHIP_REACH = 99
_CHIP_PITCH = 208
_CHIP_HALF_HEIGHT = 32
_HANDICAP_ROOM = 130
_MOST_CHIPS = 4
_ROOMY_STRETCH = 1.16


def empty_board(layout: Layout) -> Iterator[Item]:
    yield from panel(layout.area(RIM), round(_BOARD_ROUNDING * layout.unit), GROUT)
    grid = layout.grid
    for square in range(grid.size**2):
        yield layout.on(pieces.tile(), square)
    for line in range(grid.size):
        square = grid.square(line, line)
        for name, is_file in zip(grid.name(square), (True, False), strict=True):
            label = signs.lettering(name, _COORDINATE_SIZE, MUTED)
            yield from (layout.on_frame(label, at) for at in _label_places(layout, square, is_file))


def _label_places(layout: Layout, square: Square, is_file: bool) -> list[Point]:
    """Under a line of squares that runs down the picture, or at both ends of one across it."""
    x, y = layout.centre(square)
    if lies_flat(layout.up, is_file):
        return [(x, layout.area(_COORDINATE_GAP - 4)[3])]
    left, _, right, _ = layout.area(_COORDINATE_GAP)
    return [(left, y), (right, y)]


def chosen_column(layout: Layout, file: int) -> Iterator[Item]:
    for rank in range(layout.grid.size):
        yield layout.on(pieces.tile(CHOSEN), layout.grid.square(file, rank))
    for at in _label_places(layout, file, is_file=True):
        yield layout.on_frame(_spot(), at)
        yield layout.on_frame(signs.lettering(layout.grid.name(file)[0], _COORDINATE_SIZE, INK), at)


@cache
def _spot() -> Figure:
    return Figure(Fill(disc(27, (0, 1)), CHOSEN))


@cache
def _chip(colour: Colour, stretch: float) -> Figure:
    return Figure(Fill(box(_CHIP_REACH * stretch, _CHIP_HALF_HEIGHT, _CHIP_HALF_HEIGHT), colour))


@cache
def _turn_pointer() -> Figure:
    return Figure(Fill(grown(((-6, -11), (10, 0), (-6, 11)), 3), INK))


@cache
def _handicap_tag(text: str) -> Figure:
    plate = box(24 + 14 * len(text), _CHIP_HALF_HEIGHT, _CHIP_HALF_HEIGHT)
    return Figure(Fill(plate, GOLD), Text(text, 42, INK))


def seat_chips(
    layout: Layout, state: State, counts: Sequence[int], icon: Figure, added: int = 0
) -> Iterator[Item]:
    """Each seat's shape and count. The seat to move is lit, and a winner is crowned.

    What a handicap has `added` to the first count follows that chip, in gold.
    """
    winners = state.outcome.winners if state.outcome else frozenset()
    stretch = _ROOMY_STRETCH if len(counts) < _MOST_CHIPS else 1
    for seat, count in enumerate(counts, 1):
        middle = (seat - (len(counts) + 1) / 2) * _CHIP_PITCH
        if added:
            middle += _HANDICAP_ROOM * (seat - 1.5)
        lit = seat == state.turn or seat in winners
        figures = [(_chip(TILE if lit else CHIP, stretch), 0)]
        if seat == state.turn:
            figures.append((_turn_pointer(), -73))
        elif seat in winners and len(winners) == 1:
            figures.append((signs.crown(14), -72))
        shift = 0 if len(figures) > 1 else -14
        figures += [
            (pieces.token(seat, 20), shift - 29),
            (signs.lettering(str(count), 42, INK if lit else WHITE), shift + 23),
            (icon, shift + 70),
        ]
        if added and seat == 1:
            figures.append((_handicap_tag(f"+{added}"), 137 + 6 * (added > 9)))
        for figure, right in figures:
            at = (
                layout.size / 2 + (middle + right) * stretch * layout.unit,
                _CHIP_MIDDLE * layout.unit,
            )
            yield layout.on_frame(figure, at)
