from dataclasses import replace

import pytest

from engine.korridor.moves import GRID
from rendering.colours import ADVICE, INK, REFUSED, WHITE
from rendering.marks import KorridorMarks, Marks
from rendering.seats import SEAT_STYLES
from tests.rendering.pictures import Board, after, differ, quiet

RED, BLUE, YELLOW, GREEN = SEAT_STYLES
START = after("korridor 2:")
HALVES = {"e3h": (("e3", 0, -0.5), ("f3", 0, -0.5)), "e3v": (("e3", 0.5, 0), ("e4", 0.5, 0))}


@pytest.mark.parametrize(("fence", "other"), [("e3h", "e3v"), ("e3v", "e3h")])
def test_a_fence_lies_where_its_name_says_in_its_builders_colour(fence, other):
    board = Board(quiet(f"korridor 2: e2 {fence}"))
    assert all(board.shows(BLUE.colour, *half) for half in HALVES[fence])
    assert not any(board.shows(BLUE.colour, *half) for half in HALVES[other])


def test_each_goal_edge_has_its_players_colour():
    board = Board(after("korridor 4:"))
    edges = {RED: ("c9", 0, -1), BLUE: ("i3", 1, 0), YELLOW: ("c1", 0, 1), GREEN: ("a3", -1, 0)}
    for style, (name, right, down) in edges.items():
        assert board.pixel(name, right * 0.71, down * 0.71) == style.colour
        assert (board.pixel(name), board.pixel(name, 0.3)) == (style.ground, style.wash)
    assert Board(START).pixel("c1", 0, 0.71) == BLUE.colour


def test_the_chips_count_the_fences_left():
    chips = {Board(replace(START, fences_left=(n, 10))).chips().tobytes() for n in range(11)}
    assert len(chips) == 11


def test_the_last_move_is_traced():
    jump = "korridor 2: e2 e8 e3 e7 e4 e6 e5 e4"
    assert "e6" in Board(after(jump)).changed_squares(Board(quiet(jump)))
    assert differ(Board(after("korridor 2: e3h")).image, Board(quiet("korridor 2: e3h")).image)


def test_step_targets_are_labelled():
    board = Board(START, Marks(targets=tuple(START.pawn_targets())))
    assert board.changed_squares(Board(START)) == {"d1", "e2", "f1"}
    assert len({board.patch(name).tobytes() for name in ("d1", "e2", "f1")}) == 3


@pytest.mark.parametrize(("fence", "other"), [("e3h", "e3v"), ("e3v", "e3h")])
def test_a_slot_hints_at_its_own_direction_only(fence, other):
    board = Board(START, KorridorMarks(column=4, slots=(START.parse_move(fence),)))
    arms = {"e3h": ("e3", 0.1, -0.5), "e3v": ("e3", 0.5, -0.15)}
    assert board.pixel(*arms[fence]) == WHITE != board.pixel(*arms[other])
    assert board.shows(INK, "e3", 0.5, -0.5, 0.14)


@pytest.mark.parametrize("fence", HALVES)
@pytest.mark.parametrize(("legal", "colour"), [(True, RED.colour), (False, REFUSED)])
def test_a_preview_is_in_the_players_colour_only_if_legal(fence, legal, colour):
    board = Board(START, KorridorMarks(preview=START.parse_move(fence), preview_legal=legal))
    assert all(board.shows(colour, *half) for half in HALVES[fence])


def test_advice_and_a_mistake_show_together():
    marks = Marks(suggested=START.parse_move("e2"), mistake=START.parse_move("b5h"))
    board = Board(START, marks)
    assert board.pixel("e2", -0.45) == ADVICE
    assert board.shows(INK, "b5", 0.5, -0.5, 0.2)
    assert board.pixel(GRID.name(START.pawns[0]), -0.2) == RED.colour
