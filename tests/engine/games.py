"""Seeded random games, and positions drawn as text."""

from functools import cache
from random import Random

from engine.game import Setup
from engine.grid import Barriers, Side
from engine.korridor import moves as korridor
from engine.korridor.rules import KorridorState
from engine.record import Record, read_record
from engine.registry import start
from engine.tools.selfplay import random_move
from engine.wallgo import moves as wallgo
from engine.wallgo.rules import WallGoState

AFTER_PLACING = 20


def after(record):
    return read_record(record).final_state()


def play(state, moves):
    for text in moves.split():
        state = state.play(state.parse_move(text))
    return state


def legal(state):
    return {str(move) for move in state.legal_moves()}


@cache
def random_game(setup, seed):
    rng, state, moves = Random(f"{setup} {seed}"), start(setup), []
    while not state.outcome:
        moves.append(random_move(state, rng))
        state = state.play(moves[-1])
    return Record(setup, tuple(moves))


def read_diagram(diagram, grid):
    """The pawns by letter and the barriers of a picture of part of the board.

    The last line names the files. A square is `.` or a seat's letter, `|` closes the gap between
    two squares, and `-` closes the gap between the squares above and below it.
    """
    *lines, files = diagram.strip("\n").rstrip().split("\n")
    columns = {at: ord(letter) - ord("a") for at, letter in enumerate(files) if letter != " "}
    pawns, north, east, closed_above = {}, 0, 0, ""
    for line in lines:
        if not line.strip()[:1].isdigit():
            closed_above = line
            continue
        for at, file in columns.items():
            square = grid.square(file, int(line.split()[0]) - 1)
            if line[at] != ".":
                pawns.setdefault(line[at], []).append(square)
            north |= (closed_above[at : at + 1] == "-") << square
            east |= (line[at + 1 : at + 2] == "|") << square
        closed_above = ""
    return pawns, Barriers(north, east)


def wallgo_position(diagram, rules="show", turn=1, breaker=False):
    pawns, barriers = read_diagram(diagram, wallgo.GRID)
    places = [wallgo.Wall(square, side) for square in range(49) for side in (Side.NORTH, Side.EAST)]
    return WallGoState(
        setup=Setup("wallgo", len(pawns), rules, ("breaker",) * breaker),
        turn=turn,
        ply=AFTER_PLACING,
        pawns=tuple(sum(1 << square for square in pawns[letter]) for letter in sorted(pawns)),
        breakers=(breaker,) * len(pawns),
        barriers=barriers,
        walls=tuple((wall, 1) for wall in places if wall.stands_in(barriers)),
    )


def korridor_position(diagram, players=2, turn=1, fences_left=5, ply=0):
    """A pawn that is not drawn stands on its first square."""
    drawn, barriers = read_diagram(diagram, korridor.GRID)
    fences, covered = [], Barriers()
    for fence in korridor.ALL_FENCES:
        if fence.added_to(barriers) == barriers and not any(
            own & taken for own, taken in zip(fence.barriers, covered, strict=True)
        ):
            fences.append((fence, 1))
            covered = fence.added_to(covered)
    assert covered == barriers, "every fence is two squares long"
    first = start(Setup("korridor", players))
    return KorridorState(
        setup=first.setup,
        turn=turn,
        ply=ply,
        pawns=tuple(drawn.get("ABCD"[i], [square])[0] for i, square in enumerate(first.pawns)),
        fences_left=(fences_left,) * players,
        barriers=barriers,
        fences=tuple(fences),
    )
