"""Reads `/wallgo ai:easy` as Discord's own client would, which the demo's page does not."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from discord import AppCommandOptionType as Kind
from simcord import MemberActor

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Spec = Mapping[str, Any]


class Mistyped(Exception):
    """Its text says what to type instead."""


def read_command(
    text: str, commands: Iterable[Spec], members: Sequence[MemberActor]
) -> tuple[str, dict[str, Any]]:
    """The command's name and its options. A value with no name is the first option's."""
    name, _space, rest = " ".join(text.split()).removeprefix("/").partition(" ")
    command = next((each for each in commands if each["name"] == name.lower()), None)
    if command is None:
        raise Mistyped("There is no such command. `/help` lists them.")
    options = {option["name"]: option for option in command.get("options") or ()}
    known = "|".join(map(re.escape, options)) or "(?!)"
    unnamed, *pairs = re.split(rf"(?:^| )({known}) ?: ?", rest, flags=re.IGNORECASE)
    typed = {key.lower(): value for key, value in zip(pairs[::2], pairs[1::2], strict=True)}
    if unnamed and not options:
        raise Mistyped(f"`/{command['name']}` takes no options.")
    if unnamed:
        fitting = (key for key, option in options.items() if _choice(option, unnamed) is not None)
        typed[next(fitting, next(iter(options)))] = unnamed
    return command["name"], {key: _value(options[key], typed[key], members) for key in typed}


def _choice(option: Spec, text: str) -> Any:
    for choice in option.get("choices") or ():
        if text.casefold() in (str(choice["value"]).casefold(), choice["name"].casefold()):
            return choice["value"]
    return None


def _value(option: Spec, text: str, members: Sequence[MemberActor]) -> Any:
    kind, value, allowed = Kind(option["type"]), None, "a whole number"
    if choices := option.get("choices"):
        value, allowed = _choice(option, text), ", ".join(str(each["value"]) for each in choices)
    elif kind is Kind.user:
        by_name = {member.name.casefold(): member for member in members}
        value, allowed = by_name.get(text.lstrip("@").casefold()), " or ".join(by_name)
    elif kind is Kind.boolean:
        value, allowed = _TRUTHS.get(text.lower()), "true or false"
    elif kind is Kind.integer:
        value = int(text) if re.fullmatch("[0-9]{1,9}", text) else None
    else:
        value = text
    if value is None:
        raise Mistyped(f"The option `{option['name']}` takes {allowed}.")
    return value
