"""`wallgo bench replay`: how often the moves of a won game beat the same level again."""

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from random import Random

from tqdm import tqdm

from engine.game import Move, Seat, Setup, State
from engine.record import Record
from engine.registry import WALLGO, make_setup, start
from engine.search.levels import LEVEL_WORDS, Level, SearchOptions
from engine.search.player import choose_move
from engine.tools.arguments import add_jobs, setup_argument, whole_number
from engine.tools.elo import score_interval
from engine.tools.processor_clock import use_processor_clock
from engine.tools.selfplay import SEEDS, play_out
from engine.tools.workers import in_parallel

_MOST = 100_000


@dataclass(frozen=True, slots=True)
class Win:
    record: Record
    seat: Seat


@dataclass(frozen=True, slots=True)
class Attempt:
    win: Win
    level: Level
    stand_in: Level
    """Plays for the level in positions that the won game did not have."""
    seed: int
    learned: bool = True
    """Without, the replayer is only level 1, who wins now and then when three rivals fight."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", type=Level, help=LEVEL_WORDS)
    add("--setup", type=setup_argument, default=make_setup(WALLGO.name), help="as in a record")
    add("--wins", type=whole_number(1, _MOST), default=20, help="games to learn (default: 20)")
    add("--tries", type=whole_number(1, _MOST), default=100, help="in all (default: 100)")
    add(
        "--stand-in",
        type=Level,
        default=Level.HARD.value,
        metavar="LEVEL",
        help="plays for a higher level once the game has left the learned one, which saves time "
        "and favours the replayer (default: hard)",
    )
    add("--seed", type=int, default=1, help="(default: 1)")
    add_jobs(parser)


def run(args: argparse.Namespace) -> int:
    rng, level = Random(args.seed), args.level
    stand_in = min(level, args.stand_in, key=lambda each: each.number)
    searches = [(args.setup, level, rng.randrange(SEEDS)) for _ in range(args.wins)]
    with in_parallel(find_win, searches, args.jobs, use_processor_clock) as found:
        wins = sorted(tqdm(found, total=args.wins, unit="win", disable=None), key=repr)
    attempts = [
        Attempt(wins[number % len(wins)], level, stand_in, rng.randrange(SEEDS))
        for number in range(args.tries)
    ]
    with in_parallel(replay, attempts, args.jobs, use_processor_clock) as played:
        results = list(tqdm(played, total=args.tries, unit="try", disable=None))
    won = Counter(win for win, _, succeeded in results if succeeded)
    low, high = score_interval(won.total(), args.tries)
    followed = [moves for _, moves, _ in results]
    print(f"{args.setup}: {args.wins} wins against level {level.number}, replayed")
    print(f"Won again: {won.total()} of {args.tries} (95% interval {low:.1%} to {high:.1%})")
    print(f"Most by one learned game: {max(won.values(), default=0)}")
    print(f"Moves shared with it: mean {sum(followed) / args.tries:.1f}, most {max(followed)}")
    if args.setup.players > 2:
        controls = [replace(attempt, learned=False) for attempt in attempts]
        with in_parallel(replay, controls, args.jobs, use_processor_clock) as played:
            lucky = sum(won for _, _, won in tqdm(played, total=args.tries, disable=None))
        print(f"Won by level 1 with nothing learned: {lucky} of {args.tries}")
    return 0


def find_win(search: tuple[Setup, Level, int]) -> Win:
    """The level plays itself, so whoever wins alone has beaten it."""
    setup, level, seed = search
    rng = Random(seed)
    while True:
        record = play_out(Record(setup), lambda state: _move(state, level, rng))
        outcome = record.final_state().outcome
        if outcome and len(outcome.winners) == 1:
            return Win(record, min(outcome.winners))


def replay(attempt: Attempt) -> tuple[Win, int, bool]:
    """The game learned, how many moves this one shared with it, and whether it was won too."""
    win, rng = attempt.win, Random(attempt.seed)
    known = [start(win.record.setup)]
    for move in win.record.moves:
        known.append(known[-1].play(move))
    own = [move for at, move in zip(known, win.record.moves, strict=False) if at.turn == win.seat]

    def choose(state: State) -> Move:
        if state.turn != win.seat:
            return _move(state, attempt.level if state in known else attempt.stand_in, rng)
        if attempt.learned and own and own[0] in state.legal_moves():
            return own.pop(0)
        own.clear()
        return _move(state, Level.EASY, rng)

    record = play_out(Record(win.record.setup), choose)
    pairs = enumerate(zip(record.moves, win.record.moves, strict=False))
    shared = next((ply for ply, (now, then) in pairs if now != then), len(record.moves))
    outcome = record.final_state().outcome
    return win, shared, bool(outcome and outcome.winners == {win.seat})


def _move(state: State, level: Level, rng: Random) -> Move:
    return choose_move(state, SearchOptions(level, seed=rng.randrange(SEEDS))).move
