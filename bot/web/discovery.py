"""Finds what the page can ask for by POST, in every feature's folder."""

import pkgutil
from importlib import import_module

from bot import web
from bot.web.common.calls import HANDLERS, Handler


def all_handlers() -> dict[str, Handler]:
    for found in pkgutil.walk_packages(web.__path__, f"{web.__name__}."):
        import_module(found.name)
    return HANDLERS
