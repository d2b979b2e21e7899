"""Choosing a Korridor move by buttons, which lie as the picture shows the board.

The steps: `p2` (a fence beside seat 2's pawn), `f` (a fence anywhere), `fe` (in column e), `e3h`
(that fence, as a preview).

Only the first three rows of the pad and the last row of a preview play a move. No button that leads
to either lies in those rows, counted from the top or from the bottom.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from bot.chat.common import wording
from bot.chat.common.layout import Button, Style, in_rows
from bot.chat.matches.games.base import (
    PLAY,
    GameInterface,
    Looks,
    Prompt,
    UnknownStep,
    back_to,
    keypad,
    plays,
)
from bot.i18n import _
from bot.wording.games import KorridorWords
from engine.game import Seat
from engine.grid import Side, Square
from engine.korridor.moves import ALL_FENCES, FENCE_LINES, GRID, Fence, Step
from engine.korridor.rules import KorridorState
from rendering.marks import KorridorMarks
from rendering.view import STEPS, lies_flat, on_screen

# By the signs of the way right and the way down.
_ARROWS = {
    (-1, -1): "↖️", (0, -1): "⬆️", (1, -1): "↗️",
    (-1, 0): "⬅️", (1, 0): "➡️",
    (-1, 1): "↙️", (0, 1): "⬇️", (1, 1): "↘️",
}  # fmt: skip
_SHIFTS = {(-1, 0): "←", (0, -1): "↑", (0, 1): "↓", (1, 0): "→"}
_CLOSED = "––"


class KorridorInterface(KorridorWords, GameInterface[KorridorState]):
    def _choices(self, state: KorridorState, step: str, looks: Looks) -> Prompt:
        if not step:
            return _choose_step(state, looks.top)
        if _fences_left(state):
            if step == "f":
                return _choose_column(state)
            if step in (f"p{seat}" for seat in state.setup.seats):
                return _choose_beside(state, int(step[1]), looks.top)
            if re.fullmatch("f[a-h]", step):
                return _choose_slot(state, GRID.parse(f"{step[1]}1"), looks.top)
            if re.fullmatch("[a-h][1-8][hv]", step):
                return _preview(state, Fence(GRID.parse(step[:2]), step[2] == "h"), looks.top)
        raise UnknownStep(step)

    def unpictured(self, state: KorridorState, seat: Seat, *, projected: bool) -> list[str]:
        return self.standing(state, seat).split(" · ")[:1]


def _fences_left(state: KorridorState) -> int:
    return state.fences_left[(state.turn or 1) - 1]


def _choose_step(state: KorridorState, top: Side) -> Prompt:
    """One tap is a move, so each direction keeps its place under the thumb from turn to turn."""
    seat = state.turn or 1
    pawn, targets = state.pawns[seat - 1], state.pawn_targets()
    pad = {way: Button(_CLOSED, "", emoji=arrow, disabled=True) for way, arrow in _ARROWS.items()}
    pad[0, 0] = Button(_CLOSED, "", emoji=wording.emoji(seat), disabled=True)
    for square in targets:
        way = _way(pawn, square, top)
        pad[way] = plays(GRID.name(square), Step(square), _ARROWS[way])
    can_build = _fences_left(state) > 0
    fence = Button(_("Fence"), "f", Style.primary, "🚧", disabled=not can_build)
    return Prompt(
        _("Move your pawn, or place a fence.") if can_build else _("Move your pawn."),
        [*([pad[x, y] for x in (-1, 0, 1)] for y in (-1, 0, 1)), [fence], *_by_pawns(state)],
        KorridorMarks(targets=tuple(targets)),
    )


def _by_pawns(state: KorridorState) -> list[list[Button]]:
    """The next player's pawn comes first, and the mover's own last."""
    turn, players = state.turn or 1, state.setup.players
    buttons = [
        Button(
            _("By {colour}").format(colour=wording.colour(seat)),
            f"p{seat}",
            Style.primary,
            "🚧",
            disabled=all(
                state.fence_refusal(fence) for fence in fences_beside(state.pawns[seat - 1])
            ),
        )
        for seat in ((turn + later) % players + 1 for later in range(players))
    ]
    return list(in_rows(buttons, 2))


def _choose_beside(state: KorridorState, seat: Seat, top: Side) -> Prompt:
    """The eight fences that touch a pawn, in a ring round it."""
    pawn = state.pawns[seat - 1]
    middle = Button(wording.emoji(seat), "", disabled=True)
    cells: dict[tuple[int, int], Button] = {(y, x): middle for y in (1, 2) for x in (1, 2)}
    slots = [fence for fence in fences_beside(pawn) if not state.fence_refusal(fence)]
    for fence in fences_beside(pawn):
        east = 1 if GRID.file(fence.square) == GRID.file(pawn) else -1
        north = 1 if GRID.rank(fence.square) == GRID.rank(pawn) else -1
        right, down = (way > 0 for way in on_screen(top, east, north))
        flat = lies_flat(top, fence.horizontal)
        button = replace(_slot_button(fence, top), disabled=fence not in slots)
        cells[(3 * down, 1 + right) if flat else (1 + down, 3 * right)] = button
    return Prompt(
        _("Which fence beside {pawn}?").format(pawn=f"{wording.emoji(seat)} {GRID.name(pawn)}"),
        [*keypad(cells, 4), [back_to("")]],
        KorridorMarks(slots=tuple(slots)),
    )


def _choose_column(state: KorridorState) -> Prompt:
    buttons = []
    for file in range(FENCE_LINES):
        letter = GRID.name(file)[0]
        is_full = all(state.fence_refusal(fence) for fence in _in_column(file))
        buttons.append(Button(letter, f"f{letter}", disabled=is_full))
    return Prompt(
        _("In which column does the fence start?"),
        [*in_rows(buttons), *_by_pawns(state), [back_to("")]],
        KorridorMarks(),
    )


def _choose_slot(state: KorridorState, file: int, top: Side) -> Prompt:
    slots = [fence for fence in _in_column(file) if not state.fence_refusal(fence)]
    rows: list[list[Button]] = []
    for horizontal in (True, False):
        rows += in_rows(
            [_slot_button(each, top) for each in slots if each.horizontal == horizontal]
        )
    return Prompt(
        _("Which fence? You see a preview first."),
        [*rows, [back_to("f")]],
        KorridorMarks(column=file, slots=tuple(slots)),
    )


def _preview(state: KorridorState, fence: Fence, top: Side) -> Prompt:
    refusal = state.fence_refusal(fence)
    cells = {(1, 1): Button(_("Rotate"), str(Fence(fence.square, not fence.horizontal)))}
    for side, step in STEPS.items():
        beyond = GRID.neighbour(fence.square, side)
        moved = Fence(beyond, fence.horizontal) if beyond is not None else fence
        moved = moved if moved.on_board else fence
        right, down = on_screen(top, *step)
        cells[1 + down, 1 + right] = Button(
            _SHIFTS[right, down], str(moved), disabled=moved == fence
        )
    confirm = Button(_("Confirm"), f"{PLAY}{fence}", Style.success, disabled=refusal is not None)
    touched = [seat for seat, pawn in enumerate(state.pawns, 1) if fence in fences_beside(pawn)]
    earlier = f"p{touched[0]}" if touched else f"f{str(fence)[0]}"
    return Prompt(
        f"⚠️ {wording.refusal(refusal)}"
        if refusal
        else _("Place the fence **{fence}**?").format(fence=fence) + _delays(state, fence),
        [*keypad(cells, 3), [back_to(earlier)], [confirm, Button(_("Cancel"), "")]],
        KorridorMarks(preview=fence, preview_legal=refusal is None),
        needs_marks=True,
    )


def _delays(state: KorridorState, fence: Fence) -> str:
    pairs = enumerate(zip(state.scores(), state.play(fence).scores(), strict=True), 1)
    longer = [f"{wording.emoji(seat)} {old} → {new}" for seat, (old, new) in pairs if new > old]
    return f"\n-# {'  '.join(longer)} ({_('steps to go')})" if longer else ""


def _slot_button(fence: Fence, top: Side) -> Button:
    shape = "━" if lies_flat(top, fence.horizontal) else "┃"
    return Button(f"{GRID.name(fence.square)}{shape}", str(fence))


@cache
def _in_column(file: int) -> Sequence[Fence]:
    return [fence for fence in ALL_FENCES if GRID.file(fence.square) == file]


@cache
def fences_beside(pawn: Square) -> Sequence[Fence]:
    lines = range(FENCE_LINES)
    files = [file for file in (GRID.file(pawn) - 1, GRID.file(pawn)) if file in lines]
    ranks = [rank for rank in (GRID.rank(pawn) - 1, GRID.rank(pawn)) if rank in lines]
    return [Fence(GRID.square(f, r), flat) for f, r, flat in product(files, ranks, (True, False))]


def _way(start: Square, end: Square, top: Side) -> tuple[int, int]:
    files, ranks = GRID.file(end) - GRID.file(start), GRID.rank(end) - GRID.rank(start)
    right, down = on_screen(top, files, ranks)
    return (right > 0) - (right < 0), (down > 0) - (down < 0)
