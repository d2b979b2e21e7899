"""Why a Korridor move, record or position is refused."""

from engine.errors import Cause


class KorridorRefusal(Cause):
    NOT_A_KORRIDOR_MOVE = "write a pawn move like e2, or a fence like e3h or e3v"
    NO_NULL_MOVE = "your pawn is on {square} already, and staying there is not a move"
    CANNOT_STEP = "your pawn cannot reach {square} by a step or a jump"
    NO_FENCES_LEFT = "you have no fences left"
    FENCE_OFF_BOARD = "a fence at {square} would stick out of the board"
    FENCE_OVERLAPS = "that fence would overlap another"
    FENCE_CROSSES = "that fence would cross another"
    FENCE_CUTS_OFF = "that fence would cut player {seat} off from their goal"

    DRAWN_BY_REPETITION = (
        "the game was already drawn by repetition at move {number}, which is our house rule"
    )
    DRAWN_BY_LENGTH = "the game was already drawn after {number} moves, which is our house rule"
    STARTS_ON_E9 = (
        "the first player starts on e1, and this record starts them on e9; "
        "turned round, it reads '{record}'"
    )
    FOUR_PLAYERS = "this looks like a game for four, so begin it with 'korridor 4:'"

    FENCES_OVERLAP = "the fences {one} and {other} overlap"
    FENCES_CROSS = "the fences {one} and {other} cross"
    NO_PATH = "the fences leave player {seat} no path to their goal"
    SEVERAL_AT_GOAL = "more than one pawn stands at its goal"
    LEFT_NEEDED = "fences without builders need the fences in hand too, like '{example}'"
    LEFT_BY_SEAT = "'left' needs one number for each seat, like '{example}'"
    LEFT_DISAGREES = "by the fences on the board, player {seat} has {count} left, not {found}"
    TOO_MANY_FOR_SEAT = "player {seat} has {found} fences, and a player gets only {count}"
    TOO_MANY_FOR_HANDICAP = "player {seat} has {found} fences, and the handicap leaves them {count}"
    HANDICAP_LEAVES = "that makes {found} fences, and the handicap leaves {count} in the game"
    TOO_MANY_FENCES = "that makes {found} fences, and the box holds {count}"
