"""What the network sees: a few bytes for each square, from one seat's point of view.

Every feature is the same under the board's rotations and reflections.
"""

from itertools import accumulate
from typing import Any

import numpy as np

from engine.search.native import ctz, inline, inner, popcount, word
from engine.search.vectors import BITS, spell
from engine.wallgo.ai.board import (
    EVERYTHING,
    INNER_EAST,
    INNER_NORTH,
    SEATS,
    SIZE,
    SQUARES,
    Board,
    flood,
    occupied,
    open_sides,
    step,
)
from engine.wallgo.moves import GRID

NEARNESS, ZONE, REGION, SHAPE, PAWN, SUPPORT, THREAT, ZONE_NUMBER, RIVALRY, CODES = range(10)
ZONES = 9
"""Each holds a pawn, but for zone 0: the squares that no side is nearer to."""
FARTHEST = 7
CONTEXT_SIZES = (24, 16, 18, 36, 22, 17)
"""Turn order, breakers, pawns placed, spare moves, open sides still fought over, and how many
turns a seat that is sealed in must find beyond its spare moves."""
_TURN, _BREAKERS, _PLACING, _SPARES, _PHASE, _SIEGE = accumulate(CONTEXT_SIZES[:-1], initial=0)
LEADS = 25
"""A seat's lead over its best rival, in squares that each reaches first, has so many classes."""
_MOST_SPARES = 5
_SIEGE_RANGE = 8
_ALL_PLACED = 8
_MOBILITIES = 16
_STEPS = 6
_NEAR_STEPS = 4
_ONE_PAWN, _TWO_PAWNS, _BREAKING = range(3)
_FIRST, _SECOND = range(2)

SURVEY_FIELDS = [
    ("codes", np.uint8, (CODES, BITS)),
    ("context", np.int64, len(CONTEXT_SIZES)),
    ("within", np.int64, (SEATS, 3, _STEPS)),
    ("mobility", np.uint8, (1, BITS)),
    ("cuts", np.int64, 2),
    ("regions", np.int64, _ALL_PLACED),
    ("region_count", np.int64),
    ("size_planes", np.int64, 3),
    ("claims", np.int64, (2, SEATS)),
    ("race_planes", np.int64, 6),
    ("lead", np.int64),
    ("zones", np.int64),
    ("active", np.int64),
    ("ours", np.int64),
    ("theirs", np.int64),
]
"""`within` is what a seat reaches in one step, two and so on: with a pawn, with two of them, and
through one wall. `cuts` is the squares where one wall would split a region, and where two would
each do so. `active` is those that can still change hands; `ours` and `theirs` who is nearer.
With more than two players, `claims` is the squares that each seat reaches first, and second."""

_LEFT, _BOTTOM = GRID.files[0], GRID.ranks[0]
_FAR_RIM = GRID.files[-1] | GRID.ranks[-1]
_EXIT_CLASS = np.digitize(np.arange(2 * SQUARES), (1, 2, 3, 4, 5, 7, 10))
_ZONE_CLASS = np.digitize(np.arange(SQUARES + 1), (3, 6, 11))
_REGION_CLASS = np.digitize(np.arange(SQUARES + 1), (4, 6, 9, 13, 19, 27, 38))


@inline
def _painted(planes: tuple[int, int, int], mask: int, number: int) -> tuple[int, int, int]:
    """Three masks that spell a number from 0 to 7 on each square, with these squares added."""
    return (
        planes[0] | mask & -(number & 1),
        planes[1] | mask & -(number >> 1 & 1),
        planes[2] | mask & -(number >> 2 & 1),
    )


@inline
def _tallied(planes: tuple[int, int, int], mask: int, steps: int) -> tuple[int, int, int]:
    """Given what is reached in each number of steps, the planes come to spell how soon."""
    soon = _STEPS - steps
    return (
        planes[0] ^ mask,
        planes[1] ^ (0 if soon & 1 else mask),
        planes[2] ^ (0 if soon & 3 else mask),
    )


