import pytest

from rendering.board import SMALL_SIZE, render_board
from rendering.charts import render_chance_chart
from rendering.marks import Marks
from rendering.rule_pictures import rule_pictures
from rendering.sheets import side_by_side, stack
from tests.rendering.pictures import Board, after, differ, opened

STATE = after("wallgo show 2: d4")
PANELS = [
    (STATE, Marks(mistake=STATE.parse_move("a1"))),
    (STATE, Marks(suggested=STATE.parse_move("d5"))),
]


def test_panels_stand_in_order():
    sheet = opened(side_by_side(PANELS))
    assert sheet.size == (2 * SMALL_SIZE, SMALL_SIZE)
    for index, (state, marks) in enumerate(PANELS):
        panel = sheet.crop((index * SMALL_SIZE, 0, (index + 1) * SMALL_SIZE, SMALL_SIZE))
        assert not differ(panel, Board(state, marks, SMALL_SIZE).image)


def test_a_stack_keeps_every_pixel_and_centres_narrow_pictures():
    pngs = [render_chance_chart([(0.4, 0.6)], []), side_by_side(PANELS), render_board(STATE)]
    sheet, top = opened(stack(pngs)), 0
    for part in map(opened, pngs):
        left = (sheet.width - part.width) // 2
        assert not differ(sheet.crop((left, top, left + part.width, top + part.height)), part)
        top += part.height
    assert sheet.size == (2 * SMALL_SIZE, top)


@pytest.mark.parametrize(
    ("game", "topics"),
    [("wallgo", "walk build territory breaker"), ("korridor", "goal jump fence four")],
)
def test_each_rule_has_its_own_small_picture(game, topics):
    pictures = rule_pictures(game)
    assert list(pictures) == topics.split()
    assert len(set(pictures.values())) == len(pictures)
    assert all(opened(png).format == "PNG" and len(png) < 40_000 for png in pictures.values())
