"""What can be out of order, and whom that touches.

A player's *way* is how they last moved: `TOUCH_BOARD`, or else the number of a club. A *scope* is
the stored name of something that players depend on.
"""

from functools import lru_cache

from bot.places import Share

TOUCH_BOARD = -1

EVERYTHING = "everything"
WEB = "web"
PAGES = "pages"
"""Those of one player, which were open on a process that stalled while others did not."""
PROCESS = "process "
"""Followed by its number."""
_CLUBS = "clubs "


def of_share(part: int, count: int, step: int) -> str:
    return f"{_CLUBS}{part} {count} {step}"


def carries(scope: str, way: int | None) -> bool:
    """Whether moves that come by that way go through it."""
    if way is None or way == TOUCH_BOARD:
        return scope == (EVERYTHING if way is None else WEB)
    share = _share(scope)
    return share is not None and share.has(way)


def took_over(scope: str, other: str) -> bool:
    """Whether the first may carry what the other did, as after a change in the number of shards."""
    new, old = _share(scope), _share(other)
    return scope == other or bool(new and old and new.count != old.count)


@lru_cache(maxsize=8192)
def _share(scope: str) -> Share | None:
    if not scope.startswith(_CLUBS):
        return None
    part, count, step = map(int, scope.split()[1:])
    return Share((part,), count, step)
