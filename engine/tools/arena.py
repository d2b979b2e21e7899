"""`wallgo arena`: a match between two engines, or a round robin of more with fitted ratings."""

import argparse
import math
import re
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
from engine.search.ladder import ladder_file
from engine.search.levels import LEVEL_WORDS, LEVELS, Level
from engine.tools import round_robin
from engine.tools.arguments import add_jobs, fail, seconds_argument, setup_argument, whole_number
from engine.tools.client import EngineFaultError
from engine.tools.contestants import YARDSTICKS, Contestant
from engine.tools.elo import elo, score_interval
from engine.tools.pairings import GameResult, Match, Pairing, pair, play
from engine.tools.processor_clock import use_processor_clock
from engine.tools.workers import in_parallel

_MAX_GAMES = 100_000
_MAX_OPENING = 40
_INTERRUPTED = 130
_NAME_WORDS = f"{LEVEL_WORDS}, {', '.join(YARDSTICKS)}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: wallgo arena challenger baseline --seconds 0.1 --games 400"
    add = parser.add_argument
    add(
        "players",
        nargs="*",
        type=_contestants,
        metavar="PLAYER",
        help=f"A, who takes one seat, then B, who takes the others: {_NAME_WORDS}; "
        "hard:0.5 gives that player half a second a move; "
        "more players, or a range of levels like 1-16, play a round robin",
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
        "--checkout",
        action="append",
        default=[],
        type=_checkout,
        metavar="FOLDER",
        help="another version of this project, as the next player",
    )
    add(
        "--engine-level",
        type=_contestant,
        default=Contestant(Level.CHALLENGER),
        metavar="LEVEL",
        help="what a command or checkout is asked for, like hard or hard:0.5 (default: challenger)",
    )
    add(
        "--setup",
        type=setup_argument,
        default=make_setup(WALLGO.name),
        help="as in a record, like 'korridor 4' or 'wallgo free 3 breaker' (default: %(default)s)",
    )
    add(
        "--games", type=whole_number(1, _MAX_GAMES), default=100, help="of each pair (default: 100)"
    )
    add(
        "--neighbours",
        type=whole_number(1, _MAX_GAMES),
        default=_MAX_GAMES,
        metavar="PLACES",
        help="in a round robin, only players at most so many places apart meet",
    )
    add(
        "--write-ladder",
        action="store_true",
        help="store the fitted ratings and move times in the game's table of levels",
    )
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
    named = [player for group in args.players for player in group]
    commands = [replace(args.engine_level, command=words) for words in args.engine]
    commands += [replace(args.engine_level, checkout=folder) for folder in args.checkout]
    sides = [replace(side, seconds=side.seconds or args.seconds) for side in named + commands]
    robin = len(sides) > 2 or len(named) > len(args.players) or args.write_ladder
    if problem := _problem(sides, robin, args):
        return fail(problem)
    pairs = round_robin.meetings(sides, args.neighbours) if robin else [(sides[0], sides[1])]
    matches = [Match(args.setup, both, args.allied, args.timeout) for both in pairs]
    seats = args.setup.players
    opening = seats if args.opening is None else args.opening
    rounds = math.ceil(args.games / seats)
    pairings = [each for match in matches for each in pair(match, rounds, opening, args.seed)]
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
    if results and robin:
        by_match = {match: [each for each in results if each.match == match] for match in matches}
        print(round_robin.report(sides, by_match))
        if args.write_ladder and not status:
            status = _write_ladder(sides, by_match, args.setup.game)
    elif results:
        print(summary(matches[0], results, len(pairings)))
    return status or int(any(result.fault for result in results))


def summary(match: Match, results: Sequence[GameResult], planned: int) -> str:
    (a, b), seats = match.sides, match.setup.players
    against = f"{seats - 1} × {b}{', allied' if match.allied else ''}" if seats > 2 else b
    finished = [result for result in results if not result.fault]
    points = [result.points for result in finished]
    games, wins, losses = len(points), points.count(1), points.count(0)
    lines = [
        f"{match.setup}: {a} against {against}",
        f"Games: {games}{f' of {planned} (stopped early)' if len(results) < planned else ''}; "
        f"won {wins}, drawn {games - wins - losses}, lost {losses}",
        *(_score_lines(finished, seats) if finished else ["Score: none, as no game was finished"]),
        *round_robin.orders_of_finish({match: finished}),
    ]
    for side, contestant in enumerate(match.sides):
        if times := [seconds for result in results for seconds in result.thinking[side]]:
            worked = fmean(seconds for result in results for seconds in result.working[side])
            lines.append(
                f"{contestant}: {fmean(times):.3f} s a move, longest {max(times):.3f} s; "
                f"{worked:.4f} s of processor time"
            )
    for side, contestant in enumerate(match.sides):
        if forfeits := sum(result.faulty_side == side for result in results):
            lines.append(f"Forfeits: {forfeits} by {contestant}, not counted in the score")
    return "\n".join(lines)


