"""Finding and reading the set-up at the head of a record."""

import re

from engine import pgn
from engine.entry import Game
from engine.errors import Refusal, SetupError
from engine.game import Setup
from engine.registry import GAMES, make_setup
from engine.text import QUOTED_LENGTH, SQUARE

_GAME_BY_WORD = {word: game.name for game in GAMES.values() for word in (game.name, *game.aliases)}
_GAME_WORD = "|".join(map(re.escape, _GAME_BY_WORD))
_PART = "|".join(sorted({part for game in GAMES.values() for part in game.positions.items}))
_POSITION = rf"(?P<position>(?<![a-z])(?:{_PART})(?![a-z])(?:(?!{_GAME_WORD})[^:])*)"
_NAMED = rf"(?<![a-z])(?P<game>{_GAME_WORD})(?P<words>(?:(?!{_GAME_WORD})[^:]){{0,60}}?)"
_HEADING = re.compile(rf"{_NAMED}{_POSITION}?(?::|\Z)")
_HEADING_LINE = re.compile(
    rf"\A\s*(?:{_GAME_WORD})(?:(?!{SQUARE}|{_PART})[^:\n])*(?=\n[\s0-9.)]*[hv]?{SQUARE})"
)
_BARE_POSITION = re.compile(rf"\s*(?:{_PART})(?![a-z])")
_CODE_BLOCK = re.compile(r"```(?:(?:text|txt|pgn)\s)?(.*?)```", re.DOTALL)
_DECORATION = re.compile(r"[`*\"'“”‘’|~\x1a]|^[ \t]*(?:>+|[-•] )", re.MULTILINE)
_FIRST_MOVE = re.compile(rf"[\s0-9.)]*[hv]?{SQUARE}")
_TAGS_THAT_NAME_A_GAME = ("game", "variant", "gametype", "event", "site")
_TAGS_OF_A_SETUP = ("variant", "rules", "players")


def read_heading(text: str, default: Setup | None) -> tuple[Setup, str]:
    """The set-up, and the text of the moves. Raises RefusalError."""
    tags, text = pgn.take_tags(text)
    blocks = _CODE_BLOCK.findall(text)
    chosen = [block for block in blocks if _HEADING.search(block)]
    if not chosen and not _HEADING.search(text):
        chosen = blocks
    text = _DECORATION.sub(" ", "\n".join(chosen) or text)
    text = _HEADING_LINE.sub(r"\g<0>:", text)
    if not _HEADING.search(text):
        text = _implied_heading(tags, default, text)
    *earlier, heading = _HEADING.finditer(text)
    # A title such as "My Wall Go game:" may stand above the record; another record may not.
    if any(
        re.search("[0-9]", other[0]) or _FIRST_MOVE.match(text, other.end()) for other in earlier
    ):
        raise SetupError(Refusal.SEVERAL_RECORDS)
    game = GAMES[_GAME_BY_WORD[heading["game"]]]
    if "fen" in tags:
        raise SetupError(Refusal.FOREIGN_POSITION, example=game.positions.example)
    return _read_setup(game, heading, tags.get("position")), text[heading.end() :]


def _implied_heading(tags: dict[str, str], default: Setup | None, text: str) -> str:
    """The text under the heading that its tags, or else the command, stand for."""
    heading = _tagged_setup(tags, default)
    if heading is None or re.search(_GAME_WORD, text):
        raise SetupError(Refusal.NO_SETUP)
    return f"{heading} {text}" if _BARE_POSITION.match(text) else f"{heading}: {text}"


def _tagged_setup(tags: dict[str, str], default: Setup | None) -> str | None:
    named = (re.search(_GAME_WORD, tags.get(tag, "")) for tag in _TAGS_THAT_NAME_A_GAME)
    name = next((found[0] for found in named if found), default.game if default else None)
    if name is None:
        return None
    game = GAMES[_GAME_BY_WORD[name]]
    said = " ".join(tags.get(tag, "") for tag in _TAGS_OF_A_SETUP)
    if re.search(_GAME_WORD, tags.get("game", "")):
        said += f" {tags['game']}"
    known = {*game.rule_sets, *(it.word for it in game.switches), *map(str, game.player_counts)}
    words = [word for word in dict.fromkeys(re.findall("[a-z]+|[0-9]+", said)) if word in known]
    if not words and default and default.game == game.name:
        return str(default.usual)
    return " ".join([game.name, *words])


def _read_setup(game: Game, heading: re.Match[str], tagged_position: str | None) -> Setup:
    position = heading["position"] or tagged_position
    players, rules, switches = None, None, {switch.word: False for switch in game.switches}
    for word in re.findall(r"[0-9]+p?\b|[^\s,;()\-]+", heading["words"]):
        if re.fullmatch("[0-9]+p?", word) and players is None:
            players = int(word.rstrip("p"))
        elif word in game.rule_sets and rules is None:
            rules = word
        elif word in switches:
            switches[word] = True
        elif word in ("player", "players"):
            continue
        elif not (heading[0].endswith(":") or position):
            raise SetupError(Refusal.NO_SETUP)
        else:
            raise SetupError(Refusal.UNKNOWN_SETUP_WORD, word=word[:QUOTED_LENGTH], game=game.title)
    if players is None:
        listed = len(game.positions.read(position)["pawns"]) if position else 0
        players = listed if listed in game.player_counts else game.player_counts[0]
    return make_setup(game.name, players, rules, switches, position)
