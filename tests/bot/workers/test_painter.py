import asyncio
import os
import signal

import psutil
import pytest

from bot.devtools.simulation.host import until
from bot.workers.painter import BUSY_WAITS, Painter


async def test_pictures_one_after_another_need_no_process():
    painter = Painter()
    assert {await painter.draw(os.getpid) for _ in range(2 * BUSY_WAITS)} == {os.getpid()}
    assert not painter.is_busy


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_rush_gets_a_process_and_its_loss_costs_no_picture(fault, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    painter = Painter()
    await asyncio.gather(*(painter.draw(os.getpid) for _ in range(BUSY_WAITS + 1)))
    assert await until(lambda: painter.child)
    pid = await painter.draw(os.getpid)
    assert pid == painter.child.pid
    with pytest.raises(ValueError, match="invalid literal"):
        await painter.draw(int, "x")
    monkeypatch.setattr(Painter, "is_busy", False)
    rush = await asyncio.gather(*(painter.draw(bytes, size) for size in range(0, 200_000, 9999)))
    assert list(map(len, rush)) == list(range(0, 200_000, 9999))
    os.kill(pid, fault)
    assert await asyncio.gather(*(painter.draw(os.getpid) for _ in range(3))) == [os.getpid()] * 3
    assert await until(lambda: not psutil.pid_exists(pid))
