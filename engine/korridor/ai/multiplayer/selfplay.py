"""Four-player games of the search and of beginners, written down as lessons for the network.

A seat is seldom told how well the others play, so the network learns to judge that from the board.
Among its equals alone it would learn to hang back and leave every block to the next seat, and would
then win no more than its share against beginners.
"""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from engine.game import Setup
from engine.korridor.ai import beginner
from engine.korridor.ai.board import (
    BOARD,
    FIRST_STEP,
    GOALS,
    MAX_MOVES,
    MAX_SEATS,
    PASS_MOVE,
    Array,
    decode_move,
    encode_board,
)
from engine.korridor.ai.multiplayer.searcher import Searcher
from engine.korridor.ai.multiplayer.tree import BARRED, SHARPNESS, WIDEST, list_onward_steps
from engine.korridor.ai.options import legal_options
from engine.korridor.ai.selfplay import advance
from engine.korridor.rules import KorridorState
from engine.search.budget import Budget
from engine.search.weights import Mind
from engine.training.course import Lessons

LESSON = np.dtype(
    [
        ("board", BOARD),
        ("chances", np.float32, MAX_SEATS),
        ("shares", np.float32, WIDEST),
        ("moves", np.uint8, WIDEST),
        ("departed", np.int64),
        ("trusted", np.int64),
    ],
    align=True,
)

LONGEST_GAME = 200
NOISE = 1.0
"""The spread of the random bonus on the root's logits."""
CARELESS_TABLES = (0.0, 0.0, 0.0, 0.3, 0.5, 0.7, 1.0, 1.0, 1.0)
"""Each game draws one: the share of moves that its weaker seats make as a beginner does."""
WEAKER_SEATS = 0.8
OPEN_TABLES = 0.15
"""The share of games in which the careful seats know each other, as allies and the coach do."""
DEPARTURES = 0.06
"""The share of games that a seat leaves,"""
LATEST_DEPARTURE = 40
"""within so many moves."""
DECIDED = 0.004
"""This near to a sure win or loss, a seat walks on."""
KEPT_PRIOR, KEPT_GAIN = 0.8, 6.0
"""A move's target logit is that much of its own, and this much of what it gained in the search."""
LOOK_AHEAD = 0.7
"""A position's target is this much a later one's, and the rest its own search's."""

_START = KorridorState.start(Setup("korridor", MAX_SEATS))


@dataclass(slots=True)
class _Turn:
    board: Array
    departed: int
    move: int
    trusted: int = 0
    """As its search had it. The rest is for a move that had one."""
    chances: Array | None = None
    shares: Array | None = None
    moves: Array | None = None


def play_game(nodes: int, mind: Mind, random: np.random.Generator) -> Lessons:
    careless = random.choice(CARELESS_TABLES) * (random.random(MAX_SEATS) < WEAKER_SEATS)
    careless[random.integers(MAX_SEATS)] = 0
    careful = sum(1 << seat for seat in range(MAX_SEATS) if not careless[seat])
    known = careful * (random.random() < OPEN_TABLES)
    trusts = [known if known >> seat & 1 else 1 << seat for seat in range(MAX_SEATS)]
    leaves = random.integers(LATEST_DEPARTURE) if random.random() < DEPARTURES else LONGEST_GAME
    searchers = [Searcher(mind, Budget(nodes))] * MAX_SEATS
    turns, _ = _play(searchers, Budget(nodes), careless, trusts, int(leaves), random)
    return _lessons(turns, sorted({trust for trust in trusts if trust & careful}), random)


def play_match(nodes: int, new: Mind, best: Mind, random: np.random.Generator) -> list[float]:
    """The share of the win that `new` gets from each seat, among three of `best`."""
    budget, trusts = Budget(nodes), [1 << seat for seat in range(MAX_SEATS)]
    challenger, others, shares = Searcher(new, budget), Searcher(best, budget), []
    for own in _START.setup.seats:
        searchers = [challenger if seat == own else others for seat in _START.setup.seats]
        _, end = _play(searchers, budget, np.zeros(MAX_SEATS), trusts, LONGEST_GAME, random)
        winners = end.outcome.winners if end.outcome else _START.setup.seats
        shares.append((own in winners) / len(winners))
    return shares


