"""The bot's commands and buttons. A module put here is found, and its routes are registered.

Commands that a module makes in a loop go in its list `COMMANDS`.
"""

import pkgutil
from importlib import import_module
from typing import Any

from discord import app_commands


def all_commands() -> list[app_commands.Command[Any, ..., Any]]:
    names = [f"{__name__}.{found.name}" for found in pkgutil.iter_modules(__path__)]
    modules = [vars(import_module(name)) for name in names]
    members = [it for module in modules for it in (*module.values(), *module.get("COMMANDS", ()))]
    return list({m.name: m for m in members if isinstance(m, app_commands.Command)}.values())
