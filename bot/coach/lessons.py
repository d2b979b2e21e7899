"""The tutorial's lessons. The pupil is Red, and any move that does what is asked passes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from bot.i18n import N_
from engine.game import Move, State
from engine.grid import Grid, Square
from engine.korridor import moves as korridor
from engine.korridor.rules import KorridorState
from engine.record import read_record
from engine.wallgo import moves as wallgo
from engine.wallgo.rules import WallGoState

_RED, _BLUE = 0, 1
_LONGEST_WALK = 2
_CORNER_SQUARES = 9


@dataclass(frozen=True)
class Lesson:
    name: str
    """Buttons carry it, so it never changes."""
    title: str
    record: str
    intro: str
    task: str
    passes: Callable[[State, State], bool]
    """Judges the positions before and after the pupil's move."""
    example_text: str
    correction: str
    praise: str

    @cached_property
    def state(self) -> State:
        """With no trace of the last move, which is not what the lesson is about."""
        return replace(read_record(self.record).final_state(), last_move=None)

    @property
    def example(self) -> Move:
        return self.state.parse_move(self.example_text)


@dataclass(frozen=True, slots=True)
class Course:
    lessons: tuple[Lesson, ...]
    summary: str


def _apart(grid: Grid, first: Square, second: Square) -> tuple[int, int]:
    return abs(grid.file(first) - grid.file(second)), abs(grid.rank(first) - grid.rank(second))


def _walks_far(_before: State, after: State) -> bool:
    turn = cast(wallgo.Turn, after.last_move)
    return sum(_apart(wallgo.GRID, turn.start, turn.end)) == _LONGEST_WALK


def _walls_off_blue(_before: State, after: State) -> bool:
    turn = cast(wallgo.Turn, after.last_move)
    beyond = wallgo.GRID.neighbour(turn.end, turn.side)
    return beyond is not None and bool(cast(WallGoState, after).pawns[_BLUE] >> beyond & 1)


def _change(before: State, after: State, player: int) -> int:
    return after.scores()[player] - before.scores()[player]


def _leaps(files: int, ranks: int) -> Callable[[State, State], bool]:
    def passes(*states: State) -> bool:
        start, end = (cast(KorridorState, state).pawns[_RED] for state in states)
        return _apart(korridor.GRID, start, end) == (files, ranks)

    return passes


_PLACED = "c2 e5 g3 d4"
_CORNERS = "c2 e5 g3 d3 b2a3n g3g3n a3b3n f2f3n b3c3n f3f3w c3c3e f3f2w c2c2e f2f1w"

_WALLGO = (
    Lesson(
        "place",
        N_("Place"),
        "wallgo show 2:",
        N_(
            "Wall off more of the board than your rival, and you win. You are Red. A game begins "
            "with placing pawns."
        ),
        N_("Put a pawn on any empty square."),
        lambda _before, _after: True,
        "d4",
        "",
        N_("You take turns at this until each of you has four pawns. Then the walls begin."),
    ),
    Lesson(
        "walk",
        N_("Walk"),
        f"wallgo show 2: {_PLACED}",
        N_(
            "On your turn, one pawn walks up to two steps, straight or round a corner. Then it "
            "builds a wall."
        ),
        N_("Walk a pawn two steps, and build on any side."),
        _walks_far,
        "d4c5n",
        N_("That is a legal turn too, but this time walk a pawn the full two steps."),
        N_("That is a whole turn: walk, then build. Every turn adds one wall to the board."),
    ),
    Lesson(
        "build",
        N_("Build"),
        f"wallgo show 2: {_PLACED} d4c5n e5e4s",
        N_("A wall stops every pawn, whoever built it."),
        N_("Walk up to a blue pawn, and build a wall between the two of you."),
        _walls_off_blue,
        "c5d4e",
        N_(
            "That wall is not between you and Blue. Stop next to a blue pawn, and build towards it."
        ),
        N_("Now Blue has to go round. Walls keep your rival out of the space that you want."),
    ),
    Lesson(
        "seal",
        N_("Seal"),
        f"wallgo show 2: {_CORNERS}",
        N_(
            "A closed region with only your pawns in it is your territory, and each square is a "
            "point. Blue has six."
        ),
        N_("Close the gap in your corner, at the bottom left."),
        lambda before, after: _change(before, after, _RED) >= _CORNER_SQUARES,
        "c2c1e",
        N_("Your corner is still open. The gap is between c1 and d1."),
        N_(
            "Nine points! The game ends when the colours are walled apart, and the most points win."
        ),
    ),
    Lesson(
        "break",
        N_("Break"),
        f"wallgo show 2 breaker: {_CORNERS} c2c1e e5e6s d3d3n b6b6e",
        N_("With three or four players, each may break one wall a game by walking through it."),
        N_("Use your breaker to walk from d3 into Blue's corner."),
        lambda before, after: _change(before, after, _BLUE) < 0,
        "d3f3sxe3e",
        N_("Blue's corner is still safe. Break the wall to the left of f3."),
        N_("Blue's six points are gone: a region with two colours in it counts for nobody."),
    ),
)

