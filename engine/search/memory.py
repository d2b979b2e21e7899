"""What the top level keeps from one move to its next, in a process that serves many games.

No other level keeps or is given anything, so each is as strong in a crowd as it is alone. Nor is a
search on a node budget that names no game, so its seed repeats its move.
"""

from collections.abc import Hashable
from typing import Any

from engine.game import State
from engine.search.levels import SearchOptions

OTHERS_BYTES = 8 << 20
"""What other games may keep during a search, which takes up to 36 MB itself."""

_kept: dict[Hashable, tuple[Any, int]] = {}
"""Each with its size, the least recently used first."""


def recall(state: State, options: SearchOptions) -> Any:
    """Take out what this seat kept, if it is still there, and make room for its search.

    It may be from any position of the set-up, since moves are taken back and games go unnamed.
    """
    if not keeps(options):
        return None
    thing, _ = _kept.pop(_key(state, options), (None, 0))
    while sum(size for _, size in _kept.values()) > OTHERS_BYTES:
        del _kept[next(iter(_kept))]
    return thing


def keep(state: State, options: SearchOptions, thing: object, size: int) -> None:
    """Offer it for this seat's next move. `size` is in bytes."""
    if keeps(options):
        _kept[_key(state, options)] = thing, size


def keeps(options: SearchOptions) -> bool:
    return not options.level.above and (options.game is not None or options.seconds is not None)


def _key(state: State, options: SearchOptions) -> Hashable:
    return options.game, state.setup, state.turn, options.seconds, options.allies, options.departed
