"""A compiled proof search to the end of a two-player `show` game with no breaker.

It proves a result for the *hero* in a game that is harder for them than the real one. The hero
moves only in contested regions, and so keeps every sealed square. The rival may also wait, at no
cost, as often as they like: no real move inside their territory does more for them than that.
"""

from engine.coach.search import NO, UNKNOWN, YES, Words, recall, remember, spend
from engine.search.hashing import scramble
from engine.search.native import inline, inner, kernel, popcount, word
from engine.wallgo.ai.board import SIZE, Board, add_walks, flood, squares_in, step, toggled

PER_SQUARE = 128
"""A result is the lead in squares times this, plus the lead in the largest territory."""

# A position is one row of the stack. It holds only what lies in contested regions; NORTH and
# EAST are the squares that are open on that side.
HERO, RIVAL, NORTH, EAST, LEAD, HERO_LARGEST, RIVAL_LARGEST, CONTESTED, APPEAL = range(9)
FIELDS = APPEAL + 1
MOVE, LEAD_AFTER, SQUARES_LEFT = range(3)
MOST_MOVES = 4 * 13 * 4 + 1
_MOST_PLIES = 2 * 2 * SIZE * (SIZE - 1)
STACK_ROWS = MOST_MOVES * _MOST_PLIES
_TRIED = -(1 << 40)
_NEAR_SQUARE_WEIGHT = 2


@inner
def _settle(stack: Words, row: int) -> None:
    """Score the regions that are no longer contested, and take them off the board."""
    hero, rival = stack[row, HERO], stack[row, RIVAL]
    north, east = stack[row, NORTH], stack[row, EAST]
    contested, unvisited = 0, hero | rival
    while unvisited:
        region = flood(unvisited & -unvisited, north, east)
        unvisited &= ~region
        size = popcount(region)
        if not region & rival:
            stack[row, LEAD] += size
            stack[row, HERO_LARGEST] = max(stack[row, HERO_LARGEST], size)
        elif not region & hero:
            stack[row, LEAD] -= size
            stack[row, RIVAL_LARGEST] = max(stack[row, RIVAL_LARGEST], size)
        elif region & ~(hero | rival):
            contested |= region
    for field in range(LEAD):
        stack[row, field] &= contested
    stack[row, CONTESTED] = contested


@inner
def _appeal(stack: Words, row: int, mover: int) -> int:
    """Orders the moves: by the squares that each side is nearer to, then by a quick end."""
    hero, rival = stack[row, HERO], stack[row, RIVAL]
    north, east = stack[row, NORTH], stack[row, EAST]
    while hero | rival != stack[row, CONTESTED]:
        hero, rival = (
            hero | step(hero, north, east) & ~rival,
            rival | step(rival, north, east) & ~hero,
        )
    lead = _NEAR_SQUARE_WEIGHT * int(stack[row, LEAD] + popcount(hero) - popcount(rival))
    return lead - popcount(stack[row, CONTESTED]) if mover == HERO else -lead


@inline
def _board(stack: Words, row: int, mover: int) -> Board:
    blank = word(0)
    pawns = (stack[row, HERO], stack[row, RIVAL], blank, blank)
    return Board(stack[row, NORTH], stack[row, EAST], pawns, blank, mover, blank, word(2), blank)


@inner
def _expand(stack: Words, row: int, mover: int, top: int) -> int:
    """Write the position after each move from row `top` on, and return the next free row."""
    north, east = stack[row, NORTH], stack[row, EAST]
    # The moves are listed in the very rows that their positions will fill.
    end = add_walks(_board(stack, row, mover), stack[row, mover], stack[:, APPEAL], top)
    while top < end:
        start, finish, beyond, _, _ = squares_in(stack[top, APPEAL])
        _copy(stack, row, top)
        stack[top, mover] ^= 1 << start ^ 1 << finish
        stack[top, NORTH], stack[top, EAST] = toggled(north, east, finish, beyond)
        _settle(stack, top)
        stack[top, APPEAL] = _appeal(stack, top, mover)
        top += 1
    if mover == RIVAL:
        _copy(stack, row, top)
        stack[top, APPEAL] = _appeal(stack, top, mover)
        top += 1
    return top


@inline
def _copy(stack: Words, source: int, target: int) -> None:
    for field in range(FIELDS):
        stack[target, field] = stack[source, field]


@inner
def _search(memory: Words, stack: Words, row: int, top: int, mover: int, target: int) -> int:
    contested, lead = stack[row, CONTESTED], stack[row, LEAD]
    if not contested:
        result = lead * PER_SQUARE + stack[row, HERO_LARGEST] - stack[row, RIVAL_LARGEST]
        return YES if result >= target else NO
    if (lead + popcount(contested & ~stack[row, RIVAL])) * PER_SQUARE + PER_SQUARE // 2 <= target:
        return NO
    key = scramble(4 * target + 2 * mover + 1)
    for field in range(CONTESTED):
        key = scramble(key ^ stack[row, field])
    known = recall(memory, key)
    if known != UNKNOWN:
        return known
    end = _expand(stack, row, mover, top)
    for _ in range(top, end):
        if not spend(memory):
            return UNKNOWN
    resigned = NO if mover == HERO else YES
    for _ in range(top, end):
        best = top
        for child in range(top, end):
            if stack[child, APPEAL] > stack[best, APPEAL]:
                best = child
        stack[best, APPEAL] = _TRIED
        answer = _search(memory, stack, best, end, HERO + RIVAL - mover, target)
        if answer != resigned:
            return remember(memory, key, answer)
    return remember(memory, key, resigned)


@kernel
def reaches(memory: Words, stack: Words, mover: int, target: int) -> int:
    """Whether the hero can force a result of `target` or more from the position in row 0."""
    _settle(stack, word(0))
    return _search(memory, stack, word(0), word(1), mover, target)


@kernel
def survey(stack: Words, moves: Words) -> int:
    """List the hero's moves in the fight from row 1 on, each with a lead and the squares left."""
    _settle(stack, word(0))
    add_walks(_board(stack, word(0), word(HERO)), stack[0, HERO], moves[:, MOVE], word(1))
    end = _expand(stack, word(0), word(HERO), word(1))
    for child in range(1, end):
        moves[child, LEAD_AFTER] = -_appeal(stack, word(child), word(RIVAL)) // _NEAR_SQUARE_WEIGHT
        moves[child, SQUARES_LEFT] = popcount(stack[child, CONTESTED])
    return end


@kernel
def lone_win(memory: Words, stack: Words, end: int) -> int:
    """After `survey`: the row of the hero's only move that is seen to win, or else 0.

    If the nodes run out, it is -1.
    """
    # One search refutes most positions, and leaves its results for those of the single moves.
    answer = _search(memory, stack, word(0), end, word(HERO), word(1))
    if answer != YES:
        return -1 if answer == UNKNOWN else 0
    found = 0
    for _ in range(1, end):
        best = 1
        for child in range(1, end):
            if stack[child, APPEAL] > stack[best, APPEAL]:
                best = child
        stack[best, APPEAL] = _TRIED
        answer = _search(memory, stack, word(best), end, word(RIVAL), word(1))
        if answer == UNKNOWN or (answer == YES and found):
            return -1 if answer == UNKNOWN else 0
        if answer == YES:
            found = best
    return found
