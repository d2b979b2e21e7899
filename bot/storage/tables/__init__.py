"""The tables, one module for each subject. Times are seconds since 1970, UTC.

Every change here needs a migration.
"""

import pkgutil
from importlib import import_module

from bot.storage.tables.base import metadata

__all__ = ["metadata"]

# Forgetting goes through every table, so `metadata` must know them all.
for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
