"""Runs the tour against a bot that prints its stalls, and names the requests that caused them."""

import argparse
import time
from bisect import bisect
from collections import defaultdict

import psutil

from bot.chat.command_tree import all_commands
from bot.devtools.bench.stalls import club, probe, tour
from bot.devtools.bench.stalls.probe import COLLECTION, LOCK, LOOP, Stall
from bot.devtools.bench.stalls.visit import PATIENCE_SECONDS, Missed, Visit
from bot.devtools.simulation.host import BotProcess, Host, free_port
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.scratch import scratch_database
from bot.devtools.simulation.web_client import http_session
from bot.web.server import all_handlers, allow_many_sockets

AIM_SECONDS = 0.05
PACE = 100
"""Quick enough that requests which are sent together also arrive together."""
_TITLES = {LOOP: "the event loop", LOCK: "the write lock"}


class _ProbedHost(Host):
    async def launch(self, *flags: str, command: str = "run", **settings: str) -> BotProcess:
        way = str(self.discord.port), str(self.discord.clock.file)
        return await self.run_python("-m", probe.__name__, *way, command, *flags, settings=settings)


async def measure(args: argparse.Namespace) -> int:
    allow_many_sockets()
    address, problems = f"http://127.0.0.1:{free_port()}", []
    with scratch_database() as (url, _server):
        async with (
            LoopbackDiscord(pace=PACE) as discord,
            _ProbedHost(discord, url, PUBLIC_URL=address, WEB_GUESTS="true") as host,
            http_session() as http,
        ):
            discord.answer_seconds, began = PATIENCE_SECONDS, time.monotonic()
            built = await club.build(discord, url, args.season, args.field, args.moves)
            print(
                f"A season of {args.season} matches, a round robin of {args.field} and records of "
                f"{len(built.record.moves)} moves, built in {time.monotonic() - began:.0f} s",
                flush=True,
            )
            visit = Visit(discord, http, address, built, args.burst)
            visit.bot = psutil.Process((await host.start()).process.pid)
            try:
                await tour.make(visit, args.onlookers)
            except Missed as missed:
                problems.append(str(missed))
    print(f"{len(visit.steps)} kinds of request, in bursts of up to {args.burst}")
    stalls = list(filter(None, map(Stall.read, host.log)))
    for of in _TITLES:
        _print_worst([it for it in stalls if it.of == of], of, visit.steps, args.show)
    if collections := [it.seconds for it in stalls if it.of == COLLECTION]:
        print(f"\nAmong them, the longest garbage collection: {1000 * max(collections):.0f} ms")
    problems += [line for line in host.log if " ERROR " in line]
    problems += [f"not covered: {name}" for name in left_out(visit.commands, visit.calls)]
    print(*(f"FAILED: {problem}" for problem in problems), sep="\n")
    return int(bool(problems))


def left_out(commands: set[str], calls: set[str]) -> list[str]:
    missing = [f"/{each.name}" for each in all_commands() if each.name not in commands]
    return missing + [f"POST {path}" for path in all_handlers() if path not in calls]


def _print_worst(stalls: list[Stall], of: str, steps: list[tuple[float, str]], show: int) -> None:
    by_step, starts = defaultdict[str, list[Stall]](list), [at for at, _name in steps]
    for stall in stalls:
        if index := bisect(starts, stall.at):
            by_step[steps[index - 1][1]].append(stall)
    rows = [
        (max(it.seconds for it in own), max(it.processor for it in own), name)
        for name, own in by_step.items()
    ]
    wall, processor = (max((row[column] for row in rows), default=0) for column in (0, 1))
    print(
        f"\nThe longest stall of {_TITLES[of]}: {1000 * float(wall):.0f} ms, and the most "
        f"processor time in one: {1000 * float(processor):.0f} ms. "
        f"The aim is {1000 * AIM_SECONDS:.0f} ms."
    )
    print(f"{'wall':>8} {'processor':>10}")
    worst = {*sorted(rows)[-show:], *sorted(rows, key=lambda row: row[1])[-show:]}
    for wall, processor, name in sorted(worst, reverse=True):
        print(f"{1000 * wall:5.0f} ms {1000 * processor:7.0f} ms  {name}")
