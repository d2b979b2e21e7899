"""Positions for the tests: from seeded games, or laid out by hand."""

from dataclasses import replace
from functools import reduce
from random import Random

from engine.game import Setup
from engine.grid import Barriers, Side
from engine.registry import all_setups, start
from engine.wallgo.moves import GRID, wall_at

SETUPS = [setup for setup in all_setups() if setup.game == "wallgo"]


def random_game(setup, seed):
    """Every position of a random game in which somebody is to move."""
    random, state = Random(seed), start(setup)
    while state.turn:
        yield state
        moves = state.legal_moves()
        # Breaking as seldom as a person would leaves breakers for the late positions too.
        plain = [move for move in moves if not getattr(move, "broken", None)]
        state = state.play(random.choice(moves if random.random() < 0.1 else plain))


def position(rules, rooms, pawns, turn=1, breakers=()):
    """A board walled everywhere but inside the rooms. Each room, and each seat's pawns, is a
    string of squares. Only the seats in `breakers` have one.
    """
    setup = Setup("wallgo", len(pawns), rules, ("breaker",) if breakers else ())
    masks = [_mask(room) for room in rooms]
    every_wall = {wall_at(square, side) for square in range(49) for side in Side} - {None}
    walls = [
        wall
        for wall in sorted(every_wall)
        if not any(all(mask >> square & 1 for square in wall.squares) for mask in masks)
    ]
    return replace(
        start(setup),
        pawns=tuple(map(_mask, pawns)),
        breakers=tuple(seat in breakers for seat in setup.seats),
        barriers=reduce(lambda barriers, wall: wall.toggled_in(barriers), walls, Barriers()),
        walls=tuple((wall, 1) for wall in walls),
        turn=turn,
        ply=40,
    )


def block(low, high):
    """The squares of a rectangle."""
    files, ranks = (range(ord(low[n]), ord(high[n]) + 1) for n in (0, 1))
    return " ".join(chr(file) + chr(rank) for file in files for rank in ranks)


def small_position(setup, seed):
    """A fight in one or two small rooms, and a sealed room for each player."""
    random = Random(seed)
    fights = [
        [block("a1", "b2")],
        [block("a1", "e1")],
        ["a1 b1 c1", "a3 b3 c3"],
        ["a1 b1 c1 b2 b3"],
    ]
    homes = [["a7", "a7 b7", "a7 b7 c7", block("a6", "b7")], ["g7", "g7 g6", "g7 g6 g5"]]
    if setup.switches:
        fights, homes = [["a1 b1 c1"], ["a1 b1 b2"]], [["a7", "a7 b7"], ["g7"]]
    fought, sealed = random.choice(fights), [random.choice(choices) for choices in homes]
    rivals = [random.sample(room.split(), 2) for room in fought]
    pawns = [
        " ".join([random.choice(sealed[seat].split()), *(pair[seat] for pair in rivals)])
        for seat in (0, 1)
    ]
    breakers = [random.choice((1, 2))] if setup.switches else []
    return position(setup.rules, fought + sealed, pawns, random.choice((1, 2)), breakers)


def _mask(squares):
    return sum(1 << GRID.parse(name) for name in squares.split())
