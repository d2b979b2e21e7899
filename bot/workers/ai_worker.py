"""Runs AI jobs in one child process, fairly, and replaces the process when it fails.

A plain thread supervises the child, so the event loop holds no idle task or timer for it.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bot.workers.fair_queue import FairQueue
from bot.workers.process import Child, ChildLostError, Patience, PreemptedError
from bot.workers.wire import Reply, encode
from engine.game import Setup
from engine.registry import all_setups
from engine.search.player import kernel_family, warm_up

log = logging.getLogger(__name__)

T = TypeVar("T")

TRIES = 3
QUIET_SECONDS = 30.0
"""The warm-up resumes this long after a job, or every move of a game would have to pre-empt it."""


class WorkerError(Exception):
    """The worker could not run the job."""


@dataclass(slots=True)
class _Job:
    call: bytes
    setup: Setup
    owner: int
    lane: "FairQueue[_Job]"
    answer: Future[Any] = field(default_factory=Future)

    def finish(self, kind: Reply, value: Any) -> None:
        with suppress(InvalidStateError):  # The caller was cancelled meanwhile.
            (self.answer.set_result if kind is Reply.RESULT else self.answer.set_exception)(value)


def family_setups() -> list[Setup]:
    """One set-up of each kernel family, the two-player games first."""
    first_of_family = {kernel_family(setup): setup for setup in reversed(all_setups())}
    return sorted(first_of_family.values(), key=lambda s: (s.players, all_setups().index(s)))


class AiWorker:
    def __init__(
        self,
        *,
        load_kernels: Callable[[Setup], None] = warm_up,
        patience: Patience | None = None,
        bot_is_busy: Callable[[], bool] = lambda: False,
    ) -> None:
        self._bot_is_busy = bot_is_busy
        self.patience = patience or Patience()
        self._load_kernels = load_kernels
        # Shared with the supervising thread, under `_changed`.
        self._changed = threading.Condition()
        self._live: FairQueue[_Job] = FairQueue()
        self._coach: FairQueue[_Job] = FairQueue()
        self._lanes = (self._live, self._coach)
        self._to_warm: list[Setup] = []
        self._closed = False
        self._thread: threading.Thread | None = None
        # The supervising thread's own.
        self._child: Child | None = None
        self._loaded: set[object] = set()
        self._recycled: set[object] = set()
        self._quiet_from = 0.0

    @property
    def pid(self) -> int | None:
        child = self._child
        return child.pid if child else None

    async def run(
        self, function: Callable[..., T], *args: object, setup: Setup, owner: int, live: bool
    ) -> T:
        """Call a module-level function in the worker, with the kernels of `setup` loaded."""
        job = _Job(encode((function, args)), setup, owner, self._live if live else self._coach)
        with self._changed:
            if self._closed:
                raise WorkerError("The AI worker is closed.")
            job.lane.add(owner, job)
            self._wake()
        result: T = await asyncio.wrap_future(job.answer)
        return result

    def start_warm_up(self) -> None:
        """Compile or load every game's kernels, whenever no job wants the worker."""
        with self._changed:
            self._to_warm = family_setups()
            self._wake()

    async def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread is not None:
            await asyncio.to_thread(self._thread.join)

    def _wake(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._supervise, name="ai-worker", daemon=True)
            self._thread.start()
        self._changed.notify()

    def _supervise(self) -> None:
        while (work := self._next_work()) is not None:
            if isinstance(work, _Job):
                self._serve(work)
                self._quiet_from = time.perf_counter() + QUIET_SECONDS
            else:
                self._warm(work)
        self._drop_child()
        for lane in self._lanes:
            while lane:
                lane.take().finish(Reply.ERROR, WorkerError("The AI worker is closed."))

    def _next_work(self) -> _Job | Setup | None:
        with self._changed:
            while not self._closed:
                if job := self._first_job(self._lanes):
                    return job.lane.take()
                cold = [each for each in self._to_warm if kernel_family(each) not in self._loaded]
                pause = self._quiet_from - time.perf_counter()
                if cold and pause <= 0:
                    return cold[0]
                self._changed.wait(pause if cold else None)
            return None

    def _first_job(self, lanes: Sequence[FairQueue[_Job]]) -> _Job | None:
        with self._changed:
            for lane in lanes:
                while lane:
                    if not lane.peek().answer.cancelled():
                        return lane.peek()
                    lane.take()
            return None

    def _serve(self, job: _Job) -> None:
        outranked_by = [] if job.lane is self._live else [self._live]
        for _ in range(TRIES):
            try:
                kind, value = self._load(job.setup, outranked_by)
                started = time.perf_counter()
                if kind is Reply.RESULT:
                    kind, value = self._call(job.call)
            except ChildLostError as loss:
                log.warning("The AI worker %s, and is replaced", loss)
                continue
            except PreemptedError:
                with self._changed:
                    job.lane.add(job.owner, job)
                return
            with self._changed:
                job.lane.charge(job.owner, time.perf_counter() - started)
            job.finish(kind, value)
            return
        job.finish(Reply.ERROR, WorkerError(f"The AI worker failed {TRIES} times on one job."))

    def _warm(self, setup: Setup) -> None:
        try:
            kind, problem = self._load(setup, self._lanes)
        except PreemptedError:
            return
        except ChildLostError as loss:
            kind, problem = Reply.ERROR, f"the worker {loss}"
        if kind is Reply.ERROR:
            log.warning("The AI for %s is left to load at its first move: %s", setup, problem)
            with self._changed:
                self._to_warm.remove(setup)

    def _load(self, setup: Setup, outranked_by: Sequence[FairQueue[_Job]]) -> tuple[Reply, Any]:
        family = kernel_family(setup)

        def give_way(compiling: bool) -> bool:
            # Reading the cache is over sooner than a new process would be ready.
            job = self._first_job(outranked_by) if compiling else None
            return job is not None and kernel_family(job.setup) != family

        while family not in self._loaded:
            started = time.perf_counter()
            kind, value = self._call(encode((self._load_kernels, (setup,))), give_way)
            if kind is Reply.ERROR:
                return kind, value
            if self._child and self._child.has_compiled and family not in self._recycled:
                # The compiler never hands its memory back; a new process reads the cache instead.
                log.info("Compiled the AI for %s in %.0f s", setup, time.perf_counter() - started)
                self._recycled.add(family)
                self._drop_child()
            else:
                self._loaded.add(family)
        return Reply.RESULT, None

    def _call(
        self, call: bytes, give_way: Callable[[bool], bool] | None = None
    ) -> tuple[Reply, Any]:
        """Only a call that loads kernels has `give_way`."""
        try:
            self._child = self._child or Child("ai", self.patience)
            return self._child.call(
                call,
                loads_kernels=give_way is not None,
                yielding=self._bot_is_busy(),
                give_up=lambda compiling: self._closed or bool(give_way and give_way(compiling)),
            )
        except OSError as error:
            raise ChildLostError(f"could not start ({error})") from error
        except (ChildLostError, PreemptedError):
            self._drop_child()
            raise

    def _drop_child(self) -> None:
        if self._child is not None:
            self._child.kill()
        self._child = None
        self._loaded.clear()
