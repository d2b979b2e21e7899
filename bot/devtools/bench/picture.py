"""`wallgo bench picture`: a board picture against redrawing it whole at three times the size."""

import argparse
import io
import math
import time
from collections.abc import Callable, Iterator
from random import Random
from statistics import mean

from PIL import Image, ImageChops, ImageStat

from engine.game import State
from engine.registry import GAMES, all_setups, start
from engine.tools.arguments import whole_number
from rendering.board import DEFAULT_SIZE, board_scene, render_board
from rendering.scene import paint_whole

_MAX_POSITIONS = 10_000
_LONGEST_GAME = 80
_FULL_SCALE = 255


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--positions",
        type=whole_number(1, _MAX_POSITIONS),
        default=200,
        help="positions of each game (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    print(f"{args.positions} positions of each game, {DEFAULT_SIZE} pixels wide, CPU time")
    for game in GAMES.values():
        states = _positions(game.name, args.positions)
        cold = mean(_timed(render_board, state)[0] for state in states)
        ours, theirs, our_bytes, their_bytes, decibels = zip(*map(_compare, states), strict=True)
        print(
            f"{game.title}: {mean(ours):.1f} ms a picture ({cold:.1f} while the cache fills), "
            f"redrawn whole {mean(theirs):.1f} ms, ratio {mean(ours) / mean(theirs):.3f}\n"
            f"  {mean(our_bytes) / 1000:.1f} KB (largest {max(our_bytes) / 1000:.1f}), "
            f"redrawn whole {mean(their_bytes) / 1000:.1f} KB; "
            f"likeness {mean(decibels):.1f} dB PSNR (lowest {min(decibels):.1f})",
            flush=True,
        )
    return 0


def redraw_whole(state: State) -> bytes:
    """The baseline: the same shapes, with no sprites and no palette."""
    file = io.BytesIO()
    paint_whole(board_scene(state)).save(file, "PNG")
    return file.getvalue()


def _positions(game: str, count: int) -> list[State]:
    """From seeded random games of every set-up, and from every stage of them."""
    random = Random(0)
    setups = [setup for setup in all_setups() if setup.game == game]
    states: list[State] = []
    while len(states) < count:
        for setup in setups:
            states += _random_game(start(setup), random)
    return random.sample(states, count)


def _random_game(state: State, random: Random) -> Iterator[State]:
    while state.turn and state.ply < _LONGEST_GAME:
        state = state.play(random.choice(state.legal_moves()))
        yield state


def _timed(render: Callable[[State], bytes], state: State) -> tuple[float, bytes]:
    started = time.process_time()
    png = render(state)
    return (time.process_time() - started) * 1000, png


def _compare(state: State) -> tuple[float, float, int, int, float]:
    our_time, ours = _timed(render_board, state)
    their_time, theirs = _timed(redraw_whole, state)
    return our_time, their_time, len(ours), len(theirs), likeness(ours, theirs)


def likeness(one: bytes, other: bytes) -> float:
    """The peak signal-to-noise ratio between two PNGs, in decibels."""
    first, second = (Image.open(io.BytesIO(png)).convert("RGB") for png in (one, other))
    error = mean(rms**2 for rms in ImageStat.Stat(ImageChops.difference(first, second)).rms)
    return 10 * math.log10(_FULL_SCALE**2 / error) if error else math.inf
