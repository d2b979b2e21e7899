"""Why a move or a record is refused."""

from enum import Enum


class Cause(Enum):
    """Each value is the English wording, which is also its key in the message catalogues."""


class Refusal(Cause):
    """What any game may refuse. Each game adds causes of its own, in its folder."""

    GAME_OVER = "the game is over"
    OFF_BOARD = "{square} is not on the board"
    OCCUPIED = "{square} is taken"
    CANNOT_PASS = "you may pass only when you have no move"

    NOT_UNICODE = "the file is not plain text in UTF-8 or UTF-16; save it as UTF-8"
    RECORD_TOO_LONG = "a record has at most {limit} characters"
    NO_SETUP = "a record starts with its set-up and a colon, like 'wallgo show 2:' or 'korridor 2:'"
    UNKNOWN_SETUP_WORD = "'{word}' is not part of a {game} set-up"
    WRONG_PLAYER_COUNT = "the number of players for {game} must be one of: {counts}"
    HANDICAP_RANGE = "a handicap in {game} is a whole number from 1 to {most}, like '{example}'"
    HANDICAP_FOR_TWO = "a handicap is for two players"
    SEVERAL_RECORDS = "this holds more than one record; give one at a time"
    SETUP_IN_DOUBT = (
        "'{word}' leaves the set-up in doubt; begin the record with it in full, like '{setup}:'"
    )
    NO_MOVES = "there are no moves in this text, outside comments and tags"
    MOVES_IN_A_TAG = "the tag '{tag}' holds moves; write them after the tags"
    NOT_A_MOVE = "this is not a move; a remark goes on a line of its own or in curly brackets"
    MOVE_IN_A_REMARK = (
        "this stands in a remark, so it may not be a move of the game; "
        "put the remark in curly brackets or leave it out"
    )
    NUMBER_OUT_OF_ORDER = "this number does not follow from the moves before it"
    MOVES_AFTER_THE_RESULT = "more moves follow this result; give one game at a time"
    OTHER_SETUP = "this looks like a game with another set-up, so begin it with '{setup}:'"
    FOREIGN_POSITION = (
        "this looks like a position in another program's notation; ours reads '{example}'"
    )

    NOT_IN_A_POSITION = "'{word}' does not belong there in a position like '{example}'"
    PART_TWICE = "the position has '{part}' twice"
    NO_PAWNS = "a position lists its pawns, like '{example}'"
    LISTS_BY_SEAT = "'{part}' needs {count} lists, one for each seat, with / between them"
    PAWN_COUNT = "the number of pawns for player {seat} must be {count}, not {found}"
    PAWNS_SHARE = "two pawns stand on {square}"
    NO_SUCH_SEAT = "'{part}' takes a seat from 1 to {count}"


class RefusalError(ValueError):
    def __init__(self, reason: Cause, **details: object) -> None:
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
