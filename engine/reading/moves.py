"""The moves of a record, and all that may stand around and between them.

The reader's place in the text moves only when a rule takes what stands there, and only a comment
or a side line may hold something that looks like a move. So no move can be passed over.
"""

import re

from engine.errors import RecordMoveError, Refusal, RefusalError, SetupError
from engine.game import Move, Setup
from engine.reading.words import FENCE, FIGURES, HEADING, LIKE_A_MOVE, NAME, ON_A_BOARD, word_at
from engine.registry import GAMES, start
from engine.text import QUOTED_LENGTH, SQUARE

_EMOJI = "[\u2600-\u26ff\u2705\u274c\U0001f300-\U0001faff]"
_NUMBER = r"[0-9]{1,3}(?:[.)]+| \.+|:)(?![0-9])"
_A_MOVE = rf"(?:(?:horizontal|vertical|[hv])\W?)?{SQUARE}|pass(?![a-z])"
_END_OF_A_MOVE = re.compile(rf"[\s,;.!?+#$()\[\]{{]|{_EMOJI}|\Z")
_ABBREVIATION = re.compile(r"(?<=\W[a-z])\. *[a-z]{2}")
_PASS = re.compile("pass")
_LIKE_A_MOVE = re.compile(LIKE_A_MOVE)

_GAP = re.compile(r"(?:[^\S\n\f]|,)+")
_SIGN = re.compile(
    rf"(?P<line>[\n{FENCE}]+)|(?<!\S)#[0-9]+\b|(?P<comment>(?<!\S)#+|%+|//+)|[;.!?+=·•]+|[#/]"
    rf"|(?<!\S)(?:[-→>:]+|~)(?!\S)|\$[0-9]{{1,3}}|\{{=?\}}|{_EMOJI}"
)
_THEN = re.compile(rf"(?:and )?then[\s,]+(?=(?:{_NUMBER}\s*)?(?:{_A_MOVE}))")
_MOVE_NUMBER = re.compile(rf"(?=([0-9]+))(?:{_NUMBER}|[0-9]{{1,3}}(?=[\s,;]+(?:{_A_MOVE})))")
_SCORE = r"(?:1[/⁄]2|0\.5|[01])"
_RESULT = re.compile(
    rf"(?:{_SCORE}(?: ?- ?{_SCORE}){{1,3}}|[01] ?: ?[01]|resign(?:s|ed)?|gg)(?!\w)"
)
_FIGURES = re.compile(rf"{FIGURES}(?![\w])")
_SIDE_LINE = re.compile(r"\(\s*([0-9]{1,3})\.")
_BRACKET = re.compile(r"[()]")

_FIRST_MOVE = re.compile(rf"(?:(?:horizontal|vertical|[hv])\W)?{ON_A_BOARD}")
_END_OF_A_TITLE = re.compile(rf"[\n{FENCE}]|\Z|\{{:\}}|(?P<move>{ON_A_BOARD})")
_END_OF_A_REMARK = re.compile(rf"[\n{FENCE}]|\Z|\{{:\}}|(?P<move>{LIKE_A_MOVE})")
_END_IN_BRACKETS = re.compile(rf"[)\]]|{_END_OF_A_REMARK.pattern}")
_PROSE = re.compile(
    rf"(?<![a-z0-9])[^\W\d_]{{3}}|[\u3040-\ud7af]{{2}}|{FIGURES}|[0-9]{{4}}|\bok\b|\w vs?\.? \w"
)
_SLIP = re.compile(r"[a-zα-ӿ]{2}[hv]\W*|[a-z]?[a-z]ss\W*")
"""A fence without its digit, or a pass."""
_LEADING = r"(?:(?:horizontal|vertical|[hv])[ -])?\Z"
_TITLE_IS_OVER = re.compile(
    rf"(?:(?<=:)|(?<=\{{=\}})|(?<=\{{=\}}\))|(?=\b1[.)]))[\s(\[]*(?:{_NUMBER}|1\s)?\s*{_LEADING}"
)
_REMARK_IS_OVER = re.compile(rf"(?<=[.!?:;,])\s*{_NUMBER}\s*{_LEADING}")
_LONGEST_ENDING = 30
_UNNUMBERED_MOVE = re.compile(rf"\s*(?:{_A_MOVE})")


