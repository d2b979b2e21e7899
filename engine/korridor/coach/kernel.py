"""A compiled proof search: does the solver of a two-player game arrive within so many moves?"""

from engine.coach.search import NO, UNKNOWN, YES, Words, recall, remember, spend
from engine.korridor.ai.board import (
    CUT_OFF,
    FIRST_STEP,
    Array,
    distance,
    fence_room,
    goal_of,
    key_of,
    legal_fences,
    list_moves,
    play,
    step_targets,
    steps_to,
)
from engine.korridor.ai.wide import lowest, widen, without_lowest
from engine.search.hashing import scramble
from engine.search.native import inline, inner, kernel, word

_APART = 99
"""The gap between two pawns that fences keep from ever meeting."""


@inline
def _out_of_reach(steps: int, moves: int, gap: int) -> bool:
    """A move makes one step, or two by a jump, and the pawns need `gap // 2` rounds to meet."""
    return steps > moves + max(0, moves - gap // 2)


@inner
def _search(memory: Words, boards: Array, ply: int, solving: int, left: int) -> int:
    if not spend(memory):
        return UNKNOWN
    board, after = boards[ply], boards[ply + 1]
    mover = word(board.turn)
    steps = distance(board, mover if solving else mover ^ 1)
    gap = steps_to(board, word(board.pawns[mover]), widen(1) << board.pawns[mover ^ 1])
    gap = _APART if gap == CUT_OFF else gap
    if _out_of_reach(steps, left, gap - 1 + solving):
        return NO
    arrives, resigned = (YES, NO) if solving else (NO, YES)
    targets = step_targets(board)
    if targets & goal_of(board, mover):
        return arrives
    if left == solving:
        return NO
    key = scramble(key_of(board) ^ 2 * left + solving)
    known = recall(memory, key)
    if known != UNKNOWN:
        return known

    own, others = distance(board, mover), distance(board, mover ^ 1)
    armed = board.fences[mover] > 0 and not (solving and _out_of_reach(steps, left - 1, gap - 1))
    # First the moves that change the race, since they most often settle it, and then the rest.
    for forcing in (True, False):
        ends = targets
        while ends:
            boards[ply + 1] = board
            play(after, FIRST_STEP + lowest(ends))
            ends = without_lowest(ends)
            if (distance(after, mover) < own) == forcing:
                answer = _search(memory, boards, ply + 1, 1 - solving, left - solving)
                if answer != resigned:
                    return remember(memory, key, answer)
        # With one move left, only a fence that lengthens the solver's path can stop them.
        if not armed or (not forcing and left == steps == 1 and gap > 1):
            continue
        fences = fence_room(board)[0]
        while fences:
            boards[ply + 1] = board
            play(after, lowest(fences))
            fences = without_lowest(fences)
            spend(memory)
            delayed = distance(after, mover ^ 1)
            if (delayed > others) != forcing or delayed == CUT_OFF:
                continue
            if distance(after, mover) != CUT_OFF:
                answer = _search(memory, boards, ply + 1, 1 - solving, left - solving)
                if answer != resigned:
                    return remember(memory, key, answer)
    return remember(memory, key, resigned)


@kernel
def arrives_within(memory: Words, boards: Array, solving: int, left: int) -> int:
    """`solving` is 1 when the first board's mover is the solver, who has `left` moves, else 0.

    There must be a further board for each move of either player.
    """
    return _search(memory, boards, word(0), solving, left)


@kernel
def lone_win(memory: Words, boards: Array, moves: Array, left: int) -> int:
    """The first board's only move with which its mover arrives within `left`, or else -1."""
    if _search(memory, boards, word(0), word(1), left) != YES:
        return -1
    found = -1
    for move in moves[: list_moves(step_targets(boards[0]), legal_fences(boards, word(0)), moves)]:
        boards[1] = boards[0]
        play(boards[1], move)
        answer = _search(memory, boards, word(1), word(0), left - 1)
        if answer == UNKNOWN or (answer == YES and found >= 0):
            return -1
        if answer == YES:
            found = move
    return found