def _score_lines(games: Sequence[GameResult], seats: int) -> list[str]:
    points = sum(game.points for game in games)
    score, (low, high) = points / len(games), score_interval(points, len(games))
    lines = [
        f"Score: {score:.1%} (95% interval {low:.1%} to {high:.1%})",
        f"Elo: {elo(score, seats):+z.0f} "
        f"(95% interval {elo(low, seats):+.0f} to {elo(high, seats):+.0f})",
    ]
    if seats > 2:
        lines.append(
            f"Fair share: {score * seats:.2f} times "
            f"(95% interval {low * seats:.2f} to {high * seats:.2f})"
        )
    shares = (fmean(game.share_of(seat) for game in games) for seat in range(1, seats + 1))
    return [*lines, f"Wins by seat: {', '.join(f'{share:.1%}' for share in shares)}"]


def _write_ladder(sides: Sequence[Contestant], results: round_robin.Results, game: str) -> int:
    try:
        round_robin.rewrite_ladder(sides, results)
    except (ValueError, OSError) as error:
        return fail(f"the ladder is left as it was: {error}")
    print(f"Wrote {ladder_file(game)}")
    return 0


def _play_all(
    pairings: Sequence[Pairing], jobs: int, path: Path | None, results: list[GameResult]
) -> None:
    # Another program's clock cannot be changed, so against one ours stays the wall clock too.
    foreign = any(side.command for each in pairings for side in each.match.sides)
    clock = None if foreign else use_processor_clock
    with ExitStack() as stack:
        records = stack.enter_context(path.open("a", encoding="utf-8")) if path else None
        finished = stack.enter_context(in_parallel(play, pairings, jobs, clock))
        bar = stack.enter_context(tqdm(total=len(pairings), unit="game", mininterval=1))
        for result in finished:
            results.append(result)
            if result.fault:
                bar.write(f"Forfeit: {result.fault}", file=sys.stderr)
            if records:
                print(result.record, file=records, flush=True)
            if points := [r.points for r in results if r.match == result.match and not r.fault]:
                bar.set_postfix_str(f"score {fmean(points):.1%}", refresh=False)
            bar.update()


def _problem(sides: Sequence[Contestant], robin: bool, args: argparse.Namespace) -> str | None:
    if len(sides) < 2:
        return "name two players, like 'hard normal' or 'hard --engine COMMAND'"
    if robin and len(set(sides)) < len(sides):
        return "a round robin takes each player once"
    if args.write_ladder:
        numbers = [level.number if (level := round_robin.level_of(side)) else 0 for side in sides]
        rising = all(numbers) and numbers == list(range(numbers[0], numbers[-1] + 1))
        if not rising or args.setup.players > 2:
            return "--write-ladder needs a range of levels like 1-16, two seats, and no --seconds"
    if args.engine_level.name in YARDSTICKS:
        return f"--engine-level must be one of: {LEVEL_WORDS}"
    if args.allied and args.setup.players == 2:
        return "--allied needs a --setup for three or four players"
    for side in sides:
        if not side.plays(args.setup):
            return f"{side.name} does not play {args.setup.game}"
    return None


def _contestants(text: str) -> list[Contestant]:
    if not (ends := re.fullmatch(r"\s*(\w+)\s*(?:-|–|\.\.)\s*(\w+)\s*", text)):
        return [_contestant(text)]
    low, high = sorted(_level(name).number for name in ends.groups())
    return [Contestant(level) for level in LEVELS[low - 1 : high]]


def _contestant(text: str) -> Contestant:
    name, timed, seconds = text.strip().lower().partition(":")
    name = name if name in YARDSTICKS else _level(name)
    return Contestant(name, seconds_argument(seconds) if timed else None)


def _level(name: str) -> Level:
    try:
        return Level(name)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of: {_NAME_WORDS}") from None


def _checkout(text: str) -> str:
    if not Path(text, "engine", "tools", "protocol.py").is_file():
        raise argparse.ArgumentTypeError(f"{text} is not a checkout of this project")
    return text


def _command(text: str) -> tuple[str, ...]:
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":  # There, a path may hold backslashes and apostrophes.
        lexer.escape, lexer.quotes = "", '"'
    try:
        words = list(lexer)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"cannot read the command: {error}") from None
    if not words:
        raise argparse.ArgumentTypeError("the command is empty")
    return tuple(words)
