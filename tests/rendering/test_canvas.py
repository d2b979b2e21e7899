"""Pasting in the palette's indexes gives the picture that blending in RGB gives."""

from functools import cache
from random import Random

import pytest
from PIL import Image

from bot.devtools.bench.picture import likeness
from engine.registry import all_setups, start
from rendering.board import DEFAULT_SIZE, MIN_SIZE, SMALL_SIZE, board_scene
from rendering.canvas import scene_png
from rendering.colours import FRAME
from rendering.figures import Figure
from rendering.marks import Marks
from rendering.palette import to_png
from rendering.scene import paste
from rendering.view import top_for


@pytest.mark.parametrize("size", [MIN_SIZE, 333, SMALL_SIZE, DEFAULT_SIZE])
@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_it_looks_like_the_picture_blended_in_rgb(setup, size):
    random, state = Random(size), start(setup)
    while state.turn and state.ply < 60:
        move = random.choice(state.legal_moves())
        if state.ply % 15 == 14:
            marks = Marks(top=top_for(setup, state.turn), suggested=move, column=0, targets=(0, 6))
            scene = board_scene(state, marks, size)
            blended = Image.new("RGB", (size, size), FRAME)
            paste(blended, (*scene.backdrop.items, *scene.items), cache(Figure.sprite))
            assert likeness(scene_png(scene), to_png(blended)) > 40
        state = state.play(move)
