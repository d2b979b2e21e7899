from io import BytesIO
from random import Random

import numpy as np
import pytest
from PIL import Image

from bot.devtools.bench.midgame import long_record
from engine.grid import Side
from engine.registry import make_setup
from rendering.board import render_board
from rendering.marks import Marks
from rendering.proposals import INKS, Shown, render_proposals
from rendering.view import top_for


def pixels_of(picture, colour):
    return (np.asarray(Image.open(BytesIO(picture)).convert("RGB")) == colour).all(axis=2).sum()


@pytest.mark.parametrize(
    "setup", [make_setup("wallgo", 2, "free", {"breaker": True}), make_setup("korridor")], ids=str
)
def test_each_proposal_shows_however_close_they_lie(setup):
    random = Random(1)
    for length in (0, 9, 20, 31):
        state = long_record(setup, random, length).final_state()
        marks = Marks(top=top_for(setup, state.turn) if length else Side.NORTH)
        plain, legal = render_board(state, marks), state.legal_moves()
        assert render_proposals(state, [], marks) == plain
        for first in (0, random.randrange(len(legal) - 2), len(legal) - 3):
            shown = [Shown(move, 120, 4321) for move in legal[first : first + 3]]
            picture = render_proposals(state, shown, marks)
            for colour, _emoji in INKS[:2]:
                assert pixels_of(picture, colour) > pixels_of(plain, colour) + 1000
            assert picture != render_proposals(state, shown[:2], marks)
