from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from PIL import Image

from engine.grid import Barriers, Side
from engine.korridor.moves import Fence
from engine.registry import GAMES, all_setups, make_setup, start
from engine.wallgo.moves import GRID, Wall, wall_at
from rendering import colours, palette
from rendering.board import DEFAULT_SIZE, DRAWINGS, board_scene, render_board
from rendering.marks import KorridorMarks, Marks, WallGoMarks
from rendering.scene import Stamp
from rendering.seats import SEAT_STYLES
from tests.rendering.pictures import (
    Board,
    after,
    count,
    differ,
    opened,
    quiet,
    random_game,
    share_unlike,
    silhouette,
)

LIMIT = 40_000
FOUR_WALL_GO = "wallgo free 4: a1 c1 e1 g1 a7 c7 e7 g7"


def test_every_game_has_a_drawing():
    assert DRAWINGS.keys() == GAMES.keys()


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_every_stage_of_every_set_up_shows_its_pawns_in_a_small_file(setup):
    states = random_game(setup, plies=80 if setup.game == "wallgo" else 30)
    for state in (*states[::12], states[-1]):
        assert len(render_board(state, Marks())) <= LIMIT
        board = Board(state)
        assert board.image.size == (DEFAULT_SIZE, DEFAULT_SIZE)
        for square, seat in DRAWINGS[setup.game].pawns(state).items():
            name = board.layout.grid.name(square)
            assert board.pixel(name, -0.2, -0.04) == SEAT_STYLES[seat - 1].colour


@pytest.mark.parametrize("standing", [50, 62, 84])
def test_boards_more_crowded_than_any_game_stay_under_the_limit(standing):
    random = Random(standing)
    places = sorted({wall_at(square, side) for square in range(49) for side in Side} - {None})
    walls, barriers = random.sample(places, standing), Barriers()
    for wall in walls:
        barriers = Wall.toggled_in(wall, barriers)
    state = replace(
        after("wallgo free 4: b2 c6 e3 f6 b4 d4 f2 d7"),
        barriers=barriers,
        walls=tuple((wall, random.randint(1, 4)) for wall in walls),
    )
    targets = tuple(random.sample(range(49), 13))
    for marks in (
        WallGoMarks(breakable=tuple(walls[:20])),
        WallGoMarks(selected=GRID.parse("b2"), targets=targets, broken=walls[0]),
    ):
        assert len(render_board(state, marks)) <= LIMIT
    assert len(render_board(replace(state, turn=None))) <= LIMIT


@pytest.mark.parametrize("size", [256, 257, 300, 511, 1001, 2048])
@pytest.mark.parametrize("record", ["wallgo show 2: d4", "korridor 2: e2 e8"])
def test_any_size_is_drawn_afresh_with_edges_a_pixel_wide(record, size):
    board = Board(quiet(record), size=size)
    assert board.image.size == (size, size)
    (left, y), (right, _) = board.point("a3"), board.point("g3")
    row = [board.image.getpixel((x, int(y))) for x in range(int(left), int(right))]
    edges = 12
    assert colours.TILE in row
    assert sum(pixel not in (colours.TILE, colours.GROUT) for pixel in row) <= edges


@pytest.mark.parametrize("size", [-1, 0, 255, 2049])
def test_other_sizes_are_refused(size):
    with pytest.raises(ValueError, match="256 to 2048"):
        render_board(after("korridor 2:"), size=size)


@pytest.mark.parametrize("game", GAMES)
def test_the_lit_chip_moves_with_the_turn(game):
    state = start(make_setup(game, 4))
    for turn in state.setup.seats:
        chips = Board(replace(state, turn=turn)).chips()
        left, width = round(chips.width * 0.084), round(chips.width * 0.208)
        parts = [chips.crop((left + n * width, 0, left + (n + 1) * width, 99)) for n in range(4)]
        assert [count(part, colours.TILE) > 1000 for part in parts] == [
            seat == turn for seat in state.setup.seats
        ]


def assert_all_unlike(patches):
    for one, other in combinations(map(silhouette, patches), 2):
        assert share_unlike(one, other) > 0.05


def test_pawns_differ_without_colour_on_a_thumbnail():
    board = Board(quiet(FOUR_WALL_GO), Marks(projected=False), size=300)
    assert_all_unlike(board.patch(name, reach=0.42) for name in ("a1", "c1", "e1", "g1"))


def test_walls_differ_without_colour_on_a_thumbnail():
    board = Board(quiet(f"{FOUR_WALL_GO} a1n c1n e1n g1n"), Marks(projected=False), size=300)
    patches = [board.patch(name, 0, -0.5, 0.35) for name in ("a1", "c1", "e1", "g1")]
    middle = patches[0].height // 2
    assert_all_unlike(patch.crop((0, middle - 3, patch.width, middle + 2)) for patch in patches)


def test_territory_differs_without_colour():
    board = Board(quiet(FOUR_WALL_GO))
    assert_all_unlike(board.patch(name, reach=0.14) for name in ("a2", "c2", "e2", "g2"))


def test_the_palette_keeps_every_named_colour_exact():
    named = [colours.FRAME, colours.TILE, colours.GROUT, colours.WHITE, colours.ADVICE]
    for style in SEAT_STYLES:
        named += [style.colour, style.dark, style.light, style.ground, style.wash]
    for colour in named:
        assert count(opened(palette.to_png(Image.new("RGB", (1, 1), colour))), colour) == 1


def test_threads_draw_the_same_pictures_as_one():
    states = [random_game(make_setup(game, 4), plies=30)[-n] for game in GAMES for n in range(1, 9)]
    jobs = [(state, None, 333 + n % 2) for n, state in enumerate(states)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda job: render_board(*job), jobs))
    assert together == [render_board(*job) for job in jobs]


def test_marks_leave_nothing_behind():
    state = after("korridor 2:")
    plain = Board(state).image
    assert differ(plain, Board(state, Marks(column=3, targets=(13,))).image)
    assert not differ(plain, Board(state).image)


def test_drawing_positions_again_makes_no_new_figures_to_fill_the_sprite_cache():
    opening = start(make_setup("korridor"))
    fences = [move for move in opening.legal_moves() if isinstance(move, Fence)]
    pictures = [(opening, KorridorMarks(preview=fence)) for fence in fences]
    pictures += [(state, None) for setup in all_setups() for state in random_game(setup, plies=80)]

    def figures():
        items = (item for picture in pictures for item in board_scene(*picture).items)
        return {item.figure for item in items if isinstance(item, Stamp)}

    assert figures() == figures()
