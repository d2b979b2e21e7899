"""Animated GIFs: the replay of a game, and the celebration of a win."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from PIL import GifImagePlugin, Image, ImageChops

from engine.game import Seat, State
from engine.grid import Side
from rendering import signs
from rendering.board import DEFAULT_SIZE, DRAWINGS, SMALL_SIZE, board_layout, board_scene
from rendering.canvas import compose
from rendering.colours import GOLD, INK, WHITE, Colour
from rendering.figures import Figure, Fill
from rendering.layout import FRAME_UNITS, Layout
from rendering.marks import Marks
from rendering.outlines import Outline, disc, emblem, moved, turned
from rendering.palette import MAX_COLOURS, indexed
from rendering.scene import Block, Item, Stamp, paste
from rendering.seats import SEAT_STYLES

_UNCHANGED = MAX_COLOURS
_KEEP_FRAME = 1
_GIF_TRAILER = b";"
_WHERE_ZERO = [255] + [0] * 255

_REPLAY_MS = 45_000
_MOVE_MS = (200, 800)
_FIRST_FRAME_MS = 700
_LAST_FRAME_MS = 4000

_MEDAL_ZOOMS = (0.4, 0.8, 1.15, *(1,) * 15, 0.8, 0.4, 0, 0)
_VICTORY_FRAME_MS = 90
_FRAMES_A_FLASH = 4
_BORDER = 14
_RAYS = 14
_CONFETTI = 32
_TILTS = 4
_CROWN_RADIUS = 23
_CROWN_HEIGHT = 0.4

Frame = tuple[Image.Image, int]
"""A picture and its milliseconds."""


def render_replay(states: Sequence[State], top: Side = Side.NORTH) -> bytes:
    """A looping GIF with a frame for each position. A long game runs faster."""
    if not states:
        raise ValueError("a replay needs at least one position")
    quickest, slowest = _MOVE_MS
    pause = max(quickest, min(slowest, _REPLAY_MS // len(states)))
    frames = (
        (compose(board_scene(state, Marks(top=top), SMALL_SIZE)), pause if left else _LAST_FRAME_MS)
        for left, state in zip(reversed(range(len(states))), states, strict=True)
    )
    return _to_gif(frames, loop=True)


def render_victory(state: State, winners: frozenset[Seat], top: Side = Side.NORTH) -> bytes:
    """A medal, confetti in the winners' shapes, and crowns for their pawns.

    It loops, since it often loads while nobody looks. It rests longest on the final position, which
    is also the first frame: all that a client without animations shows.
    """
    return _to_gif(_victory_frames(state, winners, top), loop=True)


def _victory_frames(state: State, winners: frozenset[Seat], top: Side) -> Iterator[Frame]:
    # A match can end before its game does, and a seat that has left cannot win.
    outcome = state.outcome and replace(state.outcome, winners=winners)
    final = replace(state, turn=None, outcome=outcome)
    board = compose(board_scene(final, Marks(projected=False, top=top)))
    if not winners:
        yield board, _LAST_FRAME_MS
        return
    layout, first = board_layout(state.setup, DEFAULT_SIZE, top), min(winners)
    pawns = DRAWINGS[state.setup.game].pawns(state)
    heads = [layout.beside(at, 0, -_CROWN_HEIGHT) for at, seat in pawns.items() if seat in winners]
    paste(board, (layout.piece(signs.crown(_CROWN_RADIUS), at) for at in heads))
    paste(board, _border(layout, SEAT_STYLES[first - 1].colour))
    confetti = list(_confetti(sorted(winners)))
    # The medal is too large to keep for good.
    sprites, middle = cache(Figure.sprite), (DEFAULT_SIZE / 2, DEFAULT_SIZE / 2)
    yield board, _FIRST_FRAME_MS
    for step, zoom in enumerate(_MEDAL_ZOOMS, 1):
        image = board.copy()
        if step // _FRAMES_A_FLASH % 2:
            paste(image, _border(layout, GOLD))
        if zoom:
            paste(
                image, [Stamp(_medal(tuple(sorted(winners))), middle, zoom * layout.unit)], sprites
            )
        time = step / (len(_MEDAL_ZOOMS) + 1)
        paste(image, (flake.at(layout, time) for flake in confetti))
        yield image, _VICTORY_FRAME_MS
    yield board, _LAST_FRAME_MS


def _border(layout: Layout, colour: Colour) -> Iterator[Item]:
    size, width = layout.size, round(_BORDER * layout.unit)
    for near in (0, size - width):
        yield Block((0, near, size, near + width), colour)
        yield Block((near, 0, near + width, size), colour)


@cache
def _medal(winners: tuple[Seat, ...]) -> Figure:
    """The winners' shapes under a crown, on a golden star."""

    def star(outer: float, inner: float) -> Outline:
        tips = range(2 * _RAYS)
        return [turned([(0, -(inner if n % 2 else outer))], n * math.pi / _RAYS)[0] for n in tips]

    radius = 95 / len(winners) ** 0.7
    shapes = []
    for place, seat in enumerate(winners):
        style, right = SEAT_STYLES[seat - 1], (2 * place + 1 - len(winners)) * radius * 1.1
        for extra, colour in ((10, style.dark), (0, style.colour)):
            shapes.append(Fill(moved(emblem(style.shape, radius + extra), right, 55), colour))
    crown = [Fill(moved(fill.outline, 0, -85), fill.colour) for fill in signs.crown_layers(85)]
    rims = (Fill(star(312, 244), INK), Fill(star(296, 234), GOLD), Fill(disc(212), INK))
    return Figure(*rims, Fill(disc(203), WHITE), *shapes, *crown)


