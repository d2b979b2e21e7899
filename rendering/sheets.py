"""Several pictures as one."""

import io
from collections.abc import Sequence

from PIL import Image

from engine.game import State
from rendering.board import SMALL_SIZE, board_scene
from rendering.canvas import compose
from rendering.colours import FRAME
from rendering.marks import Marks
from rendering.palette import to_png


def side_by_side(panels: Sequence[tuple[State, Marks]], size: int = SMALL_SIZE) -> bytes:
    """Boards in a row. Two are as wide as a chart."""
    return to_png(in_a_row([compose(board_scene(state, marks, size)) for state, marks in panels]))


def in_a_row(pictures: Sequence[Image.Image], gap: int = 0) -> Image.Image:
    """Pictures of one size, with a gap between them and round them."""
    width, height = pictures[0].size
    sheet = Image.new("RGB", (len(pictures) * (width + gap) + gap, height + 2 * gap), FRAME)
    for index, picture in enumerate(pictures):
        sheet.paste(picture, (gap + index * (width + gap), gap))
    return sheet


def stack(pngs: Sequence[bytes]) -> bytes:
    """Our own PNGs, one above the other and centred."""
    pictures = [Image.open(io.BytesIO(png)) for png in pngs]
    width = max(picture.width for picture in pictures)
    sheet = Image.new("RGB", (width, sum(picture.height for picture in pictures)), FRAME)
    top = 0
    for picture in pictures:
        sheet.paste(picture, ((width - picture.width) // 2, top))
        top += picture.height
    return to_png(sheet)
