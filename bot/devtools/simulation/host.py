"""Starts and stops real bot processes against the loopback Discord."""

import asyncio
import os
import socket
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.settings import Settings

TOKEN = "not.a.token"
START_SECONDS = 120
POLL_SECONDS = 0.02


async def until(condition: Callable[[], object], seconds: float = 60) -> bool:
    """Wait for what another process or thread brings about. False if it does not come in time."""
    deadline = time.perf_counter() + seconds
    while not (met := bool(condition())) and time.perf_counter() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(POLL_SECONDS)
    return met


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def module_in(checkout: Path, *names: str) -> str:
    """The module that has one of these names, wherever that commit keeps it."""
    [file] = (file for name in names for file in checkout.glob(f"bot/**/{name}.py"))
    return ".".join(file.relative_to(checkout).with_suffix("").parts)


class BotProcess:
    def __init__(self, process: asyncio.subprocess.Process, log: list[str]) -> None:
        self.process = process
        self._reading = asyncio.create_task(self._read(log))

    @property
    def worker(self) -> psutil.Process | None:
        for child in psutil.Process(self.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                # A checkout that also draws in a child names each child's role.
                if child.cmdline()[-1:] in (["bot.workers.child"], ["ai"]):
                    return child
        return None

    async def stop(self, *, kill: bool = False) -> int:
        with suppress(ProcessLookupError):
            (self.process.kill if kill else self.process.terminate)()
        return await self.wait()

    async def wait(self) -> int:
        await self._reading
        return await self.process.wait()

    async def _read(self, log: list[str]) -> None:
        while self.process.stdout and (line := await self.process.stdout.readline()):
            log.append(line.decode(errors="replace").rstrip())


class Host:
    """Its bots see the settings given here, and none of the real host's.

    With a `checkout`, they run on the source that it holds.
    """

    def __init__(
        self,
        discord: LoopbackDiscord,
        database_url: str,
        checkout: Path | None = None,
        /,
        *,
        speed: float = 1,
        **settings: str,
    ) -> None:
        self._checkout = checkout
        self.discord = discord
        self.database_url = database_url
        self.log: list[str] = []
        self._bots: list[BotProcess] = []
        discord.clock.speed = speed
        self._arguments = [str(discord.port), str(discord.clock.file)]
        ours = {*Settings.model_fields, "dyno"}
        self._environment = {
            **{name: value for name, value in os.environ.items() if name.lower() not in ours},
            "PYTHON_DOTENV_DISABLED": "1",
            "PYTHONUNBUFFERED": "1",
            "DISCORD_TOKEN": TOKEN,
            "DATABASE_URL": database_url,
            **settings,
        }

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_error: object) -> None:
        for bot in self._bots:
            await bot.stop(kill=True)

    async def launch(self, *flags: str, command: str = "run", **settings: str) -> BotProcess:
        module = "bot.devtools.simulation.redirected"
        if self._checkout:
            module = module_in(self._checkout, "redirected")
        arguments = ("-m", module, *self._arguments, command, *flags)
        return await self.run_python(*arguments, folder=self._checkout, settings=settings)

    async def run_python(
        self, *arguments: str, folder: Path | None = None, settings: Mapping[str, str] | None = None
    ) -> BotProcess:
        """With a `folder`, on the source that it holds, such as an earlier release's."""
        source = {"PYTHONPATH": str(folder)} if folder else {}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, *arguments),
            cwd=folder,
            env={**self._environment, **source, **(settings or {})},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._bots.append(BotProcess(process, self.log))
        return self._bots[-1]

    async def start(self, **settings: str) -> BotProcess:
        """Launch a bot, and wait until it is connected."""
        logins = self.discord.gateway.logins
        bot = await self.launch(command="run", **settings)
        await until(
            lambda: self.discord.gateway.logins > logins or bot.process.returncode is not None,
            START_SECONDS,
        )
        if self.discord.gateway.logins == logins:
            raise RuntimeError(f"The bot did not start: {self.log[-1:]}")
        return bot
