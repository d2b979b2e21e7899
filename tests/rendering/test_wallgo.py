from dataclasses import replace

import pytest

from engine.grid import Side
from engine.registry import make_setup
from engine.wallgo.moves import GRID, Wall
from rendering.colours import ADVICE, CHOSEN, GOLD, INK, REFUSED, TILE, WHITE
from rendering.layout import HEADINGS
from rendering.marks import Marks, WallGoMarks
from rendering.seats import SEAT_STYLES
from tests.rendering.pictures import Board, after, count, differ, quiet, random_game

RED, BLUE, *_ = SEAT_STYLES
PLACED = "wallgo show 2 breaker: d4 g7 g1 a1"
SEALED = f"{PLACED} a1a2e g7g7s a2a2n g1g1n a2a1e"
PLAIN = Marks(projected=False)


def test_walls_stand_where_they_were_built_in_their_builders_colour():
    board = Board(quiet(f"{PLACED} d4d5n b6b5e"), PLAIN)
    assert board.shows(RED.colour, "d5", 0, -0.5)
    assert board.shows(BLUE.colour, "b5", 0.5, 0)
    assert not board.shows(RED.colour, "d5", 0, 0.5)


def test_secured_territory_is_strong_and_projected_is_faint_and_optional():
    shaded, plain = Board(quiet(SEALED)), Board(quiet(SEALED), PLAIN)
    assert shaded.pixel("a2", 0.25) == plain.pixel("a2", 0.25) == RED.ground
    assert (shaded.pixel("d3", 0.25), shaded.pixel("a7", 0.25)) == (RED.wash, BLUE.wash)
    assert plain.pixel("d3", 0.25) == TILE


def test_the_last_move_shows_its_start_its_way_round_a_wall_and_its_wall():
    record = f"{PLACED} d4d4n g7g7s d4e5n"
    board, plain = Board(after(record), PLAIN), Board(quiet(record), PLAIN)
    assert board.changed_squares(plain) >= {"d4", "e4"}
    assert "d5" not in board.changed_squares(plain)
    assert board.pixel("e5", 0, -0.675) == RED.dark != plain.pixel("e5", 0, -0.675)


def test_a_broken_wall_is_rubble_when_chosen_and_once_played():
    record = f"{PLACED} d4d4n g7g7s"
    marks = WallGoMarks(broken=Wall(GRID.parse("d4"), Side.NORTH))
    for board in (Board(after(record), marks), Board(after(f"{record} d4d6nxd4n"))):
        assert board.pixel("d4", 0.33, -0.5) == REFUSED


def test_each_destination_bears_its_own_name():
    state, pawn = quiet(PLACED), GRID.parse("d4")
    targets = tuple(state.destinations(pawn))
    board = Board(state, WallGoMarks(projected=False, selected=pawn, targets=targets))
    names = set(map(GRID.name, targets))
    assert len(names) == 13
    assert board.changed_squares(Board(state, PLAIN)) == names
    assert len({board.patch(name).tobytes() for name in names}) == len(names)
    assert board.pixel("d4", 0.45) == ADVICE


@pytest.mark.parametrize("side", Side)
def test_the_pawn_stands_at_its_landing_with_an_arrow_on_the_side_on_offer(side):
    marks = WallGoMarks(selected=GRID.parse("d4"), landing=GRID.parse("c5"), sides=(side,))
    board = Board(quiet(PLACED), marks)
    assert board.pixel("c5", -0.2) == RED.colour != board.pixel("d4", -0.24)
    for other, (right, down) in HEADINGS.items():
        assert board.shows(INK, "c5", right * 0.62, down * 0.62, 0.2) == (other is side)
    right, down = HEADINGS[side]
    head, tail = (board.patch("c5", right * far, down * far, 0.07) for far in (0.69, 0.55))
    assert count(head, WHITE) > count(tail, WHITE)


def test_breakable_walls_are_numbered_in_the_order_given():
    walls = tuple(Wall(square, Side.NORTH) for square in range(20))
    forward, backward = (
        Board(quiet(PLACED), WallGoMarks(breakable=order)) for order in (walls, walls[::-1])
    )
    names = [GRID.name(wall.square) for wall in walls]
    badges = [forward.patch(name, 0, -0.5, 0.14).tobytes() for name in names]
    assert len(set(badges)) == 20
    assert badges == [backward.patch(name, 0, -0.5, 0.14).tobytes() for name in reversed(names)]


def test_the_chosen_column_is_lit():
    state = after("wallgo free 2:")
    board = Board(state, Marks(column=2))
    assert board.changed_squares(Board(state)) == {f"c{rank}" for rank in range(1, 8)}
    assert board.pixel("c4") == CHOSEN


@pytest.mark.parametrize(("field", "colour"), [("suggested", ADVICE), ("mistake", INK)])
def test_a_judged_move_shows_its_way_its_landing_and_its_wall(field, colour):
    state = after(PLACED)
    board = Board(state, Marks(**{field: state.parse_move("d4d6n")}))
    assert board.pixel("d5") == colour
    assert board.pixel("d6") == RED.ground
    assert board.shows(RED.colour, "d6", 0, -0.5)
    assert board.pixel("d4", -0.2) == RED.colour


def test_every_legal_move_can_be_drawn_as_advice():
    for state in (after("wallgo free 3:"), after(SEALED + " g7g7w")):
        moves = state.legal_moves()[::9]
        assert len({Board(state, Marks(suggested=m), 256).image.tobytes() for m in moves}) == len(
            moves
        )


def test_a_finished_board_numbers_each_territory_and_crowns_the_winner():
    state = replace(random_game(make_setup("wallgo"))[-1], last_move=None)
    board, running = Board(state), Board(replace(state, turn=1))
    numbered = sum(1 << GRID.parse(name) for name in board.changed_squares(running))
    territories = [territory for own in state.territories() for territory in own]
    assert [(numbered & own).bit_count() for own in territories] == [1] * len(territories)
    assert count(board.chips(), GOLD) > 0 == count(running.chips(), GOLD)


def test_the_chips_follow_the_score():
    open_board = replace(after(PLACED), turn=2)
    assert differ(Board(open_board).chips(), Board(after(SEALED)).chips())
