"""`wallgo bench buttons`: the pictures and taps that a move costs, over whole games."""

import argparse
from statistics import mean

from bot.chat.matches.games.korridor_picker import fences_beside
from bot.commands.lifetime import run_to_end
from bot.devtools.simulation import require_simulator
from engine.game import Move, State
from engine.korridor.moves import Fence
from engine.korridor.rules import KorridorState
from engine.registry import KORRIDOR, WALLGO
from engine.search.levels import Level
from engine.tools.arguments import whole_number

_MOST_GAMES = 200
_LEVELS = (Level.EASY, Level.NORMAL, Level.HARD)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--games",
        type=whole_number(1, _MOST_GAMES),
        default=4,
        help="games for each line (default: %(default)s)",
    )
    parser.add_argument(
        "--level",
        choices=[level.value for level in _LEVELS],
        default=Level.NORMAL.value,
        help="the level whose moves the people tap (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    require_simulator()
    return run_to_end(_measure(args.games, Level(args.level)))


async def _measure(games: int, level: Level) -> int:
    from bot.devtools.bench.buttons_run import count_games

    print(f"{games} games for each line, tapped without a mistake, with the moves of {level.value}")
    for ai, what in ((False, "a Wall Go move between people"), (True, "a move and Easy's reply")):
        for marks in (True, False):
            count = await count_games(WALLGO.name, games, level, marks=marks, ai=ai)
            moves, taps = len(count.moves), mean(taps for _state, _move, taps in count.moves)
            print(
                f"Pictures for {what}, marks {'on' if marks else 'off'}: "
                f"{count.pictures / moves:.2f} ({count.pictures} in {moves} moves; "
                f"{taps:.2f} taps a move, {count.pictures / moves / taps:.2f} pictures a tap)",
                flush=True,
            )
    count = await count_games(KORRIDOR.name, games, level, marks=True, ai=False)
    print(f"Pictures for a Korridor move between people: {count.pictures / len(count.moves):.2f}")
    for beside, where in ((True, "beside a pawn"), (False, "elsewhere")):
        fences = [
            taps
            for state, move, taps in count.moves
            if isinstance(move, Fence) and _touches_a_pawn(state, move) == beside
        ]
        if fences:
            print(f"Taps for a fence {where}: {mean(fences):.2f} ({len(fences)} fences)")
    return 0


def _touches_a_pawn(state: State, fence: Move) -> bool:
    return isinstance(state, KorridorState) and any(fence in fences_beside(p) for p in state.pawns)
