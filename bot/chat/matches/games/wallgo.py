"""Choosing a Wall Go move by buttons.

The steps: `d` (a column to place in), `b2` (a pawn), `b2c3` (and its destination), `x0` (a page
of breakable walls). Once a wall is chosen, `xb2e` ends every step.

The buttons that play a move never lie in the row that was just tapped, and the steps of one move
have the same number of rows, so that holds whichever end of the message a client keeps still.
"""

import re
from dataclasses import replace

from bot.chat.common.layout import BUTTONS_IN_A_ROW, Button, Style, in_rows
from bot.chat.matches.games.base import (
    GAP,
    GameInterface,
    Looks,
    Prompt,
    UnknownStep,
    back_to,
    keypad,
    plays,
)
from bot.chat.matches.games.wallgo_guess import likeliest_first, shown_together
from bot.i18n import N_, _
from bot.wording.games import WallGoWords
from engine.game import PASS, Seat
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
_COLUMN_ROWS = ("abc", "de", "fg")
_REACH = 2
_WALK_ROWS = 2 * _REACH + 1
_CROSS = {Side.NORTH: (0, 1), Side.WEST: (1, 0), Side.EAST: (1, 2), Side.SOUTH: (2, 1)}
_TURN_STEP = re.compile("(?P<start>[a-g][1-7])?(?P<end>[a-g][1-7])?(?:x(?P<wall>[a-g][1-7][ne]))?")


class WallGoInterface(WallGoWords, GameInterface[WallGoState]):
    def _choices(self, state: WallGoState, step: str, looks: Looks) -> Prompt:
        if state.placing:
            return _choose_square(state, step) if step else _choose_column(state)
        if re.fullmatch("x[0-9]", step):
            return _choose_wall(state, int(step[1]), looks)
        parts = _TURN_STEP.fullmatch(step)
        if not parts:
            raise UnknownStep(step)
        broken = None
        if parts["wall"]:
            broken = Wall(GRID.parse(parts["wall"][:2]), Side(parts["wall"][2]))
            if broken not in state.breakable_walls():
                raise UnknownStep(step)
        pawns = likeliest_first(state, state.movable_pawns(broken))
        if not step and not pawns:
            choices = [plays(_("Pass"), PASS), *_break_button(state)]
            return Prompt(_("No pawn can move. Pass, or break a wall."), [choices], WallGoMarks())
        start = GRID.parse(parts["start"]) if parts["start"] else pawns[0]
        if start not in pawns:
            raise UnknownStep(step)
        if parts["end"]:
            return _choose_side(state, start, GRID.parse(parts["end"]), broken)
        return _choose_destination(state, pawns, start, broken)

    def unpictured(self, state: WallGoState, seat: Seat, *, projected: bool) -> list[str]:
        facts = ["🔨"] * state.breakers[seat - 1]
        if projected and not state.placing:
            nearest = state.projected_scores()[seat - 1]
            facts.insert(0, _("{count} projected").format(count=nearest))
        return facts

    def side_name(self, side: Side) -> str:
        return SIDES[side][0]


def _empty_squares(state: WallGoState, file: str) -> list[Square]:
    return list(squares_of(GRID.files[GRID.parse(f"{file}1")] & ~state.occupied))


def _choose_column(state: WallGoState) -> Prompt:
    rows = [
        [Button(file, file, disabled=not _empty_squares(state, file)) for file in row]
        for row in _COLUMN_ROWS
    ]
    return Prompt(_("Place a pawn: choose its column."), rows, WallGoMarks())


def _choose_square(state: WallGoState, step: str) -> Prompt:
    if not re.fullmatch("[a-g]", step):
        raise UnknownStep(step)
    squares = _empty_squares(state, step)
    buttons = [plays(GRID.name(square), Placement(square)) for square in reversed(squares)]
    rows = [buttons[:BUTTONS_IN_A_ROW] or [GAP], buttons[BUTTONS_IN_A_ROW:] or [GAP]]
    rows.insert(next(n for n, row in enumerate(_COLUMN_ROWS) if step in row), [back_to("")])
    marks = WallGoMarks(column=GRID.parse(f"{step}1"), targets=tuple(squares))
    return Prompt(_("Place a pawn: choose its square."), rows, marks)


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
        for pawn in sorted(pawns, key=lambda pawn: (GRID.file(pawn), -pawn))
    ]
    extra = [back_to("x0")] if broken else _break_button(state)
    # The extra row goes on top, and the wall's step has it too: see the rule above.
    rows = [tabs + extra] if _shares_a_row(state, broken) else [extra, tabs]
    shown = shown_together(state, pawns, broken)
    shown = shown if start in shown else [start]
    reaches = tuple((pawn, tuple(state.destinations(pawn, broken))) for pawn in shown)
    targets = tuple(end for _pawn, ends in reaches for end in ends)
    return Prompt(
        _("Walk **{square}**, or pick another pawn (•).").format(square=GRID.name(start))
        if len(pawns) > 1
        else _("Where does **{square}** go?").format(square=GRID.name(start)),
        [*rows, *_destinations(state, start, broken)],
        WallGoMarks(selected=shown[0], others=reaches[1:], targets=targets, broken=broken),
    )


