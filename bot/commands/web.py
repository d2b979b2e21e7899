"""`wallgo web`: the touch board, with no Discord at all."""

import argparse
import asyncio
import re
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from bot.commands.lifetime import (
    check_port,
    offer_in_browser,
    quick_loop,
    run_to_end,
    settle_memory,
    until_stopped,
)
from bot.logs import configure_logging
from bot.refusals import Refused
from bot.services import Services
from bot.settings import check_disk_is_kept, load_settings
from bot.web.common.refusals import WebRefusal
from bot.web.common.site import Site
from bot.web.server import WebServer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="0 for any free one (default: PORT, or 8000)")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: argparse.Namespace) -> int:
    return run_to_end(until_stopped(serve(args.port, open_browser=not args.no_browser)), quick_loop)


async def serve(
    port: int | None = None, *, open_browser: bool = True, with_demo: bool = False
) -> int:
    settings = load_settings()
    check_port(port)
    check_disk_is_kept(settings)
    configure_logging(settings)
    async with AsyncExitStack() as stack:
        services, site = await Services.open(settings), Site.of(settings)
        stack.push_async_callback(services.close)
        if with_demo and not site.is_public:
            demo = _Demo()
            stack.push_async_callback(demo.stop)
            site = replace(site, open_demo=demo.address)
        server = WebServer(services, site)
        stack.push_async_callback(server.close)
        is_free_to_choose = port is None and not (settings.port or settings.public_url)
        await server.start(settings.web_port if port is None else port, or_any=is_free_to_choose)
        await services.start()
        stack.push_async_callback(services.stop_clocks)
        settle_memory()
        print(f"Play at {server.address}\nCtrl-C stops it. Its games are kept.", flush=True)
        if not site.guests:
            print("Guests cannot play here unless you set WEB_GUESTS=true.", flush=True)
        if open_browser:
            offer_in_browser(server.address)
        await asyncio.Event().wait()
    return 0


class _Demo:
    """`wallgo demo`, once it is asked for. The simulator needs a process and a clock to itself."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._address: str | None = None
        self._starting = asyncio.Lock()

    async def address(self) -> str:
        async with self._starting:
            if not (self._address and self._process and self._process.returncode is None):
                command = sys.executable, "-m", "bot.cli", "demo", "--no-browser"
                self._process = await asyncio.create_subprocess_exec(
                    *command, stdout=asyncio.subprocess.PIPE
                )
                assert self._process.stdout
                found = re.search(r"http://\S+", (await self._process.stdout.readline()).decode())
                self._address = found[0] if found else None
            if self._address is None:
                raise Refused(WebRefusal.NO_DEMO)
            return self._address

    async def stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.terminate()
            await self._process.wait()
