import asyncio
import os
import signal
import sys
import threading
import time

import psutil
import pytest

from bot.simulation.host import until
from bot.workers import ai_worker
from bot.workers.ai_worker import AiWorker, WorkerError
from bot.workers.fair_queue import FairQueue
from bot.workers.process import Patience
from engine.errors import IllegalMoveError, Refusal
from engine.registry import make_setup
from tests.bot.workers import jobs

WALLGO = make_setup("wallgo")
KORRIDOR = make_setup("korridor")
ORPHANED = """
import asyncio, os, sys, time
from bot.workers.ai_worker import AiWorker
from engine.registry import make_setup
async def main():
    worker = AiWorker(load_kernels=str)
    how = dict(setup=make_setup("wallgo"), owner=1, live=True)
    print(await worker.run(os.getpid, **how), {"numba", "discord"} & set(sys.modules), flush=True)
    await worker.run(time.sleep, 600, **how)
asyncio.run(main())
"""


@pytest.fixture
async def worker():
    worker = AiWorker(load_kernels=jobs.load_nothing)
    yield worker
    await worker.close()


@pytest.fixture
async def cold_worker(tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_CACHE", str(tmp_path))
    worker = AiWorker(load_kernels=jobs.compile_once)
    yield worker
    await worker.close()


def submit(worker, function, *args, setup=WALLGO, owner=1, live=True):
    return asyncio.create_task(worker.run(function, *args, setup=setup, owner=owner, live=live))


async def test_one_lean_and_polite_process_starts_with_the_first_job(worker):
    assert worker.pid is None
    pid = await submit(worker, os.getpid)
    assert pid == worker.pid != os.getpid()
    assert not {"discord", "sqlalchemy", "PIL"} & await submit(worker, jobs.imported)
    assert psutil.Process(pid).nice() == min(psutil.Process().nice() + 5, 19)
    assert await submit(worker, jobs.chatter) == "answer"
    os.kill(pid, signal.SIGTERM)
    os.kill(pid, signal.SIGINT)
    with pytest.raises(IllegalMoveError, match="c9 is not on the board") as refusal:
        await submit(worker, jobs.refuse)
    assert (refusal.value.reason, refusal.value.details) == (Refusal.OFF_BOARD, {"square": "c9"})
    assert await submit(worker, os.getpid) == pid


async def test_live_jobs_go_first_owners_take_turns_and_cancelled_jobs_are_dropped(
    worker, tmp_path
):
    gate = submit(worker, jobs.wait_for, tmp_path / "go", owner=9)
    assert await until((tmp_path / "go.waiting").exists)
    asked = {"coach": (3, False), "ann1": (1, True), "ann2": (1, True), "bob": (2, True)}
    times = {
        name: submit(worker, time.perf_counter, owner=owner, live=live)
        for name, (owner, live) in asked.items()
    }
    dropped = submit(worker, os.mkdir, tmp_path / "dropped")
    await asyncio.sleep(0)
    dropped.cancel()
    await asyncio.wait([dropped])
    (tmp_path / "go").touch()
    await asyncio.gather(gate, *times.values())
    assert sorted(times, key=lambda name: times[name].result()) == ["ann1", "bob", "ann2", "coach"]
    assert not (tmp_path / "dropped").exists()


def test_the_queue_shares_time_not_turns():
    queue = FairQueue()
    for _ in range(100):
        queue.add(1, (1, 2.0))
        queue.add(2, (2, 0.125))
    served = []
    for _ in range(51):
        owner, seconds = queue.take()
        queue.charge(owner, seconds)
        served.append(owner)
    assert (served.count(1), served.count(2)) == (3, 48)


@pytest.mark.parametrize("how", ["die", "freeze", "spin"])
async def test_a_lost_worker_is_replaced_and_the_job_done(worker, tmp_path, how):
    worker.patience = Patience(stalled_seconds=1, job_seconds=0.3)
    first = await submit(worker, os.getpid)
    assert await submit(worker, jobs.fail_once, tmp_path / "failed", how) == "done"
    assert not psutil.pid_exists(first)


async def test_a_job_that_kills_every_worker_fails_alone(worker):
    with pytest.raises(WorkerError, match="3 times"):
        await submit(worker, os._exit, 1)
    assert await submit(worker, abs, -1) == 1


async def test_closing_ends_the_process_and_fails_what_waits(worker, tmp_path):
    waiting = [submit(worker, jobs.wait_for, tmp_path / "go") for _ in range(2)]
    assert await until((tmp_path / "go.waiting").exists)
    pid = worker.pid
    await worker.close()
    errors = await asyncio.gather(*waiting, submit(worker, abs, 1), return_exceptions=True)
    assert [type(error) for error in errors] == [WorkerError] * 3
    assert not psutil.pid_exists(pid)


async def test_the_warm_up_gives_way_to_a_job_and_resumes(cold_worker, tmp_path, monkeypatch):
    monkeypatch.setattr(ai_worker, "QUIET_SECONDS", 0)
    (tmp_path / "korridor2.cached").touch()
    cold_worker.start_warm_up()
    assert await until((tmp_path / "wallgo2.compiling").exists)
    compiling = cold_worker.pid
    assert await submit(cold_worker, os.getpid, setup=KORRIDOR) != compiling
    (tmp_path / "wallgo2.finish").touch()
    assert await until((tmp_path / "wallgo3.compiling").exists)
    assert (tmp_path / "wallgo2.loaded").read_text() == str(cold_worker.pid)


async def test_compiling_is_not_hanging_and_its_memory_is_given_back(cold_worker, tmp_path):
    cold_worker.patience = Patience(job_seconds=0.05)
    job = submit(cold_worker, os.getpid)
    assert await until((tmp_path / "wallgo2.compiling").exists)
    compiling = psutil.Process(cold_worker.pid)
    used = compiling.cpu_times().user
    assert await until(lambda: compiling.cpu_times().user > used + 0.2)
    (tmp_path / "wallgo2.finish").touch()
    assert await job != compiling.pid


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it first finishes its job")
async def test_the_worker_dies_with_its_parent():
    parent = await asyncio.create_subprocess_exec(
        sys.executable, "-c", ORPHANED, stdout=asyncio.subprocess.PIPE
    )
    pid, heavy_imports = (await parent.stdout.readline()).split()
    child = psutil.Process(int(pid))
    parent.kill()
    await parent.wait()
    assert await until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert heavy_imports == b"set()"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the idle policy")
async def test_the_ai_takes_only_idle_time_while_the_bot_is_busy():
    busy = threading.Event()
    worker = AiWorker(load_kernels=jobs.load_nothing, bot_is_busy=busy.is_set)
    for change, policy in ((busy.set, os.SCHED_IDLE), (busy.clear, os.SCHED_OTHER)):
        change()
        assert (
            await worker.run(os.sched_getscheduler, 0, setup=WALLGO, owner=1, live=True) == policy
        )
    await worker.close()
