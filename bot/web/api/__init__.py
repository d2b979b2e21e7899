"""What the page asks for by POST. A module put here is found, and its handlers are served."""

import pkgutil
from importlib import import_module

from bot.web.calls import HANDLERS, Handler


def all_handlers() -> dict[str, Handler]:
    for found in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{found.name}")
    return HANDLERS
