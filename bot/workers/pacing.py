"""Many short pieces of work that arrive together must not add up to one long turn of the loop."""

import asyncio
import time
from weakref import WeakKeyDictionary

SLICE_SECONDS = 0.005

_began: WeakKeyDictionary[asyncio.AbstractEventLoop, float] = WeakKeyDictionary()
"""When the first piece of this turn began."""


async def give_way() -> None:
    """Call it before each piece. It returns at once, unless this turn has had its share."""
    loop = asyncio.get_running_loop()
    while (began := _began.get(loop)) is not None:
        if time.perf_counter() - began < SLICE_SECONDS:
            return
        await asyncio.sleep(0)
    _began[loop] = time.perf_counter()
    loop.call_soon(_began.pop, loop)
