"""Which set-up a record has, by its heading, a title, its tags, or the command that brought it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches

from engine.entry import Game
from engine.errors import Refusal, SetupError
from engine.game import Setup
from engine.reading.handicap import HANDICAP, NONE, size_of
from engine.reading.words import COMMENT, FENCE, HEADING, NAME, ON_A_BOARD
from engine.registry import GAMES, make_setup
from engine.text import QUOTED_LENGTH, SQUARE, normalise


def _words_of(game: Game) -> list[str]:
    return [*game.rule_sets, *(switch.word for switch in game.switches)]


def _any_of(words: Iterable[str]) -> str:
    return rf"(?<![a-z])(?:{'|'.join(map(re.escape, sorted(set(words))))})(?![a-z])"


_GAME_BY_NAME = {normalise(name): it for it in GAMES.values() for name in (it.name, *it.aliases)}
_GAME = _any_of(_GAME_BY_NAME)
_PART = _any_of(part for game in GAMES.values() for part in game.positions.items)
_OPTION = _any_of(word for game in GAMES.values() for word in _words_of(game))
_PLAYERS = r"[ -]?(?:players?|p|jugadores|人|인)(?![a-z])"
# Neither a move's number, nor the beginning of a date, a score or a time.
_COUNT = rf"[02-9](?:{_PLAYERS}|(?![0-9a-z]|[-/.][0-9]|:[0-9][0-9]|\.+\s*{SQUARE}))"
_SETUP_WORD = rf"(?:{_COUNT}|{_OPTION}|{_any_of(['player', 'players', 'rules', 'for', 'with'])})"
_GAP = r"(?:[\s,;()\-·]|\{\}){0,40}+"
_POSITION = rf"{_PART}(?=\W{{0,9}}(?:[0-9/:]|[hv]?{SQUARE}|{_PART}))(?:(?!{_GAME})[^:{FENCE}])*+"
_MENTION = re.compile(
    rf"""
    (?:(?<![0-9a-z])(?P<count>[0-9]){_PLAYERS}\ ?)? (?P<game>{_GAME})
    (?: (?P<words>(?:{_GAP}{_SETUP_WORD}){{0,8}}){_GAP}(?:(?P<position>{_POSITION}):?|(?P<colon>:))
      | (?P<titled>(?:[\ \t,(\-·]{{0,9}}{_SETUP_WORD}){{0,8}})
        (?=[\ \t.,;]{{0,9}}(?:[\n{FENCE})\]{{]|\Z|(?:1[.)]\ ?)?{ON_A_BOARD}))
    )?
    | ^(?:[\ \t{FENCE}]|\{{\}}){{0,40}}+(?=[^:\n]*pawns)(?P<bare>{_POSITION}):?
    """,
    re.VERBOSE | re.MULTILINE,
)
_UP_TO_A_COLON = re.compile(rf"((?:(?!{ON_A_BOARD}|{_GAME})[^:\n]){{0,60}}):(?![0-9][0-9])")
_SETUP_RUNNING_ON = re.compile(rf"((?: {_SETUP_WORD}){{0,8}} {_COUNT} [a-z]{{3,}})")
_FIRST_MOVE = re.compile(rf"[\s0-9.)]*{ON_A_BOARD}")
_COUNTS = {"two": "2", "three": "3", "four": "4"}
_SAID_ELSEWHERE = re.compile(
    rf"{_OPTION}|(?<![0-9a-z])(?P<count>[0-9]|{'|'.join(_COUNTS)}){_PLAYERS}"
    rf"|(?:\{{=\}}|(?<![a-z])for)[ (]+(?P<beside>[2-9]|{'|'.join(_COUNTS)})\b(?![-:/.]\ ?\w)"
)
_PART_ELSEWHERE = re.compile(rf"{_PART}\W{{0,3}}[0-9]")
_NO = re.compile(_any_of(["no", "not", "off", "without", "false", "0"]))
_TAGS_THAT_NAME_A_GAME = ("game", "variant", "gametype")
_TAGS_THAT_MAY_NAME_ONE = ("event", "site")
_TAGS_OF_A_SETUP = (*_TAGS_THAT_NAME_A_GAME, "rules")
_LIKENESS = 0.8
_LONGEST_HEADING = 600
_PROSE = re.compile(rf"[\ ,]*(?!{_SETUP_WORD}|{_PART}|{ON_A_BOARD})[a-z]")
_SIZE_BEFORE = re.compile(r"(?<![0-9a-z])[0-9]{1,2}[\ \-]?(?:squares?|points?|fences?)?\ $")


def read_heading(text: str, tags: Mapping[str, str], default: Setup | None) -> tuple[Setup, str]:
    """The set-up, and the text with a stand-in for each heading and name. Raises RefusalError."""
    handicaps = list(HANDICAP.finditer(text))
    text = HANDICAP.sub(lambda it: " " if _is_of_the_setup(it) else it[0], text)
    mentions = list(_MENTION.finditer(text))
    rest = _MENTION.sub(lambda it: HEADING if _is_heading(it) else NAME, text)
    headings = [it for it in mentions if it["words"] or _position(it)]
    earlier = [it for it in mentions if _is_heading(it)][:-1]
    if len(headings) > 1 or any(_FIRST_MOVE.match(text, it.end()) for it in earlier):
        raise SetupError(Refusal.SEVERAL_RECORDS)
    # Beside a heading, a game's name is only a word in a title.
    naming = [it for it in headings if it["game"]] or [it for it in mentions if it["colon"]][-1:]
    game = _game(naming, mentions, tags, default)
    if "fen" in tags:
        raise SetupError(Refusal.FOREIGN_POSITION, example=game.positions.example)

    own = naming or [it for it in mentions if _GAME_BY_NAME.get(it["game"]) is game]
    words = [word for it in own for word in _words_in(it)]
    position = next(filter(None, map(_position, headings)), tags.get("position"))
    is_whole = bool(naming) and _is_whole(game, words)
    if not is_whole:
        for it in mentions:
            _check_title(game, it)
        words += _tagged_words(game, tags)
    handicap = _handicap(game, handicaps, tags)
    if not words and not naming and default and default.game == game.name:
        words = str(default.usual).split()[1:]
        handicap = handicap if handicaps or "handicap" in tags else default.handicap
    setup = _setup(game, list(dict.fromkeys(words)), position, handicap)

    if not is_whole:
        titles = (" ".join(_words_in(it)) + " players" for it in mentions if it not in own)
        _check_nothing_else_is_said(game, setup, "\n".join([rest, *titles]))
    if position and (stray := _PART_ELSEWHERE.search(rest)):
        raise SetupError(Refusal.NOT_IN_A_POSITION, word=stray[0], example=game.positions.example)
    return setup, rest


def _is_heading(mention: re.Match[str]) -> bool:
    return bool(mention["colon"] or _position(mention))


def _position(mention: re.Match[str]) -> str:
    return (mention["position"] or mention["bare"] or "").replace(COMMENT, " ")


def _words_in(mention: re.Match[str]) -> list[str]:
    said = " ".join(filter(None, mention.group("count", "words", "titled")))
    return re.findall(f"[0-9]|{_OPTION}", said)


def _is_whole(game: Game, words: list[str]) -> bool:
    """As the bot writes it, so that a switch which is not named is off."""
    has_rules = not game.rule_sets or any(word in game.rule_sets for word in words)
    return has_rules and any(map(str.isdigit, words))


def _game(
    naming: list[re.Match[str]],
    mentions: list[re.Match[str]],
    tags: Mapping[str, str],
    default: Setup | None,
) -> Game:
    """From the surest source that names one."""
    for names in (
        [it["game"] for it in naming],
        re.findall(_GAME, " ".join(tags.get(tag, "") for tag in _TAGS_THAT_NAME_A_GAME)),
        [it["game"] for it in mentions if it["game"]],
        re.findall(_GAME, " ".join(tags.get(tag, "") for tag in _TAGS_THAT_MAY_NAME_ONE)),
        [default.game] if default else [],
    ):
        if names:
            game = _GAME_BY_NAME[names[0]]
            for other in names:
                if _GAME_BY_NAME[other] is not game:
                    raise _in_doubt(other, make_setup(game.name))
            return game
    raise SetupError(Refusal.NO_SETUP)


def _check_title(game: Game, mention: re.Match[str]) -> None:
    """`Wall Go final:` is a title, but `wallgo blitz 2:` and `wallgo fre:` mean a set-up."""
    text, at = mention.string, mention.end()
    said = _UP_TO_A_COLON.match(text, at) or _SETUP_RUNNING_ON.match(text, at)
    if _is_heading(mention) or not said:
        return
    words = re.findall(r"[^\s,;()\-]+", said[1])
    if any(re.fullmatch("[0-9]{1,2}p?", word) or _meant(game, word) for word in words):
        strange = [word for word in words if not re.fullmatch(_SETUP_WORD, word)]
        raise _unknown(game, (strange or words)[0])


def _meant(game: Game, word: str) -> bool:
    return bool(get_close_matches(word, _words_of(game), 1, _LIKENESS))


def _tagged_words(game: Game, tags: Mapping[str, str]) -> list[str]:
    naming = (tags.get(tag, "") for tag in ("game", "gametype"))
    said = [tags.get("variant", ""), tags.get("rules", "")]
    said += [value for value in naming if re.search(_GAME, value)]
    said += re.findall(r"^\s*([0-9])\b", tags.get("players", ""))
    said += [it.word for it in game.switches if it.word in tags and not _NO.search(tags[it.word])]
    words = []
    for word in re.findall("[a-z]+|[0-9]+", HANDICAP.sub(" ", " ".join(said))):
        if word in _words_of(game) or re.fullmatch("[2-9]", word):
            words.append(word)
        elif _NO.fullmatch(word) or _meant(game, word):
            raise _unknown(game, word)
    return words


def _is_of_the_setup(handicap: re.Match[str]) -> bool:
    """It stands with the game's name or begins a line, and is no word of a title or a remark."""
    before = handicap.string[: handicap.start()][-_LONGEST_HEADING:].rpartition("\n")[2]
    after = handicap.string[handicap.end() :][:_LONGEST_HEADING].partition("\n")[0]
    _, name, since = _MENTION.sub(NAME, before).rpartition(NAME)
    if name or re.search(_GAME, after):
        return not re.search(ON_A_BOARD, since)
    return not re.search(r"[^\W\d]", re.sub(_SETUP_WORD, "", since)) and not _PROSE.match(after)


