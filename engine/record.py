"""Game records: one line holding the set-up, a colon and the moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.errors import RecordMoveError, Refusal, RefusalError, SetupError
from engine.game import Move, Setup, State
from engine.registry import GAMES, make_setup, start
from engine.text import SQUARE, normalise

MAX_RECORD_LENGTH = 6000
_QUOTED_LENGTH = 24

_GAME_BY_WORD = {word: game for game in GAMES.values() for word in (game.name, *game.aliases)}
_GAME_WORD = "|".join(map(re.escape, _GAME_BY_WORD))
_HEADER = re.compile(
    rf"(?<![a-z])(?P<game>{_GAME_WORD})(?P<words>(?:(?!{_GAME_WORD})[^:]){{0,60}})(?::|\Z)"
)
_CODE_BLOCK = re.compile(r"```(.*?)```", re.DOTALL)
_DECORATION = re.compile(r"[`*\"'“”‘’|~\x1a]|^[ \t]*(?:>+|[-•] )", re.MULTILINE)
_BETWEEN_MOVES = re.compile(r"(?:[\s,;.]|[0-9]{1,3}[.):\s])*")
_FIRST_MOVE = re.compile(rf"[\s0-9.)]*{SQUARE}")
_WORD = re.compile(r"[^\s,;]+")


@dataclass(frozen=True, slots=True)
class Record:
    setup: Setup
    moves: tuple[Move, ...] = ()

    def __str__(self) -> str:
        return " ".join([f"{self.setup}:", *map(str, self.moves)])

    def states(self) -> Iterator[State]:
        """The start, then the position after each move."""
        state = start(self.setup)
        yield state
        for move in self.moves:
            state = state.play(move)
            yield state

    def final_state(self) -> State:
        *_, state = self.states()
        return state


def read_record(text: str) -> Record:
    """Read and check a record as people type or paste it. Raises RefusalError."""
    if len(text) > MAX_RECORD_LENGTH:
        raise SetupError(Refusal.RECORD_TOO_LONG, limit=MAX_RECORD_LENGTH)
    text = normalise(text)
    blocks = [block for block in _CODE_BLOCK.findall(text) if _HEADER.search(block)]
    text = _DECORATION.sub(" ", "\n".join(blocks) or text)
    headers = list(_HEADER.finditer(text))
    if not headers:
        raise SetupError(Refusal.NO_SETUP)
    *earlier, header = headers
    # A title such as "My Wall Go game:" may stand above the record; another record may not.
    if any(
        re.search("[0-9]", other["words"]) or _FIRST_MOVE.match(text, other.end())
        for other in earlier
    ):
        raise SetupError(Refusal.SEVERAL_RECORDS)
    setup = _read_setup(header)
    return Record(setup, tuple(_read_moves(start(setup), text[header.end() :])))


def _read_setup(header: re.Match[str]) -> Setup:
    game = _GAME_BY_WORD[header["game"]]
    players, rules, breaker = None, None, False
    for word in re.findall(r"[0-9]+p?\b|[^\s,;()\-]+", header["words"]):
        if re.fullmatch("[0-9]+p?", word) and players is None:
            players = int(word.rstrip("p"))
        elif word in game.rule_sets and rules is None:
            rules = word
        elif word == "breaker":
            breaker = True
        elif not header[0].endswith(":"):
            raise SetupError(Refusal.NO_SETUP)
        elif word not in ("player", "players"):
            word = word[:_QUOTED_LENGTH]
            raise SetupError(Refusal.UNKNOWN_SETUP_WORD, word=word, game=game.title)
    return make_setup(game.name, 2 if players is None else players, rules, breaker)


def _read_moves(state: State, text: str) -> Iterator[Move]:
    position = 0
    while True:
        gap = _BETWEEN_MOVES.match(text, position)
        position = gap.end() if gap else position
        found = state.move_pattern().match(text, position)
        if not found or text[found.end() : found.end() + 1].strip(" \t\r\n,;."):
            found = _WORD.match(text, position)
        if not found:
            return
        try:
            move = state.parse_move(found[0])
            state = state.play(move)
        except RefusalError as refusal:
            quoted = " ".join(found[0].split())[:_QUOTED_LENGTH]
            raise RecordMoveError(state.ply + 1, quoted, refusal) from None
        position = found.end()
        yield move