@inline
def _survey_reach(mind: Any, board: Board, seat: int) -> None:
    north, east, empty = board.north, board.east, ~occupied(board)
    within, own = mind.within[seat], board.pawns[seat]
    for steps in range(_STEPS):
        within[_ONE_PAWN, steps] = within[_TWO_PAWNS, steps] = within[_BREAKING, steps] = 0
    pawns = own
    while pawns:
        reach = pawn = pawns & -pawns
        pawns ^= pawn
        for steps in range(_STEPS):
            reach |= step(reach & empty | pawn, north, east)
            within[_TWO_PAWNS, steps] |= within[_ONE_PAWN, steps] & reach
            within[_ONE_PAWN, steps] |= reach
            if steps == 1:
                mind.mobility[0, ctz(pawn)] = popcount(reach & empty)
    if board.breakers >> seat & 1:
        walked = reach = own
        for steps in range(_STEPS):
            reach |= step(reach & empty, north, east) | step(walked, INNER_NORTH, INNER_EAST)
            within[_BREAKING, steps] = reach
            walked |= within[_ONE_PAWN, steps] & empty


@inline
def _survey_cuts(mind: Any, board: Board) -> None:
    """A wall splits a region if walls join both its ends to the rim. A square stands for the corner
    to its north-east."""
    north, east = board.north, board.east
    rim = _FAR_RIM | _LEFT & ~north | _BOTTOM & ~east
    joined = flood(rim, ~east >> SIZE & INNER_NORTH, ~north >> 1 & INNER_EAST)
    north &= joined & (joined << 1 | _LEFT)
    east &= joined & (joined << SIZE | _BOTTOM)
    upright, level = north | north << SIZE, east | east << 1
    mind.cuts[0] = upright | level
    mind.cuts[1] = upright & level | north & north << SIZE | east & east << 1


@inline
def _survey_regions(mind: Any, board: Board) -> None:
    """List those that hold a pawn."""
    blank, unseen, count = word(0), occupied(board), 0
    planes = (blank, blank, blank)
    while unseen:
        mind.regions[count] = region = flood(unseen & -unseen, board.north, board.east)
        unseen, count = unseen & ~region, count + 1
        planes = _painted(planes, region, _REGION_CLASS[popcount(region)])
    mind.region_count = count
    mind.size_planes[0], mind.size_planes[1], mind.size_planes[2] = planes


@inline
def _survey_pawns(mind: Any, board: Board, pawns: int, side: int) -> None:
    while pawns:
        square = ctz(pawns)
        pawns &= pawns - 1
        moving = board.pawns[board.seat] >> square & 1
        mind.codes[PAWN, square] = 1 + mind.mobility[0, square] + _MOBILITIES * (2 * side + moving)


@inline
def _wait(board: Board, seat: int) -> int:
    return seat - board.seat + (board.players if seat < board.seat else 0)


@inline
def _survey_races(mind: Any, board: Board) -> None:
    """Which two seats reach each square first, and by how much. Turn order settles a tie."""
    claims, blank = mind.claims, word(0)
    for seat in range(board.players):
        claims[_FIRST, seat], claims[_SECOND, seat] = board.pawns[seat], 0
    taken, followed = occupied(board), blank
    before = long_before = level = close = fairly_close = blank
    for steps in range(_STEPS):
        longest_before, long_before, before, unfollowed = long_before, before, taken, ~followed
        for wait in range(board.players):
            seat = board.seat + wait
            seat -= board.players * (seat >= board.players)
            reach = mind.within[seat, _ONE_PAWN, steps]
            second = reach & taken & ~(followed | claims[_FIRST, seat])
            claims[_FIRST, seat] |= reach & ~taken
            claims[_SECOND, seat] |= second
            taken, followed = taken | reach, followed | second
        level |= followed & unfollowed & ~before
        close |= followed & unfollowed & ~long_before
        fairly_close |= followed & unfollowed & ~longest_before
    waits, most, leading, answered = (blank, blank, blank), 0, blank, blank
    for seat in range(board.players):
        first = claims[_FIRST, seat]
        waits = _painted(waits, first, _wait(board, seat))
        if popcount(first) >= most:
            most, leading = popcount(first), first | (leading if popcount(first) == most else 0)
        for other in range(board.players):
            answered |= first & claims[_SECOND, other] & -(_wait(board, other) < _wait(board, seat))
    planes = mind.race_planes
    planes[0], planes[1], planes[2], planes[3] = waits[0], waits[1], leading, answered
    planes[4], planes[5] = level ^ close ^ fairly_close, close


