"""Choosing a Korridor move by buttons.

The steps: `f` (a fence is wanted), `fe` (in column e), `e3h` (that fence, as a preview).
"""

import re

from bot.chat import wording
from bot.chat.games.base import PLAY, Prompt, UnknownStep, back_to, plays
from bot.chat.layout import Button, Style, in_rows
from bot.i18n import _
from engine.grid import Side, Square
from engine.korridor.moves import ALL_FENCES, FENCE_LINES, GRID, Fence, Step
from engine.korridor.rules import KorridorState
from rendering.marks import KorridorMarks

# By the sign of the change in file and in rank.
_ARROWS: dict[tuple[int, ...], str] = {
    (-1, 1): "↖️", (0, 1): "⬆️", (1, 1): "↗️",
    (-1, 0): "⬅️", (1, 0): "➡️",
    (-1, -1): "↙️", (0, -1): "⬇️", (1, -1): "↘️",
}  # fmt: skip
_SHIFTS = {Side.WEST: "←", Side.NORTH: "↑", Side.SOUTH: "↓", Side.EAST: "→"}


def prompt(state: KorridorState, step: str) -> Prompt:
    if not step:
        return _choose_step(state)
    if _fences_left(state):
        if step == "f":
            return _choose_column(state)
        if re.fullmatch("f[a-h]", step):
            return _choose_slot(state, GRID.parse(f"{step[1]}1"))
        if re.fullmatch("[a-h][1-8][hv]", step):
            return _preview(state, Fence(GRID.parse(step[:2]), step[2] == "h"))
    raise UnknownStep(step)


def _fences_left(state: KorridorState) -> int:
    return state.fences_left[(state.turn or 1) - 1]


def _choose_step(state: KorridorState) -> Prompt:
    pawn = state.pawns[(state.turn or 1) - 1]
    targets = sorted(state.pawn_targets(), key=lambda square: (GRID.file(square), -square))
    steps = [plays(GRID.name(square), Step(square), _arrow(pawn, square)) for square in targets]

    def towards(*direction: int) -> Button:
        closed = Button("–", "", emoji=_ARROWS[direction], disabled=True)
        return next((step for step in steps if step.emoji == closed.emoji), closed)

    # One tap is a move, so each direction keeps its place under the thumb from turn to turn.
    can_build = _fences_left(state) > 0
    fence = Button(_("Fence"), "f", Style.primary, "🚧", disabled=not can_build)
    pad = [[towards(-1, 0), towards(0, 1), towards(1, 0)], [fence, towards(0, -1)]]
    diagonals = [step for step in steps if not any(step in row for row in pad)]
    return Prompt(
        _("Move your pawn, or place a fence.") if can_build else _("Move your pawn."),
        [*pad, *in_rows(diagonals, 2)],
        KorridorMarks(targets=tuple(targets)),
    )


def _choose_column(state: KorridorState) -> Prompt:
    letters = [
        GRID.name(file)[0]
        for file in range(FENCE_LINES)
        if any(not state.fence_refusal(fence) for fence in _in_column(file))
    ]
    buttons = [Button(letter, f"f{letter}") for letter in letters]
    return Prompt(
        _("In which column does the fence start? You can still shift it afterwards."),
        [*in_rows(buttons), [back_to("")]],
        KorridorMarks(),
    )


def _choose_slot(state: KorridorState, file: int) -> Prompt:
    slots = [fence for fence in _in_column(file) if not state.fence_refusal(fence)]
    rows: list[list[Button]] = []
    for horizontal in (True, False):
        rows += in_rows([_slot_button(fence) for fence in slots if fence.horizontal == horizontal])
    return Prompt(
        _("Choose a spot, lying (━) or upright (┃). You see a preview first."),
        [*rows, [back_to("f")]],
        KorridorMarks(column=file, slots=tuple(slots)),
    )


def _preview(state: KorridorState, fence: Fence) -> Prompt:
    refusal = state.fence_refusal(fence)
    shifts = []
    for side, arrow in _SHIFTS.items():
        beyond = GRID.neighbour(fence.square, side)
        moved = Fence(beyond, fence.horizontal) if beyond is not None else fence
        moved = moved if moved.on_board else fence
        shifts.append(Button(arrow, str(moved), disabled=moved == fence))
    rotate = Button(_("Rotate"), str(Fence(fence.square, not fence.horizontal)), emoji="🔄")
    confirm = Button(_("Confirm"), f"{PLAY}{fence}", Style.success, disabled=refusal is not None)
    return Prompt(
        f"⚠️ {wording.refusal(refusal)}"
        if refusal
        else _("Place the fence **{fence}**?").format(fence=fence) + _delays(state, fence),
        [shifts, [rotate, confirm], [back_to(f"f{str(fence)[0]}"), Button(_("Cancel"), "")]],
        KorridorMarks(preview=fence, preview_legal=refusal is None),
    )


def _delays(state: KorridorState, fence: Fence) -> str:
    pairs = enumerate(zip(state.scores(), state.play(fence).scores(), strict=True), 1)
    longer = [f"{wording.emoji(seat)} {old} → {new}" for seat, (old, new) in pairs if new > old]
    return f"\n-# {'  '.join(longer)} ({_('steps to go')})" if longer else ""


def _slot_button(fence: Fence) -> Button:
    return Button(f"{GRID.name(fence.square)}{'━' if fence.horizontal else '┃'}", str(fence))


def _in_column(file: int) -> list[Fence]:
    return [fence for fence in ALL_FENCES if GRID.file(fence.square) == file]


def _arrow(start: Square, end: Square) -> str:
    files, ranks = GRID.file(end) - GRID.file(start), GRID.rank(end) - GRID.rank(start)
    return _ARROWS[(files > 0) - (files < 0), (ranks > 0) - (ranks < 0)]
