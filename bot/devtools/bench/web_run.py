"""The touch board under load, in a real bot process against the loopback Discord."""

import asyncio
import gc
import itertools
import json
import re
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

import aiohttp
import psutil

from bot.clocks.controls import CLOCKS
from bot.devtools.bench.midgame import RECORDS_IN_STOCK, random_record
from bot.devtools.simulation import interactions, simulated_settings
from bot.devtools.simulation.host import Host, module_in, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.web_client import Socket, WebClient, http_session
from bot.i18n import ENGLISH, LANGUAGES
from bot.matches import lobby
from bot.matches.parts.options import Options
from bot.matches.parts.seats import Player
from bot.services import Services
from bot.web.server import allow_many_sockets
from engine.registry import GAMES, make_setup

FAST_MOVES_A_SECOND = 5
_CONNECTING_AT_ONCE = 50
_PINGS_A_MOVE = 0.2
_PATIENCE_SECONDS = 60

Table = list[Socket]
"""One for each seat."""


@dataclass(slots=True)
class Report:
    first_load_bytes: int = 0
    move_seconds: list[float] = field(default_factory=list)
    ping_seconds: list[float] = field(default_factory=list)
    """Round trips that do no work, in the same run: what the machine itself adds."""
    failed: int = 0
    cpu_seconds: float = 0
    memory_bytes: int = 0
    fast_moves: int = 0
    edited_at: list[float] = field(default_factory=list)
    log: list[str] = field(default_factory=list)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


async def run_web_load(
    url: str,
    checkout: Path | None,
    *,
    matches: int,
    rate: float,
    seconds: float,
    fast_seconds: float,
) -> Report:
    allow_many_sockets()
    report, address = Report(), f"http://127.0.0.1:{free_port()}"
    async with (
        LoopbackDiscord(pace=10) as discord,
        Host(discord, url, checkout, PUBLIC_URL=address, WARM_UP="false") as host,
        http_session() as http,
    ):
        seated = await (
            _store_by(checkout, url, matches) if checkout else _store_matches(url, matches)
        )
        bot = psutil.Process((await host.start()).process.pid)
        report.first_load_bytes = await first_load_bytes(http, address)
        await _play_fast(report, discord, http, address, fast_seconds)
        tables: list[Table] = []
        for first in range(0, matches, _CONNECTING_AT_ONCE):
            batch = seated[first : first + _CONNECTING_AT_ONCE]
            tables += await asyncio.gather(*(_sit_down(http, address, *each) for each in batch))
        # Or this process's own collections would count as the bot's slowness.
        gc.collect()
        gc.disable()
        try:
            before = sum(bot.cpu_times()[:2])
            await _play(report, tables, rate, seconds)
            report.cpu_seconds = sum(bot.cpu_times()[:2]) - before
        finally:
            gc.enable()
        report.memory_bytes, report.log = bot.memory_info().rss, host.log
    return report


async def first_load_bytes(http: aiohttp.ClientSession, address: str) -> int:
    """All that the home page fetches, as sent and with its headers, in the longest language."""

    async def fetch(path: str, method: str = "GET") -> int:
        headers = {"Origin": address, "Accept-Encoding": "gzip"}
        async with http.request(
            method, address + path, headers=headers, auto_decompress=False
        ) as response:
            response.raise_for_status()
            head = sum(len(name) + len(value) + 4 for name, value in response.raw_headers)
            return head + len(await response.read())

    async with http.get(address) as response:
        files = set(re.findall(r'"(/static/[^"]+)"', await response.text()))
    root = "/".join(min(files).split("/")[:3])
    texts = [await fetch(f"{root}/texts/{name}.json") for name in LANGUAGES if name != ENGLISH]
    sizes = [await fetch(path) for path in ("/", *files)]
    return sum(sizes) + max(texts) + await fetch("/api/hello", "POST")


async def _store_matches(url: str, count: int) -> list[tuple[int, list[str]]]:
    """Half of each game, well under way. Each comes with its players' cookies."""
    stock = [
        random_record(make_setup(game), Random(seed))
        for seed in range(min(RECORDS_IN_STOCK, count))
        for game in GAMES
    ]
    services, users, seated = await Services.open(simulated_settings(url)), itertools.count(1), []
    try:
        for record in itertools.islice(itertools.cycle(stock), count):
            players = [
                Player.person(user_id, f"Player {user_id}")
                for user_id in (next(users), next(users))
            ]
            opening = tuple(map(str, record.moves))
            options = Options(record.setup.game, 2, clock=CLOCKS["10+5"], opening=opening)
            draft = lobby.draft(None, options, players, services.now())
            # Its first moves have 90 seconds, which must not run out while the rest are stored.
            match = await services.store.create(lobby.start(draft, services.now() + 3600))
            secrets = []
            for player in match.players:
                account = await services.accounts.of_discord_user(player.user_id or 0, player.name)
                secrets.append(await services.sign_ins.sign_in(account.id))
            seated.append((match.id, secrets))
    finally:
        await services.close()
    return seated