@inline
def _survey_rivalry(mind: Any, board: Board, seat: int) -> None:
    """Every other feature takes the rivals as one side, though they fight each other too."""
    claims, race, best = mind.claims, mind.race_planes, 0
    shared = race[0], race[1], race[2], race[3], race[4], race[5]
    spell(mind.codes, RIVALRY, shared + (claims[_FIRST, seat], claims[_SECOND, seat]))  # noqa: RUF005
    for other in range(board.players):
        best = max(best, popcount(claims[_FIRST, other]) * (other != seat))
    mind.lead = min(max(popcount(claims[_FIRST, seat]) - best + LEADS // 2, 0), LEADS - 1)


@inline
def _survey_forces(mind: Any, board: Board, seat: int) -> tuple[int, int]:
    """How soon each side brings a second pawn or a breaker, and what sort of rival is nearest.

    Returns the squares that two of the seat's pawns can walk to, and two of its rivals'.
    """
    blank, own = word(0), mind.within[seat]
    own_second = rival_second = own_break = rival_break = (blank, blank, blank)
    seen = sooner = crowded = rival_twice = blank
    for steps in range(_STEPS):
        once = twice = breaking = several = early = blank
        for other in range(board.players):
            if other != seat:
                within = mind.within[other]
                several |= once & within[_ONE_PAWN, steps]
                once |= within[_ONE_PAWN, steps]
                twice |= within[_TWO_PAWNS, steps]
                breaking |= within[_BREAKING, steps]
                early |= within[_ONE_PAWN, steps] & -(_wait(board, other) < _wait(board, seat))
        sooner |= early & ~seen
        seen = once
        crowded = several if steps < _NEAR_STEPS else crowded
        rival_twice = twice | several if steps == 1 else rival_twice
        own_second = _tallied(own_second, own[_TWO_PAWNS, steps], steps)
        rival_second = _tallied(rival_second, twice | several, steps)
        own_break = _tallied(own_break, own[_BREAKING, steps], steps)
        rival_break = _tallied(rival_break, breaking, steps)
    spell(mind.codes, SUPPORT, own_second + rival_second + (mind.cuts[0], mind.cuts[1]))
    if board.breakers or board.players > 2:
        spell(mind.codes, THREAT, own_break + rival_break + (sooner, crowded))
    else:
        spell(mind.codes, THREAT, (blank,))
    empty = ~occupied(board)
    return own[_TWO_PAWNS, 1] & empty, rival_twice & empty


@inline
def _survey_zones(mind: Any, board: Board, ours: int, theirs: int) -> None:
    """A zone is a connected patch that one side is nearer to. Few exits make it safe."""
    blank = word(0)
    exit_planes = size_planes = number_planes = (blank, blank, blank)
    number = eighth = blank
    north = board.north & (ours & ours >> SIZE | theirs & theirs >> SIZE)
    east = board.east & (ours & ours >> 1 | theirs & theirs >> 1)
    unseen = ours | theirs
    while unseen:
        zone = flood(unseen & -unseen, north, east)
        unseen ^= zone
        exits = popcount((zone ^ zone >> SIZE) & board.north)
        exits += popcount((zone ^ zone >> 1) & board.east)
        shared = popcount(zone & occupied(board)) > 1
        exit_planes = _painted(exit_planes, zone, _EXIT_CLASS[exits])
        size_planes = _painted(size_planes, zone, _ZONE_CLASS[popcount(zone)] + 4 * shared)
        number += 1
        number_planes = _painted(number_planes, zone, number)
        eighth |= zone & -(number >> 3)
    mind.zones = number + 1
    spell(mind.codes, ZONE_NUMBER, number_planes + (eighth,))  # noqa: RUF005
    spell(mind.codes, ZONE, (ours, theirs) + exit_planes + size_planes)  # noqa: RUF005


@inline
def _survey_shapes(mind: Any, board: Board) -> None:
    """Clockwise from north: whether each side is open, then whether a wall meets each corner."""
    north, east = board.north, board.east
    corner = EVERYTHING & ~(north & east & north >> 1 & east >> SIZE)
    lower = corner << SIZE | _BOTTOM
    corners = (corner, lower, lower << 1 | _LEFT, corner << 1 | _LEFT)
    spell(mind.codes, SHAPE, (north, east, north << SIZE, east << 1) + corners)  # noqa: RUF005


@inline
def _spare_moves(board: Board, sealed: int) -> int:
    """Roughly how many walls fit in sealed territory without cutting a square off."""
    return open_sides(board, sealed) - popcount(sealed & ~occupied(board))


@inner
def survey_board(mind: Any, board: Board) -> None:
    """The part that is the same from every seat, which comes first."""
    for seat in range(board.players):
        _survey_reach(mind, board, seat)
    _survey_cuts(mind, board)
    _survey_regions(mind, board)
    _survey_shapes(mind, board)
    if board.players > 2:
        _survey_races(mind, board)


@inner
def survey(mind: Any, board: Board, seat: int, fought_over: int) -> None:
    north, east, blank = board.north, board.east, word(0)
    everyone = occupied(board)
    own = board.pawns[seat]
    rivals = everyone ^ own

    size_planes = mind.size_planes[0], mind.size_planes[1], mind.size_planes[2]
    own_planes = rival_planes = (blank, blank, blank)
    active = own_sealed = rival_sealed = blank
    for index in range(mind.region_count):
        region = mind.regions[index]
        friends, foes = popcount(region & own), popcount(region & rivals)
        active |= region if friends and foes else 0
        own_sealed |= 0 if foes else region
        rival_sealed |= 0 if friends else region
        own_planes = _painted(own_planes, region, min(friends, 3))
        rival_planes = _painted(rival_planes, region, min(foes, 3))
    if board.breakers or board.queue:
        active = EVERYTHING
    elif board.players > 2:  # While others fight on, a seat may have to wall off its own squares.
        active |= own_sealed

    own_edge, rival_edge = own & active, rivals & active
    own_seen, rival_seen = ours, theirs = own_edge, rival_edge
    own_steps, rival_steps = (own_edge, blank, blank), (rival_edge, blank, blank)
    distance = 1
    while own_edge | rival_edge:
        distance = min(distance + 1, FARTHEST)
        own_edge = step(own_edge, north, east) & ~own_seen
        rival_edge = step(rival_edge, north, east) & ~rival_seen
        own_seen |= own_edge
        rival_seen |= rival_edge
        ours |= own_edge & ~rival_seen
        theirs |= rival_edge & ~own_seen
        own_steps = _painted(own_steps, own_edge, distance)
        rival_steps = _painted(rival_steps, rival_edge, distance)
        own_edge &= ~everyone
        rival_edge &= ~everyone

    spell(mind.codes, PAWN, (blank,))
    _survey_pawns(mind, board, own, blank)
    _survey_pawns(mind, board, rivals, word(1))
    own_twice, rival_twice = _survey_forces(mind, board, seat)
    walks = mind.within[board.seat, _ONE_PAWN, 1] & ~everyone | board.pawns[board.seat]
    spell(mind.codes, NEARNESS, own_steps + rival_steps + (own_twice, rival_twice))
    counts = (own_planes[0], own_planes[1], rival_planes[0], rival_planes[1])
    spell(mind.codes, REGION, size_planes + counts + (walks,))
    _survey_zones(mind, board, ours, theirs)
    mind.active = active
    mind.ours = ours | own_sealed & ~active
    mind.theirs = theirs | rival_sealed & ~active
    if board.players > 2:
        _survey_rivalry(mind, board, seat)

    _survey_context(mind, board, seat, fought_over, own_sealed, rival_sealed)


@inline
def _survey_context(
    mind: Any, board: Board, seat: int, fought_over: int, own_sealed: int, rival_sealed: int
) -> None:
    own = board.pawns[seat]
    breaker = board.breakers >> seat & 1
    placed = popcount(occupied(board)) if board.queue else _ALL_PLACED
    spares, fight = _spare_moves(board, own_sealed), open_sides(board, fought_over)
    rival_spares = min(_spare_moves(board, rival_sealed), _MOST_SPARES)
    lacking = min(max(fight // board.players - spares, 1 - _SIEGE_RANGE), _SIEGE_RANGE)
    mind.context[0] = _TURN + (_wait(board, seat) * 3 + board.players - 2) * 2 + board.free
    mind.context[1] = (
        _BREAKERS + (popcount(board.breakers) - breaker) * 4 + breaker * 2 + board.free
    )
    mind.context[2] = _PLACING + placed * 2 + board.free
    mind.context[3] = _SPARES + min(spares, _MOST_SPARES) * (_MOST_SPARES + 1) + rival_spares
    mind.context[4] = _PHASE + fight // 4
    mind.context[5] = _SIEGE + (0 if own & fought_over else _SIEGE_RANGE + lacking)
