"""The obvious design, kept as a yardstick for two players.

Iterative alpha-beta with a transposition table, killer and history ordering, scoring the squares
that each side is nearer to.
"""

from typing import Any, cast

import numpy as np

from engine.game import State
from engine.search.levels import TIME_CAP_SECONDS, Choice, SearchOptions
from engine.search.native import clock, deadline_after, inline, inner, kernel, popcount, word
from engine.wallgo.ai.board import (
    MAX_MOVES,
    MAX_PLIES,
    TIE_BREAK,
    Board,
    add_moves,
    board_of,
    contested,
    decode,
    key_of,
    play,
    standing,
    step,
)
from engine.wallgo.ai.transpositions import ENTRY, INFINITY, slots_for
from engine.wallgo.rules import WallGoState

_NODES_PER_SECOND = 8_000_000
_CLOCK_INTERVAL = 1023
_HISTORY_SIZE = 1 << 18
_FIRST = 1 << 30
_MAX_DEPTH = 60
_WIN = INFINITY // 2

_SEARCH = np.dtype(
    [
        *((name, np.int64) for name in ("nodes", "deadline", "stopped", "best", "guessed")),
        ("handicap", np.int64),
        ("killers", np.int32, MAX_PLIES),
        ("history", np.int32, (2, _HISTORY_SIZE)),
        ("moves", np.int32, _MAX_DEPTH * MAX_MOVES),
        ("ranks", np.int32, _MAX_DEPTH * MAX_MOVES),
    ]
)


def choose(state: State, options: SearchOptions) -> Choice:
    if state.setup.players != 2:
        raise ValueError("the baseline plays two-player Wall Go only")
    board = board_of(cast(WallGoState, state))
    seconds = options.seconds or TIME_CAP_SECONDS
    search = np.zeros(1, _SEARCH)[0]
    table = np.zeros(slots_for(seconds * _NODES_PER_SECOND), ENTRY)
    search["handicap"] = state.setup.handicap
    search["deadline"] = deadline_after(TIME_CAP_SECONDS)
    _search_root(search, table, board, 1)  # Compiling is not charged to the clock.
    search["deadline"] = deadline_after(seconds)
    search["stopped"] = depth = 0
    while depth < _MAX_DEPTH and not search["stopped"]:
        search["guessed"] = 0
        _search_root(search, table, board, depth + 1)
        depth += not search["stopped"]
        if depth > 1 and not search["guessed"]:
            break
    return Choice(decode(search["best"]), int(search["nodes"]), depth)


@inline
def _nearer_squares(board: Board) -> tuple[int, bool]:
    """The mover's lead in squares, and whether the two sides can meet."""
    ours, theirs = board.pawns[board.seat], board.pawns[1 - board.seat]
    claimed = ours | theirs
    lead = popcount(ours) - popcount(theirs)
    met = word(0)
    while ours | theirs:
        ours = step(ours, board.north, board.east)
        met |= ours & theirs
        theirs = step(theirs, board.north, board.east) & ~claimed
        ours &= ~claimed
        met |= ours & theirs
        claimed |= ours | theirs
        lead += popcount(ours) - popcount(theirs)
    return lead, met != 0


@inner
def _alpha_beta(
    search: Any, table: Any, board: Board, depth: int, alpha: int, beta: int, ply: int, first: int
) -> int:
    search.nodes += 1
    if search.nodes & _CLOCK_INTERVAL == 0 and ply > 1 and clock() > search.deadline:
        search.stopped = 1
    lead, met = _nearer_squares(board)
    gift = word(search.handicap) * TIE_BREAK * (1 - 2 * board.seat)
    if not (met and depth == 0) and not contested(board):
        lead = standing(board, board.seat) - standing(board, 1 - board.seat) + gift
        return lead + _WIN * ((lead > 0) - (lead < 0))
    if depth == 0:
        search.guessed = 1
        return lead * TIE_BREAK + gift
    key = key_of(board)
    entry = table[key & len(table) - 1]
    hint = entry.move if entry.key == key else -1
    if entry.key == key and entry.depth >= depth and ply:
        search.guessed = 1
        if entry.lower >= beta or entry.lower == entry.upper:
            return word(entry.lower)
        if entry.upper <= alpha:
            return word(entry.upper)
    moves, ranks, history = search.moves, search.ranks, search.history[board.seat]
    last = add_moves(board, moves, first)
    for index in range(first, last):
        move = moves[index]
        ranks[index] = history[move & _HISTORY_SIZE - 1]
        if move == hint or move == search.killers[ply]:
            ranks[index] = _FIRST + (move == hint)
    best, best_move, ordered = -INFINITY, hint, True
    for index in range(first, last):
        if ordered:
            top = index
            for other in range(index + 1, last):
                top = other if ranks[other] > ranks[top] else top
            moves[index], moves[top] = moves[top], moves[index]
            ranks[index], ranks[top] = ranks[top], ranks[index]
            # Next to the leaves, sorting the tail costs more than it saves.
            ordered = ranks[index] > 0 and (depth > 1 or index < first + 4)
        move = word(moves[index])
        child, floor = play(board, move), max(alpha, best)
        sign = 1 if child.seat == board.seat else -1
        low, high = min(sign * floor, sign * beta), max(sign * floor, sign * beta)
        value = sign * _alpha_beta(search, table, child, depth - 1, low, high, ply + 1, last)
        if search.stopped:
            return 0
        if value > best:
            best, best_move = value, move
            if ply == 0:
                search.best = move
        if best >= beta:
            search.killers[ply] = move
            history[move & _HISTORY_SIZE - 1] += depth * depth
            break
    entry.key, entry.move, entry.depth = key, best_move, depth
    entry.lower = best if best > alpha else -INFINITY
    entry.upper = best if best < beta else INFINITY
    return best


@kernel
def _search_root(search: Any, table: Any, board: Board, depth: int) -> int:
    bound = word(INFINITY)
    return _alpha_beta(search, table, board, depth, -bound, bound, word(0), word(0))
