import asyncio
import math

from bot.chat.common import pictures
from bot.chat.common.pictures import BUSY_WAITS, Painter


async def test_only_pictures_that_wait_for_each_other_make_the_bot_busy(monkeypatch):
    monkeypatch.setattr(pictures, "BUSY_SECONDS", math.inf)
    painter, sizes = Painter(), range(BUSY_WAITS + 1)
    assert [len(await painter.draw(bytes, size)) for size in sizes] == list(sizes)
    assert not painter.is_busy
    await asyncio.gather(*(painter.draw(bytes, size) for size in sizes))
    assert painter.is_busy
    monkeypatch.setattr(pictures, "BUSY_SECONDS", 0)
    assert not painter.is_busy
