"""`wallgo bench restart`: what players with short clocks have left after an hour's downtime."""

import argparse
import re
import time
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

from discord import MessageFlags
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards import board_rows
from bot.boards.model import Board
from bot.chat.boards.connection import shard_scope
from bot.clocks.controls import TimeControl
from bot.devtools.simulation import simulated_settings
from bot.devtools.simulation.host import Host, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import read_board
from bot.devtools.simulation.scratch import scratch_database
from bot.matches import lobby
from bot.matches.model import Match
from bot.matches.parts.options import Options
from bot.matches.parts.seats import Player
from bot.places import Place
from bot.services import Services
from bot.times import HOUR
from engine.registry import GAMES

CLOCK = TimeControl(300)
SECONDS_LEFT = 280
"""More than the run takes, so that every edit in it is a redraw and none a time-out."""
MATCHES_IN_A_SERVER = 10
PATIENCE_SECONDS = 240
_DEADLINE = re.compile(r"<t:(\d+):R>")


async def measure(args: argparse.Namespace) -> int:
    edits: list[int] = []
    left: dict[int, float] = {}  # By match: what its board showed as its first redraw arrived.

    def watch(event: str, payload: Mapping[str, Any]) -> None:
        board = read_board(payload) if event == "MESSAGE_UPDATE" else None
        if board and (found := _DEADLINE.search(str(payload["components"]))):
            edits.append(board.match_id)
            left.setdefault(board.match_id, int(found[1]) - discord.clock.now())

    with scratch_database(postgres=args.postgres) as (url, _server):
        async with LoopbackDiscord(pace=1) as discord, Host(discord, url) as host:
            await _leave_matches(discord, url, args.matches)
            discord.clock.skip(HOUR)
            discord.watchers.append(watch)
            await host.start(WARM_UP="false")
            logged_in = time.perf_counter()
            await until(lambda: len(left) == args.matches, PATIENCE_SECONDS)
            seconds, shown = time.perf_counter() - logged_in, list(left.values()) or [0]
    print(
        f"{len(left)} of {args.matches} boards redrawn in {seconds:.1f} s, with {len(edits)} "
        f"edits; {discord.rate_limits.refused.total()} requests refused by a rate limit",
        f"of the {SECONDS_LEFT} s that each player had left, their board showed at its arrival: "
        f"median {median(shown):.1f} s, least {min(shown):.1f} s, most {max(shown):.1f} s",
        sep="\n",
    )
    return 0 if len(left) == args.matches else 1


async def _leave_matches(discord: LoopbackDiscord, database_url: str, matches: int) -> None:
    """As a bot would have, had it stopped now: each on show in a channel of its own."""
    backend, now, games = discord.env.backend, discord.clock.now(), list(GAMES)
    services = await Services.open(simulated_settings(database_url), lambda: now)
    services.heartbeat.probes.serve(shard_scope(0, 1))
    store, boards = services.store, services.boards

    async def add_board(board: Board, conn: AsyncConnection, match: Match) -> None:
        added = await boards.add(conn, match, board)
        await board_rows.save(conn, added.id, shown=1, settled=1, position=match.position)

    try:
        # The very first heartbeat ends a pause, which must be over before these turns begin.
        now -= CLOCK.seconds
        await services.heartbeat.beat()
        for _beat in range(CLOCK.seconds):
            now += 1
            await services.heartbeat.beat()
        for number in range(matches):
            if number % MATCHES_IN_A_SERVER == 0:
                guild = discord.env.create_guild()
            channel = guild.create_text_channel(f"table{number}")
            message = backend.create_message(
                channel.id,
                backend.bot_user.id,
                None,
                components=[{"type": 10, "content": "The board before the downtime"}],
                flags=MessageFlags.components_v2.flag,
            )
            players = [
                Player.person(2 * number + seat, f"player{seat}", guild.id) for seat in (1, 2)
            ]
            options = Options(games[number % len(games)], players=2, clock=CLOCK)
            match = lobby.start(lobby.draft(guild.id, options, players, now), now)
            began = now + SECONDS_LEFT - CLOCK.seconds
            match = replace(match, clock=match.clock.next_turn(began, is_seen=True))
            board = Board(place=Place(guild.id, channel.id), message_id=message.id)
            await store.create(match, None, partial(add_board, board))
    finally:
        await services.close()