def _shares_a_row(state: WallGoState, broken: Wall | None) -> bool:
    """Whether the tabs leave room for Break wall or Back, if either is needed."""
    return len(state.movable_pawns(broken)) <= 2 or not (broken or _break_button(state))


def _destinations(state: WallGoState, start: Square, broken: Wall | None) -> list[list[Button]]:
    """The squares as they lie on the board, with the pawn's own rank always in the middle row."""
    ends = state.destinations(start, broken)
    leftmost = min(map(GRID.file, (start, *ends)))
    own_column = GRID.file(start) - leftmost
    cells = {(row, own_column): GAP for row in range(_WALK_ROWS)}
    cells[_REACH, own_column] = Button(_("Stay"), "", Style.primary, disabled=True)
    for end in ends:
        row, column = _row_of(start, end), GRID.file(end) - leftmost
        button = Button(GRID.name(end), _step(start, end, broken))
        if end == start:
            button = replace(button, label=_("Stay"), style=Style.primary)
        if column == BUTTONS_IN_A_ROW:
            # A fifth column would wrap on a phone, so its one square takes a spare corner.
            row, column, button = 0, column - 1, replace(button, label=f"{button.label}→")
        cells[row, column] = button
    return keypad(cells, _WALK_ROWS)


def _row_of(start: Square, end: Square) -> int:
    return _REACH + GRID.rank(start) - GRID.rank(end)


def _choose_side(state: WallGoState, start: Square, end: Square, broken: Wall | None) -> Prompt:
    ends = state.destinations(start, broken)
    if end not in ends:
        raise UnknownStep(_step(start, end, broken))
    sides = state.open_sides(end, broken)
    cells = {(1, 1): Button(GRID.name(end), "", Style.primary, disabled=True)}
    for side, cell in _CROSS.items():
        button = plays(_(SIDES[side][1]), Turn(start, end, side, broken))
        cells[cell] = button if side in sides else Button(button.label, "", disabled=True)
    target = _step(start, end, broken)
    pad = _destinations(state, start, broken)
    tapped = next(n for n, row in enumerate(pad) if any(b.target == target for b in row))
    cross, back = keypad(cells, 3), [back_to(_step(start, None, broken))]
    rows = [back, [GAP], [GAP], *cross] if tapped < _REACH else [*cross, [GAP], [GAP], back]
    if tapped == _WALK_ROWS - 1:
        # A double tap should not go back either.
        rows = [*cross, back, [GAP], [GAP]]
    return Prompt(
        _("Which side of **{square}** gets the wall?").format(square=GRID.name(end)),
        rows if _shares_a_row(state, broken) else [[GAP], *rows],
        WallGoMarks(selected=start, landing=end, sides=tuple(sides), broken=broken),
    )


def _choose_wall(state: WallGoState, page: int, looks: Looks) -> Prompt:
    walls = sorted(state.breakable_walls(), key=lambda w: (-GRID.rank(w.square), w.side != "n", w))
    pages = list(in_rows(walls, _WALLS_ON_A_PAGE))
    if page >= len(pages):
        raise UnknownStep(f"x{page}")
    buttons = [
        Button(str(number) if looks.marks else "|".join(map(GRID.name, wall.squares)), f"x{wall}")
        for number, wall in enumerate(pages[page], 1)
    ]
    more = [Button(_("Other walls"), f"x{(page + 1) % len(pages)}")] if len(pages) > 1 else []
    return Prompt(
        _("Which wall do you break? You have one breaker a game."),
        [*in_rows(buttons, BUTTONS_IN_A_ROW if looks.marks else 3), [back_to(""), *more]],
        WallGoMarks(breakable=tuple(pages[page])),
    )


def _break_button(state: WallGoState) -> list[Button]:
    if state.turn is None or not state.breakers[state.turn - 1]:
        return []
    return [Button(_("Break wall"), "x0", emoji="🔨", disabled=not state.breakable_walls())]


def _step(start: Square, end: Square | None, broken: Wall | None) -> str:
    walk = GRID.name(start) + ("" if end is None else GRID.name(end))
    return f"{walk}x{broken}" if broken else walk
