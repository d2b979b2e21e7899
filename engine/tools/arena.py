"""`wallgo arena`: a match between two engines, with its score, Elo and 95% interval."""

import argparse
import math
import shlex
import sys
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from engine.registry import WALLGO, make_setup
from engine.search.levels import Level
from engine.tools.arguments import add_jobs, fail, seconds_argument, setup_argument, whole_number
from engine.tools.contestants import NAMES, YARDSTICKS, Contestant, EngineFaultError
from engine.tools.elo import elo, score_interval
from engine.tools.pairings import GameResult, Match, Pairing, pair, play
from engine.tools.workers import in_parallel

_MAX_GAMES = 100_000
_MAX_OPENING = 40
_INTERRUPTED = 130


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: wallgo arena challenger baseline --seconds 0.1 --games 400"
    add = parser.add_argument
    add(
        "players",
        nargs="*",
        type=_contestant,
        metavar="PLAYER",
        help=f"A, who takes one seat, then B, who takes the others: {', '.join(NAMES)}; "
        "hard:0.5 gives that player half a second a move",
    )
    add(
        "--engine",
        action="append",
        default=[],
        type=_command,
        metavar="COMMAND",
        help="a command that speaks the engine protocol, as the next player",
    )
    add(
        "--engine-level",
        type=_contestant,
        default=Contestant(Level.CHALLENGER),
        metavar="LEVEL",
        help="what such a command is asked for, like hard or hard:0.5 (default: challenger)",
    )
    add(
        "--setup",
        type=setup_argument,
        default=make_setup(WALLGO.name),
        help="as in a record, like 'korridor 4' or 'wallgo free 3 breaker' (default: %(default)s)",
    )
    add("--games", type=whole_number(1, _MAX_GAMES), default=100, help="(default: 100)")
    add("--seconds", type=seconds_argument, help="time a move for players who are given none")
    add("--allied", action="store_true", help="B's seats play for one of them to win")
    add(
        "--opening",
        type=whole_number(0, _MAX_OPENING),
        metavar="MOVES",
        help="random moves that start each game (default: one for each seat)",
    )
    add("--seed", type=int, default=1, help="(default: 1)")
    add(
        "--timeout",
        type=seconds_argument,
        default=120.0,
        help="seconds past its time after which a command forfeits the game (default: 120)",
    )
    add("--records", type=Path, metavar="FILE", help="add each game's record to this file")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    sides = [*args.players, *(replace(args.engine_level, command=words) for words in args.engine)]
    if problem := _problem(sides, args):
        return fail(problem)
    a, b = (replace(side, seconds=side.seconds or args.seconds) for side in sides)
    match = Match(args.setup, (a, b), args.allied, args.timeout)
    seats = match.setup.players
    opening = seats if args.opening is None else args.opening
    pairings = pair(match, math.ceil(args.games / seats), opening, args.seed)
    results: list[GameResult] = []
    status = 0
    try:
        _play_all(pairings, args.jobs, args.records, results)
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except EngineFaultError as fault:
        status = fail(str(fault))
    except BrokenProcessPool:
        status = fail("a process that was playing died")
    except OSError as error:
        status = fail(f"{error.filename or args.records}: {error.strerror}")
    if results:
        print(summary(match, results, len(pairings)))
    return status or int(any(result.fault for result in results))


def summary(match: Match, results: Sequence[GameResult], planned: int) -> str:
    seats, games = match.setup.players, len(results)
    points = [result.points for result in results]
    wins, losses = points.count(1), points.count(0)
    score, (low, high) = fmean(points), score_interval(sum(points), games)
    a, b = match.sides
    against = f"{seats - 1} × {b}{', allied' if match.allied else ''}" if seats > 2 else b
    lines = [
        f"{match.setup}: {a} against {against}",
        f"Games: {games}{f' of {planned} (stopped early)' if games < planned else ''}; "
        f"won {wins}, drawn {games - wins - losses}, lost {losses}",
        f"Score: {score:.1%} (95% interval {low:.1%} to {high:.1%})",
        f"Elo: {elo(score, seats):+z.0f} "
        f"(95% interval {elo(low, seats):+.0f} to {elo(high, seats):+.0f})",
    ]
    if seats > 2:
        lines.append(
            f"Fair share: {score * seats:.2f} times "
            f"(95% interval {low * seats:.2f} to {high * seats:.2f})"
        )
    for side, contestant in enumerate(match.sides):
        if times := [seconds for result in results for seconds in result.thinking[side]]:
            lines.append(f"{contestant}: {fmean(times):.3f} s a move, longest {max(times):.3f} s")
    if forfeits := sum(result.fault is not None for result in results):
        lines.append(f"Forfeits: {forfeits}, counted in the score")
    return "\n".join(lines)


def _play_all(
    pairings: Sequence[Pairing], jobs: int, path: Path | None, results: list[GameResult]
) -> None:
    with ExitStack() as stack:
        records = stack.enter_context(path.open("a", encoding="utf-8")) if path else None
        finished = stack.enter_context(in_parallel(play, pairings, jobs))
        bar = stack.enter_context(tqdm(total=len(pairings), unit="game", mininterval=1))
        for result in finished:
            results.append(result)
            if result.fault:
                bar.write(f"Forfeit: {result.fault}", file=sys.stderr)
            if records:
                print(result.record, file=records, flush=True)
            bar.set_postfix_str(f"score {fmean(r.points for r in results):.1%}", refresh=False)
            bar.update()


def _problem(sides: Sequence[Contestant], args: argparse.Namespace) -> str | None:
    if len(sides) != 2:
        return "name two players, like 'hard normal' or 'hard --engine COMMAND'"
    if args.engine_level.name in YARDSTICKS:
        return f"--engine-level must be one of: {', '.join(Level)}"
    if args.allied and args.setup.players == 2:
        return "--allied needs a --setup for three or four players"
    for side in sides:
        if not side.plays(args.setup):
            return f"{side.name} does not play {args.setup.game}"
    return None


def _contestant(text: str) -> Contestant:
    name, timed, seconds = text.strip().lower().partition(":")
    if name not in NAMES:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of: {', '.join(NAMES)}")
    return Contestant(name, seconds_argument(seconds) if timed else None)


def _command(text: str) -> tuple[str, ...]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"cannot read the command: {error}") from None
    if not words:
        raise argparse.ArgumentTypeError("the command is empty")
    return tuple(words)