class MoveReader:
    def __init__(self, setup: Setup, text: str, *, plays: bool = True) -> None:
        """One that does not play takes every move as it is written, legal or not."""
        self.moves: list[Move] = []
        self._game, self._state, self._plays = GAMES[setup.game], start(setup), plays
        self._text, self._at = text, 0
        self._is_set_apart = True
        """Whether a line break, a bracket or a sign stands since the last move or number."""
        self._is_in_title = True
        self._heading_at = text.find(HEADING)
        self._is_commented_out = False
        self._brackets = 0
        """Those opened since the first move."""
        self._number, self._numbered_at = 0, 0
        self._stage = self._state.move_pattern()
        self._after_the_end: RefusalError | None = None

    def read(self) -> list[Move]:
        """Raises RefusalError."""
        rules = (
            self._bracket,
            self._gap,
            self._sign,
            self._heading,
            self._result,
            self._figures,
            self._move_number,
            self._title,
            self._move,
            self._remark,
        )
        while self._at < len(self._text):
            for rule in rules:
                if rule():
                    break
            else:
                raise self._refusal(self._word(), RefusalError(Refusal.NOT_A_MOVE))
        return self.moves

    def unread(self) -> str:
        return self._text[self._at :]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _word(self) -> str:
        return word_at(self._text, self._at)

    def _refusal(self, text: str, cause: RefusalError) -> RecordMoveError:
        quoted = " ".join(text.replace(NAME, self._game.title).split())[:QUOTED_LENGTH]
        return RecordMoveError(len(self.moves) + 1, quoted, cause)

    def _gap(self) -> bool:
        return bool(self._take(_GAP) or (self.moves and self._take(_THEN)))

    def _sign(self) -> bool:
        """Punctuation, a line break, a mark like `?!` or `$1`, a comment, or the game's name."""
        if not (sign := self._take(_SIGN)):
            return False
        if sign.lastgroup:
            self._is_commented_out = bool(self.moves and sign["comment"])
        self._is_set_apart = True
        return True

    def _heading(self) -> bool:
        if not self._text.startswith(HEADING, self._at):
            return False
        self._at += len(HEADING)
        self._is_set_apart, self._is_in_title = True, False
        if self.moves:
            self._after_the_end = SetupError(Refusal.SEVERAL_RECORDS)
        return True

    def _result(self) -> bool:
        if not self.moves or not (found := self._take(_RESULT)):
            return False
        self._is_set_apart = True
        self._after_the_end = self._refusal(found[0], RefusalError(Refusal.MOVES_AFTER_THE_RESULT))
        return True

    def _figures(self) -> bool:
        return bool(self._take(_FIGURES))

    def _move_number(self) -> bool:
        found = _MOVE_NUMBER.match(self._text, self._at)
        if not found:
            return False
        number, is_bare = int(found[1]), found[0].isdigit()
        if self._is_in_title and number != 1 and not self._move_follows(found.end()):
            return False
        if not self._is_in_order(number, is_bare):
            raise self._refusal(found[0], RefusalError(Refusal.NUMBER_OUT_OF_ORDER))
        if number != self._number or self._stage is not self._state.move_pattern():
            self._number, self._numbered_at = number, len(self.moves)
        self._at, self._stage = found.end(), self._state.move_pattern()
        self._is_set_apart = self._is_in_title = False
        return True

    def _move_follows(self, at: int) -> bool:
        return bool(_UNNUMBERED_MOVE.match(self._text, at))

    def _is_in_order(self, number: int, is_bare: bool) -> bool:
        """People number moves or rounds, and may start again once the pawns are placed."""
        played, players = len(self.moves), self._state.setup.players
        since = played - self._numbered_at
        if number == 1 and self._stage is not self._state.move_pattern():
            return True
        if is_bare:  # Or it is a move that has lost its letter.
            return number == self._number + 1 and since in ((1, players) if self._number else (0,))
        if not self._number:
            return not played or played in (number - 1, (number - 1) * players)
        if number == self._number:
            return since < players
        return self._number < number <= self._number + since

    def _side_line(self) -> bool:
        """In PGN it stands for the move before it. With a later number it may be the game."""
        found, last = _SIDE_LINE.match(self._text, self._at), len(self.moves) - 1
        number = self._number or last // self._state.setup.players + 1
        if not (found and self.moves and int(found[1]) == number):
            return False
        depth = 0
        for bracket in _BRACKET.finditer(self._text, self._at):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                self._at, self._is_set_apart = bracket.end(), True
                return True
        raise self._refusal(found[0], RefusalError(Refusal.NOT_A_MOVE))

    def _bracket(self) -> bool:
        bracket = self._text[self._at]
        if bracket not in "([])":
            return False
        if bracket == "(" and self._side_line():
            return True
        if self.moves:
            self._brackets = max(0, self._brackets + (1 if bracket in "([" else -1))
        self._at, self._is_set_apart = self._at + 1, True
        return True

    def _move(self) -> bool:
        text = self._whole_move() or self._mistyped_move()
        if not text:
            return False
        if self._brackets or self._is_commented_out:
            raise self._refusal(text, RefusalError(Refusal.MOVE_IN_A_REMARK))
        if self._after_the_end:
            raise self._after_the_end
        try:
            move = self._state.parse_move(text)
            if self._plays:
                self._check_it_goes_on()
                self._state = self._state.play(move)
        except RefusalError as refusal:
            raise self._refusal(text, refusal) from None
        self.moves.append(move)
        self._at += len(text)
        self._is_set_apart = self._is_in_title = False
        return True

    def _whole_move(self) -> str | None:
        """With the spaces and signs that people put inside it."""
        text, at = self._text, self._at
        found = self._state.move_pattern().match(text, at) or _PASS.match(text, at)
        if not found or _ABBREVIATION.match(text, found.end()):
            return None
        move = found[0]
        if move.count(")") > move.count("("):
            move = move.removesuffix(")")
        is_closed = move.count("(") == move.count(")")
        return move if is_closed and _END_OF_A_MOVE.match(text, at + len(move)) else None

    def _mistyped_move(self) -> str | None:
        """The game's notation then says what is wrong with it."""
        return self._word() if _LIKE_A_MOVE.match(self._text, self._at) else None

    def _check_it_goes_on(self) -> None:
        outcome = self._state.outcome
        if outcome and outcome.ending in self._game.house_rules:
            raise RefusalError(self._game.house_rules[outcome.ending], number=len(self.moves))

    def _title(self) -> bool:
        """Before the record begins, a word like `R2` is no mistyped move."""
        if not self._is_in_title or _FIRST_MOVE.match(self._text, self._at):
            return False
        return self._prose(_END_OF_A_TITLE)

    def _remark(self) -> bool:
        """Words that run on from a move may be a part of it, or a move that was mistyped."""
        if not self._is_set_apart:
            return False
        if self.moves and self._game.may_go_on(self.moves[-1], self._text, self._at):
            return False
        return self._prose(_END_IN_BRACKETS if self._brackets else _END_OF_A_REMARK)

    def _prose(self, ending: re.Pattern[str]) -> bool:
        text, at = self._text, self._at
        stop = ending.search(text, at)
        assert stop
        end, move = stop.start(), stop["move"]
        is_prose = _PROSE.search(text, at, end) and not _SLIP.fullmatch(text, at, end)
        is_above_the_heading = self._is_in_title and at < end <= self._heading_at
        if not (is_prose or is_above_the_heading):
            return False
        if move:
            is_over = _REMARK_IS_OVER if self.moves else _TITLE_IS_OVER
            over = is_over.search(text, max(at + 1, end - _LONGEST_ENDING), end)
            if not over:
                raise self._refusal(word_at(text, end), RefusalError(Refusal.MOVE_IN_A_REMARK))
            end = over.start()
        elif self.moves and text[at:end].rstrip().endswith(":") and self._move_follows(end):
            raise self._refusal(text[end:].split()[0], RefusalError(Refusal.MOVE_IN_A_REMARK))
        self._at = end
        return True