async def _store_by(checkout: Path, url: str, count: int) -> list[tuple[int, list[str]]]:
    """The other commit's benchmark stores them, since only it knows its own tables."""
    script = (
        f"import asyncio, json, {module_in(checkout, 'web_run', 'web_load')} as bench\n"
        f"print(json.dumps(asyncio.run(bench._store_matches({url!r}, {count}))))"
    )
    printed = await asyncio.to_thread(
        subprocess.check_output, [sys.executable, "-c", script], cwd=checkout
    )
    return list(json.loads(printed))


async def _sit_down(
    http: aiohttp.ClientSession, address: str, match_id: int, secrets: list[str]
) -> Table:
    return [await WebClient(http, address, secret).watch(match_id) for secret in secrets]


async def _play(report: Report, tables: list[Table], rate: float, seconds: float) -> None:
    """Moves come at random moments, and do not wait for those before them."""
    random, idle, due = Random(1), list(tables), time.perf_counter()

    async def move(table: Table) -> None:
        try:
            report.move_seconds.append(await _move(table, random))
        except (TimeoutError, ConnectionError):
            report.failed += 1
        if table[0].view["status"] == "playing":
            idle.append(table)

    async def ping(page: Socket) -> None:
        sent = time.perf_counter()
        await page.ask("ping")
        report.ping_seconds.append(time.perf_counter() - sent)

    async with asyncio.TaskGroup() as tasks:
        for _move_number in range(round(rate * seconds)):
            due += random.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            if idle:
                tasks.create_task(move(idle.pop(0)))
            if random.random() < _PINGS_A_MOVE or not report.ping_seconds:
                await asyncio.sleep(random.random() / rate / 2)
                tasks.create_task(ping(random.choice(tables)[0]))


async def _move(table: Table, random: Random) -> float:
    """The time from the mover's sending until the opponent has read the new position."""
    mover, other = sorted(table, key=lambda page: not page.view["position"]["legal"])
    counter, move = mover.view["counter"], random.choice(mover.view["position"]["legal"])
    sent = time.perf_counter()
    if refusal := await mover.move(move):
        raise ConnectionError(refusal)
    await other.until(lambda: other.view["counter"] > counter)
    return other.seen_at - sent


async def _play_fast(
    report: Report,
    discord: LoopbackDiscord,
    http: aiohttp.ClientSession,
    address: str,
    seconds: float,
) -> None:
    """A match that began in a channel, with both of its players on the touch board."""
    env, guild = discord.env, discord.env.create_guild()
    channel = guild.create_text_channel("games")
    people = [guild.add_member(env.create_user(name)) for name in ("ann", "bob")]

    async def press(person: interactions.Actor, label: str) -> Any:
        def targets() -> list[str]:
            shown = interactions.buttons(env, channel.history()[0]) if channel.history() else []
            return [button["custom_id"] for button in shown if button["label"] == label]

        await until(targets)
        sent = interactions.tap(env, person, channel.history()[0], targets()[0])
        await discord.timing(sent, _PATIENCE_SECONDS)
        return sent

    discord.answer_seconds = _PATIENCE_SECONDS
    interactions.slash(env, people[0], channel, "korridor", opponent=people[1])
    await press(people[1], "Accept")
    table = []
    for person in people:
        [link] = interactions.links(env, (await press(person, "Touch board")).response)
        client = WebClient(http, address)
        match_id = (await client.post("link", secret=link.partition("=")[2]))["match"]
        table.append(await client.watch(match_id))

    def note_edit(event: str, _payload: Mapping[str, Any]) -> None:
        if event == "MESSAGE_UPDATE":
            report.edited_at.append(time.perf_counter())

    discord.watchers.append(note_edit)
    random, end = Random(1), time.perf_counter() + seconds
    while time.perf_counter() < end and table[0].view["status"] == "playing":
        await asyncio.sleep(max(0, 1 / FAST_MOVES_A_SECOND - await _move(table, random)))
        report.fast_moves += 1
    await until(lambda: len(report.edited_at) > 1)
    discord.watchers.remove(note_edit)
    for page in table:
        await page.raw.close()
