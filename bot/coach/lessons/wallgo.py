"""The lessons of Wall Go."""

from typing import cast

from bot.coach.lessons.model import BLUE, RED, Course, Lesson, apart, change, one_of
from bot.i18n import N_
from engine.game import State
from engine.wallgo.moves import GRID, Turn
from engine.wallgo.rules import WallGoState

_LONGEST_WALK = 2
_CORNER_SQUARES = 9


def _walks_far(_before: State, after: State) -> bool:
    turn = cast(Turn, after.last_move)
    return sum(apart(GRID, turn.start, turn.end)) == _LONGEST_WALK


def _walls_off_blue(_before: State, after: State) -> bool:
    turn = cast(Turn, after.last_move)
    beyond = GRID.neighbour(turn.end, turn.side)
    return beyond is not None and bool(cast(WallGoState, after).pawns[BLUE] >> beyond & 1)


_PLACED = "c2 e5 g3 d4"
_CORNERS = "c2 e5 g3 d3 b2a3n g3g3n a3b3n f2f3n b3c3n f3f3w c3c3e f3f2w c2c2e f2f1w"

_RULES = (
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
        lambda before, after: change(before, after, RED) >= _CORNER_SQUARES,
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
        lambda before, after: change(before, after, BLUE) < 0,
        "d3f3sxe3e",
        N_("Blue's corner is still safe. Break the wall to the left of f3."),
        N_("Blue's six points are gone: a region with two colours in it counts for nobody."),
    ),
)

_STRATEGY = (
    Lesson(
        "count",
        N_("Count first"),
        "wallgo show 2 pawns b4 b2 d2 f2 / f4 b6 d6 f6 "
        "walls a3n b3n c3n d3n e3n f3n g3n / a4n b4n c4n d4n e4n f4n g4n:",
        N_("It is 21 to 21, and a corridor of 7 squares is left. Count before you close it."),
        N_("End the game with a win."),
        one_of("b4d4e"),
        "b4d4e",
        N_(
            "You need 4 of the 7 squares. Walk as far towards Blue as you can, and build ahead "
            "of you."
        ),
        N_(
            "25 to 24! The wall that ends the game settles the score, so count before you build it."
        ),
        {
            "b4c4e": N_(
                "That takes 3 squares and leaves Blue 4, so you lose 24 to 25. Walk one step "
                "further."
            ),
        },
    ),
    Lesson(
        "door",
        N_("Open door"),
        "wallgo show 2 pawns b6 a1 b3 c2 / e6 g1 f3 e2 "
        "walls d1e d2e d3e d4n d4e a5n b5n c5n c5e b7e / d5n e5n f5n g5n:",
        N_("Your pawn on b6 is in a room of 4 squares, and Blue is about to shut its door."),
        N_("Get out, and keep the room as well."),
        one_of("b6d6e b6d6n b6d6w b6c6e"),
        "b6d6e",
        N_("That leaves Blue too much. Walk out through the door, and build towards Blue."),
        N_(
            "That wins. With the door open, your pawn keeps the room and fights for the squares "
            "outside."
        ),
        {
            "b6b6e": N_(
                "That seals 4 squares, but shuts you in. Blue gets the other 10, and you lose 23 "
                "to 26."
            ),
        },
    ),
    Lesson(
        "trap",
        N_("Shut in"),
        "wallgo show 2 pawns e6 a1 b3 c2 / b6 g1 f3 e2 "
        "walls c1e c2n c2e b3e a4n b4n b4e e5e e7e / c4n d4n e4n f4n g4n b5e b7e:",
        N_(
            "You trail 10 to 18. You could seal the room on the right, but look at Blue's pawn "
            "on b6."
        ),
        N_("Find the move that wins."),
        one_of("e6c6w e6c6n e6c6e e6c6s"),
        "e6c6w",
        N_("Blue would get out of the room. Walk to c6, in front of its door."),
        N_(
            "Blue is stuck with 6 squares, and that wins. Shut a rival in, and what is outside "
            "falls to you."
        ),
        {
            "e6f6w": N_(
                "That seals 6 squares for you, and hands Blue the other 15. Shut Blue in instead."
            ),
        },
    ),
    Lesson(
        "bigger",
        N_("Bigger side"),
        "wallgo show 2 pawns c6 a1 b3 c2 / d7 g1 f3 e2 "
        "walls d1e d2e d3n d3e a4n b4n c4n c4e b5e b7e / d4n e4n f4n g4n d5e d7e:",
        N_("You lead 15 to 13, and need 10 more squares. There is a room on each side of you."),
        N_("Choose your side, and win."),
        one_of("c6d6n c6d6s c6d6w"),
        "c6d6n",
        N_(
            "That does not get you 10. Stand on d6, and leave the door of the bigger room open "
            "behind you."
        ),
        N_(
            "That wins: the 9 squares behind you, and the one that you stand on. Count both "
            "sides of a cut."
        ),
        {
            "c6b6e": N_(
                "That room is nearer, but it has only 6 squares. The one on the right has 9."
            ),
            "c6e6w": N_(
                "The right room, but its 9 squares lose 24 to 25. Stand in front of its door, for "
                "one more."
            ),
        },
    ),
    Lesson(
        "urgent",
        N_("Urgent first"),
        "wallgo show 2 pawns a3 d4 b1 f1 / d3 e4 b7 f7 "
        "walls a2n b2n c2n d2n e2n f2n g2n d5e "
        "/ a3n b3n c3n d3n e3n f3n g3n a5n b5n c5n d5n e5n f5n g5n:",
        N_("There are two fights: a room of 8 squares behind d4, and the corridor below it."),
        N_("Play where it cannot wait."),
        one_of("a3c3e"),
        "a3c3e",
        N_(
            "The corridor cannot wait, and you need 3 of its squares. Walk from a3 up to Blue, "
            "and build between you."
        ),
        N_(
            "That wins. Your pawn blocks the door, so the room can wait. First take what your "
            "rival could take."
        ),
        {
            "d4d4e": N_(
                "Those 8 squares were safe already. Blue now takes 6 of the corridor's 7, and you "
                "lose 23 to 26."
            ),
        },
    ),
)

COURSE = Course(
    _RULES,
    N_("That is all of Wall Go: walk, build, and seal more squares than your rival."),
    _STRATEGY,
)