_FACE_TO_FACE = "korridor 2: e2 e8 e3 e7 e4 e6 a1h e5"
_CHASED = f"{_FACE_TO_FACE} e6 e6h d6 c6h c6 e4 b6 e3 b7 e2"

_KORRIDOR = (
    Lesson(
        "step",
        N_("Step"),
        "korridor 2:",
        N_(
            "Be the first to reach the far edge, and you win. You are Red, and your goal is the "
            "top row."
        ),
        N_("Take one step towards it."),
        lambda before, after: _change(before, after, _RED) < 0,
        "e2",
        N_("That is legal, but it brings you no nearer to the top row."),
        N_("One square a turn: forwards, backwards or sideways, but never diagonally."),
    ),
    Lesson(
        "jump",
        N_("Jump"),
        _FACE_TO_FACE,
        N_("Blue stands right in your way."),
        N_("Jump over Blue's pawn."),
        _leaps(0, 2),
        "e6",
        N_("That is legal, but the jump is quicker. Land on the square behind Blue."),
        N_("Two squares in one move! Take care, because Blue can do the same to you."),
    ),
    Lesson(
        "dodge",
        N_("Side jump"),
        f"{_FACE_TO_FACE} h1h d5h",
        N_("This time a fence stands behind Blue, so you cannot jump straight."),
        N_("Jump to a square beside Blue's pawn."),
        _leaps(1, 1),
        "f5",
        N_("That is legal, but it is no jump. Land to the left or the right of Blue."),
        N_("That is the only time that a pawn moves diagonally."),
    ),
    Lesson(
        "fence",
        N_("Fence"),
        _CHASED,
        N_(
            "Blue is one step from winning! Instead of moving, you may place a fence. You have "
            "ten a game."
        ),
        N_("Place a fence that blocks the way from e2 to e1."),
        lambda before, after: _change(before, after, _BLUE) > 0,
        "e1h",
        N_("Blue would step to e1 and win. Lay a fence along the top of e1."),
        N_("Blue has to go round. A fence may lengthen a way, but never close the last one."),
    ),
    Lesson(
        "win",
        N_("Win"),
        f"{_CHASED} e1h d2 c1h e2 b8 f2",
        N_("Your fences have won you the race."),
        N_("Step onto the top row."),
        lambda _before, after: after.outcome is not None,
        "b9",
        N_("No need to wait: any square of the top row wins."),
        N_("You win!"),
    ),
)

COURSES = {
    "wallgo": Course(
        _WALLGO, N_("That is all of Wall Go: walk, build, and seal more squares than your rival.")
    ),
    "korridor": Course(
        _KORRIDOR,
        N_("That is all of Korridor: race ahead, and fence your rival onto a longer way."),
    ),
}
