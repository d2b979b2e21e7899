"""Buttons and menus by `custom_id`: a route's name, then its arguments, joined by colons.

Public buttons must work for ever, so their routes keep their names and their arguments.
"""

import inspect
import re
from collections.abc import Awaitable, Callable
from enum import Enum
from typing import Any, TypeVar

import discord

from bot.chat.common.context import Context, outdated_button, serve, within_allowance
from bot.chat.common.layout import TWIN_MARK

Handler = Callable[..., Awaitable[None]]
H = TypeVar("H", bound=Handler)

_NUMBER = re.compile("[0-9]{1,15}")
_WORD = re.compile(r"[\w=.,\-]*", re.ASCII)

_routes: dict[str, tuple[Handler, list[type]]] = {}


def route(name: str) -> Callable[[H], H]:
    """Register `handler(ctx, ...)`. Its annotations (int, str or an enum) say how to read it."""

    def register(handler: H) -> H:
        if name in _routes:
            raise ValueError(f"two handlers for the route {name}")
        parameters = list(inspect.signature(handler).parameters.values())[1:]
        _routes[name] = handler, [parameter.annotation for parameter in parameters]
        return handler

    return register


def parse(custom_id: str) -> tuple[Handler, list[Any]]:
    name, *words = custom_id.rstrip(TWIN_MARK).split(":")
    try:
        handler, kinds = _routes[name]
        return handler, [_read(word, kind) for word, kind in zip(words, kinds, strict=True)]
    except (KeyError, ValueError):
        raise outdated_button() from None


def follow(ctx: Context, custom_id: str) -> Awaitable[None]:
    handler, arguments = parse(custom_id)
    return handler(ctx, *arguments)


async def dispatch(interaction: discord.Interaction[Any]) -> None:
    if not await within_allowance(interaction):
        return
    async with serve(interaction) as ctx:
        data: Any = interaction.data or {}
        custom_id = str(data.get("custom_id", ""))
        handling = follow(ctx, custom_id)
        ctx.asked = custom_id.rstrip(TWIN_MARK).partition(":")[0]
        await handling
    # An interaction is part of a cycle, and would hold every button until a full collection.
    interaction.message = None


def _read(word: str, kind: type) -> object:
    if not (_NUMBER if kind is int else _WORD).fullmatch(word):
        raise ValueError(word)
    return kind(word) if kind is int or issubclass(kind, Enum) else word
