"""Choosing a Wall Go move by buttons.

The steps: `d` (a column to place in), `b2` (a pawn), `b2c3` (and its destination), `x0` (a page
of breakable walls). Once a wall is chosen, `xb2e` ends every step.
"""

import re

from bot.chat.games.base import Prompt, UnknownStep, back_to, plays
from bot.chat.layout import Button, Style, in_rows
from bot.i18n import N_, _
from engine.game import PASS
from engine.grid import Side, Square, squares_of
from engine.wallgo.moves import GRID, Placement, Turn, Wall
from engine.wallgo.rules import WallGoState
from rendering.marks import WallGoMarks

SIDES = {
    Side.NORTH: ("⬆️", N_("North")),
    Side.SOUTH: ("⬇️", N_("South")),
    Side.WEST: ("⬅️", N_("West")),
    Side.EAST: ("➡️", N_("East")),
}
_WALLS_ON_A_PAGE = 16
_TURN_STEP = re.compile("(?P<start>[a-g][1-7])?(?P<end>[a-g][1-7])?(?:x(?P<wall>[a-g][1-7][ne]))?")


def prompt(state: WallGoState, step: str) -> Prompt:
    if state.placing:
        return _choose_square(state, step) if step else _choose_column(state)
    if re.fullmatch("x[0-9]", step):
        return _choose_wall(state, int(step[1]))
    parts = _TURN_STEP.fullmatch(step)
    if not parts:
        raise UnknownStep(step)
    broken = None
    if parts["wall"]:
        broken = Wall(GRID.parse(parts["wall"][:2]), Side(parts["wall"][2]))
        if broken not in state.breakable_walls():
            raise UnknownStep(step)
    pawns = _in_reading_order(state.movable_pawns(broken))
    if not step and not pawns:
        choices = [plays(_("Pass"), PASS), *_break_button(state)]
        return Prompt(_("No pawn can move. Pass, or break a wall."), [choices], WallGoMarks())
    start = GRID.parse(parts["start"]) if parts["start"] else _likeliest(state, pawns)
    if start not in pawns:
        raise UnknownStep(step)
    if parts["end"]:
        return _choose_side(state, start, GRID.parse(parts["end"]), broken)
    return _choose_destination(state, pawns, start, broken)


def _likeliest(state: WallGoState, pawns: list[Square]) -> Square:
    """The pawn that moved last, unless it is sealed in while another is still in the fight."""
    own = (state.turn or 1) - 1
    sealed = sum(state.territories()[own])
    return min(pawns, key=lambda pawn: (sealed >> pawn & 1, pawn != state.last_pawns[own]))


def _empty_squares(state: WallGoState, file: int) -> list[Square]:
    return list(squares_of(GRID.files[file] & ~state.occupied))


def _choose_column(state: WallGoState) -> Prompt:
    letters = [GRID.name(file)[0] for file in range(GRID.size) if _empty_squares(state, file)]
    buttons = [Button(letter, letter) for letter in letters]
    return Prompt(_("Place a pawn: choose its column."), list(in_rows(buttons)), WallGoMarks())


def _choose_square(state: WallGoState, step: str) -> Prompt:
    if not re.fullmatch("[a-g]", step):
        raise UnknownStep(step)
    file = GRID.parse(f"{step}1")
    squares = _empty_squares(state, file)
    buttons = [plays(GRID.name(square), Placement(square)) for square in squares]
    return Prompt(
        _("Place a pawn: choose its square."),
        [*in_rows(buttons), [back_to("")]],
        WallGoMarks(column=file, targets=tuple(squares)),
    )


def _choose_destination(
    state: WallGoState, pawns: list[Square], start: Square, broken: Wall | None
) -> Prompt:
    # A dot rather than an emoji, which would make four tabs too wide for a phone.
    tabs = [
        Button(
            f"•{GRID.name(pawn)}",
            _step(pawn, None, broken),
            Style.primary if pawn == start else Style.secondary,
        )
        for pawn in pawns
    ]
    ends = _in_reading_order(state.destinations(start, broken))
    # Staying comes last, so that it never sits among the squares that the picture labels.
    ends.sort(key=lambda end: end == start)
    destinations = [
        Button(_("Stay") if end == start else GRID.name(end), _step(start, end, broken))
        for end in ends
    ]
    return Prompt(
        _("Where does the pawn on **{square}** go? The top row picks another pawn.").format(
            square=GRID.name(start)
        )
        if len(pawns) > 1
        else _("Where does the pawn on **{square}** go?").format(square=GRID.name(start)),
        [tabs, *in_rows(destinations), [back_to("x0")] if broken else _break_button(state)],
        WallGoMarks(selected=start, targets=tuple(ends), broken=broken),
    )


def _choose_side(state: WallGoState, start: Square, end: Square, broken: Wall | None) -> Prompt:
    if end not in state.destinations(start, broken):
        raise UnknownStep(_step(start, end, broken))
    sides = state.open_sides(end, broken)
    buttons = [
        plays(_(word), Turn(start, end, side, broken), arrow)
        for side, (arrow, word) in SIDES.items()
        if side in sides
    ]
    return Prompt(
        _("Which side of **{square}** gets the wall?").format(square=GRID.name(end)),
        [*in_rows(buttons, 2), [back_to(_step(start, None, broken))]],
        WallGoMarks(selected=start, landing=end, sides=tuple(sides), broken=broken),
    )


def _choose_wall(state: WallGoState, page: int) -> Prompt:
    walls = sorted(state.breakable_walls(), key=lambda w: (-GRID.rank(w.square), w.side != "n", w))
    pages = list(in_rows(walls, _WALLS_ON_A_PAGE))
    if page >= len(pages):
        raise UnknownStep(f"x{page}")
    buttons = [Button(str(number), f"x{wall}") for number, wall in enumerate(pages[page], 1)]
    more = [Button(_("Other walls"), f"x{(page + 1) % len(pages)}")] if len(pages) > 1 else []
    return Prompt(
        _("Which wall do you break? You have one breaker a game."),
        [*in_rows(buttons), [back_to(""), *more]],
        WallGoMarks(breakable=tuple(pages[page])),
    )


def _break_button(state: WallGoState) -> list[Button]:
    if state.turn is None or not state.breakers[state.turn - 1]:
        return []
    return [Button(_("Break wall"), "x0", emoji="🔨", disabled=not state.breakable_walls())]


def _step(start: Square, end: Square | None, broken: Wall | None) -> str:
    walk = GRID.name(start) + ("" if end is None else GRID.name(end))
    return f"{walk}x{broken}" if broken else walk


def _in_reading_order(squares: list[Square]) -> list[Square]:
    return sorted(squares, key=lambda square: (-GRID.rank(square), GRID.file(square)))
