"""Finding a puzzle in a game of self-play."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from random import Random

from engine.coach.games import Prover, UndecidedError, explainer, new_prover
from engine.coach.puzzles import Puzzle
from engine.coach.puzzles.answers import Attempt
from engine.coach.puzzles.proof import grade, only_win, playable_moves
from engine.game import Move, State
from engine.record import Record
from engine.registry import make_setup
from engine.tools.contestants import Contestant
from engine.tools.selfplay import SEEDS, play_out, random_opening

_OPENING_MOVES = 4
_COMFORTABLE_LEAD = 3
_MOST_CANDIDATES = 400
_A_LITTLE_LATER = 2
_SIFTING_NODES = 30_000
_PUZZLE_NODES = 2_000_000


def mine(task: tuple[str, str]) -> Puzzle | None:
    """Play the game of this name and seed. It gives at most one puzzle, which has no id yet."""
    game, seed = task
    rng, setup, sieve = Random(seed), make_setup(game), new_prover(game)
    keen, relaxed = (Contestant(*miner) for miner in explainer(game).MINERS)

    def choose(state: State) -> Move:
        # Puzzles come from close finishes, so whoever is well ahead eases off.
        ahead = state.turn and sieve.lead(state, state.turn) > _COMFORTABLE_LEAD
        player = relaxed if ahead else keen
        return player.choose(state, player.options(rng.randrange(SEEDS)))

    played = play_out(Record(setup, random_opening(setup, _OPENING_MOVES, rng)), choose)
    for record, state in islice(_candidates(played, sieve), _MOST_CANDIDATES):
        if puzzle := _puzzle_at(record, state, sieve):
            return puzzle
    return None


def _candidates(record: Record, prover: Prover) -> Iterator[tuple[Record, State]]:
    """The game's own positions, and those that a hasty continuation would have led to."""
    seen = set()
    for origin in record.states():
        for detour, state in (((), origin), *prover.detours(origin)):
            if state.position_key() not in seen and not state.outcome and prover.suits(state):
                seen.add(state.position_key())
                yield Record(record.setup, record.moves[: origin.ply] + detour), state


def _puzzle_at(record: Record, state: State, prover: Prover) -> Puzzle | None:
    assert state.turn
    horizons = (within for within in prover.horizons(state) if prover.promises(state, within))
    attempts = (Attempt(prover, state, state.turn, within) for within in horizons)
    try:
        prover.allow(_SIFTING_NODES)
        attempt = next(attempts, None)
        prover.allow(_PUZZLE_NODES)
        solution = attempt and only_win(attempt)
    except UndecidedError:
        return None
    if not attempt or not solution or _greed_is_only_slower(attempt):
        return None
    prover.allow(_PUZZLE_NODES)
    moves = playable_moves(attempt, solution)
    return Puzzle("", grade(attempt, solution), moves, attempt.within, str(solution), str(record))


def _greed_is_only_slower(attempt: Attempt) -> bool:
    """Nobody likes to be told that a move is wrong when it plainly wins a little later."""
    if attempt.within is None:
        return False
    patient = replace(attempt, within=attempt.within + _A_LITTLE_LATER)
    attempt.prover.allow(_SIFTING_NODES)
    with suppress(UndecidedError):
        return any(patient.play(move).wins() for move in attempt.prover.greedy_moves(attempt.state))
    return False
