"""Positions to draw, and ways to look at the pixels."""

import io
from dataclasses import replace
from functools import cache
from random import Random

from PIL import Image, ImageChops

from engine.record import read_record
from engine.registry import start
from rendering.board import DEFAULT_SIZE, board_layout, render_board


def after(record):
    return read_record(record).final_state()


def quiet(record):
    """The position with no trace of its last move."""
    return replace(after(record), last_move=None)


@cache
def random_game(setup, seed=0, plies=400):
    random, states = Random(seed), [start(setup)]
    while states[-1].turn and states[-1].ply < plies:
        states.append(states[-1].play(random.choice(states[-1].legal_moves())))
    return states


def opened(data):
    return Image.open(io.BytesIO(data))


def count(image, colour):
    return sum(n for n, found in image.convert("RGB").getcolors(1 << 16) if found == colour)


class Board:
    """A drawn board, looked at by the names of its squares."""

    def __init__(self, state, marks=None, size=DEFAULT_SIZE):
        self.image = opened(render_board(state, marks, size)).convert("RGB")
        self.layout = board_layout(state.setup, size)

    def point(self, name, right=0, down=0):
        return self.layout.beside(self.layout.grid.parse(name), right, down)

    def pixel(self, name, right=0, down=0):
        return self.image.getpixel(tuple(map(int, self.point(name, right, down))))

    def patch(self, name, right=0, down=0, reach=0.3):
        (x, y), pixels = self.point(name, right, down), round(reach * self.layout.pitch)
        return self.image.crop((int(x) - pixels, int(y) - pixels, int(x) + pixels, int(y) + pixels))

    def shows(self, colour, name, right=0, down=0, reach=0.12):
        """Whether the colour fills a good part of a small patch."""
        patch = self.patch(name, right, down, reach)
        return count(patch, colour) > patch.width * patch.height / 8

    def chips(self):
        return self.image.crop((0, 0, self.image.width, self.layout.area(30)[1]))

    def changed_squares(self, other):
        """The squares whose middles differ."""
        names = map(self.layout.grid.name, range(self.layout.grid.size**2))
        return {name for name in names if differ(self.patch(name), other.patch(name))}


def differ(one, other):
    return ImageChops.difference(one.convert("RGB"), other.convert("RGB")).getbbox() is not None


def silhouette(image):
    """What is left with neither hue nor brightness: which pixels are on the dark side."""
    grey = image.convert("L").tobytes()
    middle = (min(grey) + max(grey)) / 2
    return [value < middle for value in grey]


def share_unlike(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True)) / len(one)
