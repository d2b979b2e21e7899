"""Games that the AI plays against itself."""

from collections.abc import Callable
from random import Random

from engine.game import Move, Setup, State
from engine.record import Record
from engine.registry import start

SEEDS = 2**31


def random_move(state: State, rng: Random) -> Move:
    """Each kind of move is as likely as the next, or Korridor would see nothing but fences."""
    moves = state.legal_moves()
    kind = rng.choice(list(dict.fromkeys(map(type, moves))))
    return rng.choice([move for move in moves if type(move) is kind])


def random_opening(setup: Setup, length: int, rng: Random) -> tuple[Move, ...]:
    state = start(setup)
    moves: list[Move] = []
    while len(moves) < length:
        move = random_move(state, rng)
        state = state.play(move)
        if state.outcome:
            break
        moves.append(move)
    return tuple(moves)


def play_out(record: Record, choose: Callable[[State], Move]) -> Record:
    """The record, played on to its end."""
    state, moves = record.final_state(), list(record.moves)
    while not state.outcome:
        moves.append(choose(state))
        state = state.play(moves[-1])
    return Record(record.setup, tuple(moves))