def _play(
    searchers: list[Searcher],
    budget: Budget,
    careless: Array,
    trusts: list[int],
    leaves: int,
    random: np.random.Generator,
) -> tuple[list[_Turn], KorridorState]:
    """The mover at the ply `leaves` departs."""
    state, boards, turns = _START, encode_board(_START), list[_Turn]()
    onward, departed, rng = np.zeros(MAX_MOVES, np.int64), 0, Random(random.random())
    while state.turn and state.ply < LONGEST_GAME:
        seat = state.turn - 1
        departed |= int(state.ply == leaves) << seat
        gone = bool(departed >> seat & 1)
        steps = onward[: list_onward_steps(boards, gone, onward)]
        turn = _Turn(boards.copy(), departed, int(steps[rng.randrange(len(steps))]))
        is_last = _arrives(seat, turn.move) or state.ply == LONGEST_GAME - 1
        if is_last or not (gone or rng.random() < careless[seat]):
            bonus = random.standard_normal(PASS_MOVE + 1) * NOISE
            if is_last:
                bonus[:] = BARRED
            bonus[[FIRST_STEP + pawns[seat] for pawns, _turn in state.earlier]] = BARRED
            bonus[steps], turn.trusted = 0, trusts[seat]
            found = searchers[seat].search(boards, bonus, budget, turn.trusted, departed)
            _note_search(turn, found, bonus, seat)
        elif not gone and state.fences_left[seat]:
            rivals = [s + 1 for s in range(MAX_SEATS) if not (departed | 1 << seat) >> s & 1]
            turn.move = beginner.pick(state, legal_options(state), rivals, rng).code
        if turn.move == PASS_MOVE and not state.must_pass():
            # The search lets a departed pawn that is shut in pass. The rules want a fence.
            turn.move = rng.choice(legal_options(state)).code
        turns.append(turn)
        state = state.play(decode_move(turn.move))
        advance(boards, turn.move)
    return turns, state


def _arrives(seat: int, move: int) -> bool:
    return FIRST_STEP <= move < PASS_MOVE and bool(GOALS[seat] >> move - FIRST_STEP & 1)


def _note_search(turn: _Turn, found: Array, bonus: Array, seat: int) -> None:
    visits, moves, worths = found["visits"], found["move"], found["chances"][:, seat]
    best = visits.argmax()
    turn.chances, expected = found["chances"][best].copy(), float(worths[best])
    if DECIDED < expected < 1 - DECIDED or turn.move == PASS_MOVE:
        gains = (worths - expected) * visits / (visits + 1.5)
        logits = KEPT_PRIOR * (np.log(found["prior"]) / SHARPNESS - bonus[moves])
        logits += KEPT_GAIN * gains / (math.sqrt(abs(expected * (1 - expected))) + 0.01)
        shares = np.exp(logits - logits.max())
        turn.move, turn.moves, turn.shares = int(moves[best]), moves.copy(), shares / shares.sum()


def _lessons(turns: list[_Turn], views: list[int], random: np.random.Generator) -> Lessons:
    """Each position as its careful mover saw it, and as one other careful seat did.

    A view learns only from its own searches, since no other knew whom it trusts.
    """
    last = next(turn.chances for turn in reversed(turns) if turn.chances is not None)
    lessons, count, targets = np.zeros(2 * len(turns), LESSON), 0, dict.fromkeys(views, last)
    for turn in reversed(turns):
        own = [view for view in views if view == turn.trusted]
        if own and turn.chances is not None:
            targets[own[0]] = turn.chances + LOOK_AHEAD * (targets[own[0]] - turn.chances)
        others = [view for view in views if view not in own]
        for view in own + ([others[random.integers(len(others))]] if others else []):
            lesson, count = lessons[count], count + 1
            lesson["board"], lesson["departed"] = turn.board[0], turn.departed
            lesson["trusted"], lesson["chances"] = view, targets[view]
            if view in own and turn.moves is not None:
                lesson["moves"][: len(turn.moves)] = turn.moves
                lesson["shares"][: len(turn.moves)] = turn.shares
            else:
                lesson["moves"][0], lesson["shares"][0] = turn.move, 1
    return lessons[:count]
