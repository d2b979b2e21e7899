"""How what belongs to one game is stored: its switches and its endings.

A switch is stored beside the other fields under its own word, as in `"breaker": true`.
"""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, GetPydanticSchema, WrapSerializer
from pydantic_core import core_schema

from engine.game import Ending, Setup
from engine.registry import GAMES

_ENDINGS = {ending.value: ending for game in GAMES.values() for ending in game.endings}


def _switches_in(stored: dict[str, Any]) -> dict[str, Any]:
    words = (switch.word for switch in GAMES[stored["game"]].switches)
    return {word: stored[word] for word in words if stored.get(word) is not None}


def read_options(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {"switches": _switches_in(stored)}


def write_options(options: Any, write: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    fields = write(options)
    switches: dict[str, Any] = fields.pop("switches")
    return fields | switches


def _read_setup(stored: dict[str, Any]) -> dict[str, Any]:
    return stored | {"switches": [word for word, is_on in _switches_in(stored).items() if is_on]}


def _write_setup(setup: Setup, write: Callable[[Setup], dict[str, Any]]) -> dict[str, Any]:
    fields = write(setup)
    del fields["switches"]
    return fields | GAMES[setup.game].switches_of(setup)


def _any_games_ending(*_context: object) -> core_schema.CoreSchema:
    known = core_schema.literal_schema(list(_ENDINGS))
    as_text = core_schema.to_string_ser_schema()
    return core_schema.no_info_after_validator_function(_ENDINGS.get, known, serialization=as_text)


StoredSetup = Annotated[Setup, BeforeValidator(_read_setup), WrapSerializer(_write_setup)]
StoredEnding = Annotated[Ending, GetPydanticSchema(_any_games_ending)]