class _Flake(NamedTuple):
    seat: Seat
    radius: int
    start: float
    drift: float
    height: float
    hang: float
    """Below 1: the smaller, the sooner it peaks."""
    spin: float

    def at(self, layout: Layout, time: float) -> Item:
        """Thrown from a bottom corner, it has fallen out of the picture when `time` is 1."""
        x = self.start + self.drift * (1 - (1 - time) ** 2)
        y = FRAME_UNITS + 2 * self.radius - self.height * math.sin(math.pi * time**self.hang)
        tilt = int(self.spin * time) % _TILTS
        figure = _flake(self.seat, self.radius, tilt)
        return layout.on_frame(figure, (x * layout.unit, y * layout.unit))


def _confetti(winners: Sequence[Seat]) -> Iterator[_Flake]:
    random = Random(0)
    for number in range(_CONFETTI):
        from_right = number % 2
        yield _Flake(
            random.choice(winners),
            radius=random.choice((12, 12, 20)),
            start=FRAME_UNITS * from_right,
            drift=random.uniform(0.1, 1) * FRAME_UNITS * (-1 if from_right else 1),
            height=random.uniform(0.35, 1) * FRAME_UNITS,
            hang=random.uniform(0.45, 0.95),
            spin=random.uniform(5, 14),
        )


@cache
def _flake(seat: Seat, radius: int, tilt: int) -> Figure:
    style, angle = SEAT_STYLES[seat - 1], math.sin(tilt / _TILTS * math.tau) / 2
    return Figure(
        Fill(turned(emblem(style.shape, radius + 4), angle), WHITE),
        Fill(turned(emblem(style.shape, radius), angle), style.colour),
    )


def _to_gif(frames: Iterable[Frame], loop: bool) -> bytes:
    """Written a frame at a time, as Pillow's `save` would hold every frame in memory."""
    file = io.BytesIO()
    previous = None
    for picture, milliseconds in frames:
        image = indexed(picture)
        indices = Image.frombytes("L", image.size, image.tobytes())
        corner, options = (0, 0), {"disposal": _KEEP_FRAME}
        if previous is None:
            # A full table, so that it has room for the index of unchanged pixels.
            image.putpalette(bytes(image.getpalette() or ()).ljust(3 * 256, b"\0"))
            info = {"duration": milliseconds} | ({"loop": 0} if loop else {})
            file.writelines(GifImagePlugin.getheader(image, info=info)[0])
        else:
            changes = ImageChops.difference(indices, previous)
            area = changes.getbbox() or (0, 0, 1, 1)
            image, corner = image.crop(area), area[:2]
            options["transparency"] = _UNCHANGED
            image.paste(_UNCHANGED, mask=changes.crop(area).point(_WHERE_ZERO, "1"))
        file.writelines(GifImagePlugin.getdata(image, corner, duration=milliseconds, **options))
        previous = indices
    return file.getvalue() + _GIF_TRAILER