def _handicap(game: Game, found: list[re.Match[str]], tags: Mapping[str, str]) -> int:
    """One that is spoken of elsewhere in the text must not be passed over."""
    named = [it for tag in _TAGS_OF_A_SETUP for it in HANDICAP.finditer(tags.get(tag, ""))]
    named += filter(_is_of_the_setup, found)
    sizes = [size_of(it["size"] or "", game.name) if it["word"] else 0 for it in named]
    if not NONE.fullmatch(tagged := tags.get("handicap", "")):
        sizes.append(size_of(tagged, game.name))
    size = sizes[0] if sizes else 0
    for other in sizes:
        if other != size:
            raise _in_doubt(f"handicap {other}", make_setup(game.name, handicap=size))
    for it in found:
        line = it.string[: it.start()].rpartition("\n")[2]
        if it["word"] and not size and (it["size"] or _SIZE_BEFORE.search(line)):
            raise _in_doubt(it[0], make_setup(game.name))
    return size


def _setup(game: Game, words: list[str], position: str | None, handicap: int) -> Setup:
    players, rules, switches = None, None, {switch.word: False for switch in game.switches}
    for word in words:
        if word.isdigit() and players is None:
            players = int(word)
        elif word in game.rule_sets and rules is None:
            rules = word
        elif word in switches:
            switches[word] = True
        else:
            raise _unknown(game, word)
    if players is None:
        listed = len(game.positions.read(position)["pawns"]) if position else 0
        players = listed if listed in game.player_counts else game.player_counts[0]
    return make_setup(game.name, players, rules, switches, position, handicap)


def _check_nothing_else_is_said(game: Game, setup: Setup, text: str) -> None:
    """A title such as `Free rules, 3 players` must not be passed over for a default."""
    for said in _SAID_ELSEWHERE.finditer(text):
        word = said["count"] or said["beside"] or said[0]
        word = _COUNTS.get(word, word)
        if (word.isdigit() or word in _words_of(game)) and word not in str(setup.usual).split():
            raise _in_doubt(said[0].replace(NAME, game.title), setup)


def _unknown(game: Game, word: str) -> SetupError:
    return SetupError(Refusal.UNKNOWN_SETUP_WORD, word=word[:QUOTED_LENGTH], game=game.title)


def _in_doubt(word: str, setup: Setup) -> SetupError:
    whole = replace(setup, position=None)
    return SetupError(Refusal.SETUP_IN_DOUBT, word=word[:QUOTED_LENGTH], setup=str(whole))
