"""Pictures of positions, drawn off the event loop and described for screen readers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

from bot.chat.common.layout import Picture
from bot.wording.position import alt_text as alt_text
from bot.workers.painter import Painter
from engine.game import State
from engine.registry import GAMES, make_setup, start
from rendering.board import DEFAULT_SIZE, render_board
from rendering.marks import Marks

P = ParamSpec("P")
T = TypeVar("T")

# One at a time, and apart from the boards: animations and large pictures take time and memory.
_slow_lane = ThreadPoolExecutor(1, "slow-pictures")
painter = Painter()


async def draw_slowly(draw: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.get_running_loop().run_in_executor(
        _slow_lane, partial(draw, *args, **kwargs)
    )


async def board_picture(
    state: State, marks: Marks | None = None, size: int = DEFAULT_SIZE
) -> Picture:
    if size > DEFAULT_SIZE:
        data = await draw_slowly(render_board, state, marks, size)
    else:
        data = await painter.draw(render_board, state, marks, size)
    return Picture(data, alt_text(state))


def warm_up_pictures() -> None:
    """The first picture of a game draws its sprites, which no player should wait for."""
    for game in GAMES:
        painter.warm_up(render_board, start(make_setup(game)))
