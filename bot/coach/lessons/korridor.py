"""The lessons of Korridor."""

from typing import cast

from bot.coach.lessons.model import BLUE, RED, Course, Judge, Lesson, apart, change, one_of
from bot.i18n import N_
from engine.game import State
from engine.korridor.moves import GRID
from engine.korridor.rules import KorridorState


def _leaps(files: int, ranks: int) -> Judge:
    def passes(*states: State) -> bool:
        start, end = (cast(KorridorState, state).pawns[RED] for state in states)
        return apart(GRID, start, end) == (files, ranks)

    return passes


_FACE_TO_FACE = "korridor 2: e2 e8 e3 e7 e4 e6 a1h e5"
_CHASED = f"{_FACE_TO_FACE} e6 e6h d6 c6h c6 e4 b6 e3 b7 e2"

_RULES = (
    Lesson(
        "step",
        N_("Step"),
        "korridor 2:",
        N_(
            "Be the first to reach the far edge, and you win. You are Red, and your goal is the "
            "top row."
        ),
        N_("Take one step towards it."),
        lambda before, after: change(before, after, RED) < 0,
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
        lambda before, after: change(before, after, BLUE) > 0,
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

_STRATEGY = (
    Lesson(
        "count",
        N_("Count first"),
        "korridor 2 pawns d6 / i7 fences b6h d6h d7h f7h h7h left 0 / 0:",
        N_("Nobody has a fence left, and Blue needs 6 steps. Count both of your ways."),
        N_("Take the way that wins the race."),
        one_of("c6"),
        "c6",
        N_("You have no step to spare. The way round the left takes 6."),
        N_(
            "6 steps each, and you went first, so you win. In a level race, the player to move "
            "is ahead."
        ),
        {
            "e6": N_(
                "That gap is nearer, but the fences behind it make the way 8 steps. The left takes "
                "6."
            ),
        },
    ),
    Lesson(
        "tempo",
        N_("Tempo"),
        "korridor 2 pawns e4 / e6 fences d7h e2h left 0 / 0:",
        N_("You both need 6 steps, and nobody has a fence left. A jump would gain a whole move."),
        N_("Stay ahead, and give Blue no jump."),
        one_of("f4"),
        "f4",
        N_("That loses a step. You must pass the top fence on its right anyway, so go right now."),
        N_(
            "That wins. You needed that sidestep anyway. Whoever steps right in front of the "
            "other gives away the jump."
        ),
        {
            "e5": N_(
                "Blue jumps over you to e4, and then needs 4 steps to your 5. Take your sidestep "
                "first."
            ),
        },
    ),
    Lesson(
        "detour",
        N_("Detour"),
        "korridor 2 pawns h4 / b3 fences b2h d2h f2h left 1 / 0:",
        N_("Blue needs 3 steps, and you need 5. You have one fence, and Blue has none."),
        N_("Place the fence that costs Blue most."),
        one_of("a3v"),
        "a3v",
        N_(
            "Blue still gets there first. Stand a fence to the left of Blue, so that it makes "
            "the wall longer."
        ),
        N_(
            "Blue now needs 7 steps to your 5, and you win. A fence does most where it joins on "
            "to others."
        ),
        {
            "a2v a1h": N_(
                "That costs Blue only 2 steps. Then you both need 5, and Blue moves first. One "
                "fence costs 4."
            ),
        },
    ),
    Lesson(
        "door",
        N_("Open door"),
        "korridor 2 pawns e6 / b6 fences a7h c7h g7h left 1 / 1:",
        N_(
            "You need 3 steps, and Blue 5. But you each have one fence, and Blue's fits the "
            "door above e7."
        ),
        N_("Keep your door open."),
        one_of("e7v"),
        "e7v",
        N_(
            "That does not win. Fences cannot cross, so stand yours upright in the middle of "
            "the door."
        ),
        N_(
            "No fence may cross yours, so Blue cannot lay one over the door, and you win. A "
            "fence can defend, too."
        ),
        {
            "e7": N_(
                "Blue shuts the door, and you need 6 steps to Blue's 5. Use your fence first: "
                "fences cannot cross."
            ),
        },
    ),
    Lesson(
        "save",
        N_("Save fences"),
        "korridor 2 pawns f2 / a6 fences b4v b2v left 1 / 0:",
        N_("Blue needs 5 steps down the lane, and you need 7. You hold the last fence."),
        N_("Find the move that wins."),
        one_of("f3 e2 g2"),
        "f3",
        N_("That loses the race. Keep your fence in hand for now, and step forward."),
        N_(
            "That wins. If Blue walks on to a3, shutting the lane makes it 10 steps. A fence in "
            "hand is a threat."
        ),
        {
            "a5h a4h a3h a2h a1h": N_(
                "Too soon. Blue goes round the lane in 7 steps, and moves first. Wait until Blue "
                "is deep inside."
            ),
        },
    ),
)

COURSE = Course(
    _RULES,
    N_("That is all of Korridor: race ahead, and fence your rival onto a longer way."),
    _STRATEGY,
)
