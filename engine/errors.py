"""Why a move or a record is refused."""

from enum import Enum


class Refusal(Enum):
    """Each value is the English wording, which is also its key in the message catalogues."""

    GAME_OVER = "the game is over"
    OFF_BOARD = "{square} is not on the board"
    OCCUPIED = "{square} is taken"
    CANNOT_PASS = "you may pass only when you have no move"

    NOT_A_WALLGO_MOVE = "write a placement like d4, or a turn like b2c3n (from, to, wall side)"
    STILL_PLACING = "pawns are still being placed, so name one empty square, like d4"
    ALL_PLACED = "every pawn is placed, so write a turn like b2c3n (from, to, wall side)"
    NOT_YOUR_PAWN = "you have no pawn on {square}"
    OUT_OF_REACH = "the pawn on {start} cannot walk to {end} in two steps"
    CANNOT_STAY = "to stay on {square} the pawn must step out and back, and it has no room"
    WALL_ON_RIM = "that side of {square} is the rim, which takes no wall"
    WALL_EXISTS = "that side of {square} has a wall already"
    BREAKER_OFF = "this game is played without the breaker"
    BREAKER_USED = "your breaker is used up"
    NOTHING_TO_BREAK = "there is no wall to break on that side of {square}"
    BREAK_NOT_CROSSED = "the walk must cross the broken wall"
    BREAK_NOT_TOUCHING = "the broken wall must touch one of your pawns"

    NOT_A_KORRIDOR_MOVE = "write a pawn move like e2, or a fence like e3h or e3v"
    NO_NULL_MOVE = "your pawn is on {square} already, and staying there is not a move"
    CANNOT_STEP = "your pawn cannot reach {square} by a step or a jump"
    NO_FENCES_LEFT = "you have no fences left"
    FENCE_OFF_BOARD = "a fence at {square} would stick out of the board"
    FENCE_OVERLAPS = "that fence would overlap another"
    FENCE_CROSSES = "that fence would cross another"
    FENCE_CUTS_OFF = "that fence would cut player {seat} off from their goal"

    RECORD_TOO_LONG = "a record has at most {limit} characters"
    NO_SETUP = "a record starts with its set-up and a colon, like 'wallgo show 2:' or 'korridor 2:'"
    UNKNOWN_SETUP_WORD = "'{word}' is not part of a {game} set-up"
    WRONG_PLAYER_COUNT = "the number of players for {game} must be one of: {counts}"
    SEVERAL_RECORDS = "this holds more than one record; give one at a time"


class RefusalError(ValueError):
    def __init__(self, reason: Refusal, **details: object) -> None:
        super().__init__(reason.value.format(**details))
        self.reason = reason
        self.details = details

    def __reduce__(self) -> tuple[object, ...]:
        # To cross from a worker process: by default, pickle would call __init__ with the wording.
        return _blank, (type(self), *self.args), vars(self)


def _blank(kind: type[RefusalError], *args: object) -> RefusalError:
    return kind.__new__(kind, *args)


class InvalidMoveError(RefusalError):
    """The text is not a move."""


class IllegalMoveError(RefusalError):
    """The rules forbid the move in this position."""


class SetupError(RefusalError):
    """No game is played with this set-up, or a record names none."""


class RecordMoveError(RefusalError):
    """The first move of a record that cannot be read or played."""

    def __init__(self, number: int, text: str, cause: RefusalError) -> None:
        super().__init__(cause.reason, **cause.details)
        self.args = (f"move {number}, {text}: {cause}",)
        self.number = number
        self.text = text
