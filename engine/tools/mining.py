"""Finding a puzzle in a hasty game."""

from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from random import Random

from engine.coach.games import Prover, UndecidedError, new_prover
from engine.coach.puzzles import MAX_MOVES, Puzzle
from engine.coach.puzzles.answers import Attempt, theme_of_solution
from engine.coach.puzzles.proof import grade, only_win, playable_moves
from engine.coach.reasons import Theme
from engine.game import Move, Setup, State
from engine.record import Record
from engine.registry import make_setup, position_of, start
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move

SIFTING_NODES = 10_000
_PROOF_SHARE = 30
"""A proof of every move may cost this many times as much as the sieve."""
_A_LITTLE_LATER = 2
_PATIENT_NODES = 30_000
_TRIES, _MOST_EXCEPTIONS = 4, 1


@dataclass(frozen=True, slots=True)
class Aim:
    """What to keep. Only a puzzle that is `solved_by` a level may have the greedy move win."""

    game: str
    solved_by: Level | None = None
    beats: Level | None = None
    themes: tuple[Theme, ...] = ()
    nodes: int = SIFTING_NODES
    """What the sieve may spend on one position."""
    patience: int = 0
    """How many changes to try for each step by which a find is made harder."""

    def is_met(self, prover: Prover, state: State, solution: Move) -> bool:
        if level := self.solved_by or self.beats:
            exceptions = 0
            for seed in range(_TRIES):
                found = choose_move(state, SearchOptions(level, seed=seed)).move == solution
                exceptions += found != bool(self.solved_by)
                if exceptions > _MOST_EXCEPTIONS:
                    return False
        return bool(self.solved_by) or solution not in prover.greedy_moves(state)


def mine(task: tuple[Aim, str]) -> Puzzle | None:
    """Play the game of this seed. It gives at most one puzzle, which has no id yet."""
    aim, seed = task
    prover, rng = new_prover(aim.game), Random(seed)
    with suppress(UndecidedError):
        for before, move in prover.finishes(start(make_setup(aim.game)), rng):
            state = before.play(move)
            if not (found := _sift(state, aim, prover)):
                continue
            if aim.patience:
                composing = import_module(composer_of(aim.game))
                state = composing.harder(prover, state, found[1], rng, aim.nodes, aim.patience)
                found = _sift(state, replace(aim, nodes=aim.nodes * _PROOF_SHARE), prover)
                return found and _proved(*found, Record(_position(state)), aim)
            # The move that led here is kept, so that the board can show it.
            if puzzle := _proved(*found, Record(_position(before), (move,)), aim):
                return puzzle
    return None


def composer_of(game: str) -> str:
    """The module that makes this game's puzzles harder. Not every game needs one."""
    return f"engine.{game}.coach.composing"


def _position(state: State) -> Setup:
    setup = position_of(state)
    assert setup
    return setup


def _sift(state: State, aim: Aim, prover: Prover) -> tuple[Attempt, Move] | None:
    if not (state.turn and prover.suits(state)):
        return None
    prover.allow(aim.nodes)
    for within in prover.horizons(state):
        if solution := prover.lone_win(state, within):
            is_trivial = prover.is_trivial(state, within, solution)
            return None if is_trivial else (Attempt(prover, state, state.turn, within), solution)
    return None


def _proved(attempt: Attempt, solution: Move, record: Record, aim: Aim) -> Puzzle | None:
    prover = attempt.prover
    if not aim.is_met(prover, attempt.state, solution) or _greed_is_only_slower(attempt, solution):
        return None
    prover.allow(aim.nodes * _PROOF_SHARE)
    try:
        if only_win(attempt) != solution:
            return None
    except UndecidedError:
        return None
    puzzle = Puzzle("", grade(attempt, solution), 1, attempt.within, str(solution), str(record))
    if aim.themes and theme_of_solution(puzzle) not in aim.themes:
        return None
    prover.allow(aim.nodes * _PROOF_SHARE)
    return replace(
        puzzle, moves=playable_moves(attempt, solution, 1 if aim.solved_by else MAX_MOVES)
    )


def _greed_is_only_slower(attempt: Attempt, solution: Move) -> bool:
    """Nobody likes to be told that a move is wrong when it plainly wins a little later."""
    if attempt.within is None:
        return False
    patient = replace(attempt, within=attempt.within + _A_LITTLE_LATER)
    others = set(attempt.prover.greedy_moves(attempt.state)) - {solution}
    attempt.prover.allow(_PATIENT_NODES)
    with suppress(UndecidedError):
        return any(patient.play(move).wins() for move in others)
    return False
