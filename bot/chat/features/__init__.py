"""The bot's commands and buttons. A module put here is found, and its routes are registered."""

import pkgutil
from importlib import import_module
from typing import Any

from discord import app_commands


def all_commands() -> list[app_commands.Command[Any, ..., Any]]:
    names = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    members = [member for name in names for member in vars(import_module(name)).values()]
    return list({m.name: m for m in members if isinstance(m, app_commands.Command)}.values())
