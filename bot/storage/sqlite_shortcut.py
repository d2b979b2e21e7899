"""A tap's statements on SQLite, run on the event loop itself.

Each takes less time than a trip to a thread would. Only a commit, which waits for the disk, goes to
one, and all the changes that came in meanwhile share the next.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.storage.hot_statement import Query, Row

Results = list[Sequence[Row]]


@dataclass(frozen=True, slots=True)
class _Job:
    queries: Sequence[Query]
    durable: bool
    done: "asyncio.Future[Results | None]"


class SqliteShortcut:
    """It never waits for another process. It gives None, and the caller takes the usual way."""

    def __init__(
        self,
        file: Path,
        configure: Callable[[sqlite3.Connection], None],
        turn: Callable[[], AbstractAsyncContextManager[None]],
    ) -> None:
        """`turn` is the queue of this process's writers."""
        self._file, self._configure, self._turn = file, configure, turn
        self._connections: list[sqlite3.Connection] = []
        self._thread = ThreadPoolExecutor(1, "commits")
        self._waiting: list[_Job] = []
        self._writing: asyncio.Task[None] | None = None

    def fetch(self, query: Query) -> Sequence[Row] | None:
        try:
            return _run(self._reader, query)
        except sqlite3.OperationalError as error:
            if not is_locked(error):
                raise
            return None

    async def commit(self, queries: Sequence[Query], durable: bool) -> Results | None:
        job = _Job(queries, durable, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        return await job.done

    async def close(self) -> None:
        if self._writing:
            await asyncio.wait([self._writing])
        self._thread.shutdown()
        while self._connections:
            self._connections.pop().close()

    @cached_property
    def _reader(self) -> sqlite3.Connection:
        return self._connect()

    @cached_property
    def _writer(self) -> sqlite3.Connection:
        return self._connect()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._file, timeout=0, isolation_level=None, check_same_thread=False
        )
        self._connections.append(connection)
        self._configure(connection)
        return connection

    async def _write_all(self) -> None:
        while self._waiting:
            jobs: list[_Job] = []
            try:
                async with self._turn():
                    jobs = self._take_waiting()
                    outcomes = await self._write(jobs)
            except Exception as error:
                jobs = jobs or self._take_waiting()
                outcomes = [error] * len(jobs)
            for job, outcome in zip(jobs, outcomes, strict=True):
                with suppress(asyncio.InvalidStateError):  # Its author was cancelled.
                    if isinstance(outcome, Exception):
                        job.done.set_exception(outcome)
                    else:
                        job.done.set_result(outcome)

    def _take_waiting(self) -> list[_Job]:
        jobs, self._waiting = self._waiting, []
        return [job for job in jobs if not job.done.cancelled()]

    async def _write(self, jobs: list[_Job]) -> Sequence[Results | Exception | None]:
        level = "FULL" if any(job.durable for job in jobs) else "NORMAL"
        try:
            writer = self._writer
            writer.execute(f"PRAGMA synchronous={level}")
            writer.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not is_locked(error):
                raise
            return [None] * len(jobs)
        try:
            outcomes = [_attempt(writer, job.queries) for job in jobs]
            await asyncio.get_running_loop().run_in_executor(self._thread, writer.commit)
        except Exception:
            writer.rollback()
            raise
        return outcomes


def is_locked(error: Exception) -> bool:
    """The low byte is the kind of error, and the rest its detail."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY


def _attempt(writer: sqlite3.Connection, queries: Sequence[Query]) -> Results | Exception:
    """One job's fault fails no other, unless it makes SQLite give up the whole transaction."""
    writer.execute("SAVEPOINT job")
    try:
        results: Results = [_run(writer, queries[0])]
        if results[0]:
            results += [_run(writer, query) for query in queries[1:]]
    except Exception as error:
        if not writer.in_transaction:
            raise
        writer.execute("ROLLBACK TO job")
        return error
    return results


def _run(connection: sqlite3.Connection, query: Query) -> list[Row]:
    compiled = query.hot.compiled(query.values)
    if query.each:
        connection.executemany(compiled.text, map(compiled.parameters, query.each))
        return []
    found = connection.execute(compiled.text, compiled.parameters(query.values))
    return compiled.rows(found.fetchall())
