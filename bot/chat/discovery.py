"""Finds the bot's commands, and registers its buttons' routes, in every feature's folder.

Commands that a module makes in a loop go in its list `COMMANDS`.
"""

import pkgutil
from importlib import import_module
from typing import Any

from discord import app_commands

from bot import chat


def all_commands() -> list[app_commands.Command[Any, ..., Any]]:
    names = [found.name for found in pkgutil.walk_packages(chat.__path__, f"{chat.__name__}.")]
    modules = [vars(import_module(name)) for name in names]
    members = [it for module in modules for it in (*module.values(), *module.get("COMMANDS", ()))]
    return list({m.name: m for m in members if isinstance(m, app_commands.Command)}.values())
