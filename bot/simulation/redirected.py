"""`wallgo`, with Discord's addresses turned to a port on loopback and the simulation's clock."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot import cli
from bot.app import WallGoBot
from bot.simulation.shared_clock import SharedClock
from bot.tools import run


def main(port: str, clock_file: str, *arguments: str) -> int:
    clock = SharedClock(Path(clock_file))
    Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    discord.utils.utcnow = lambda: datetime.fromtimestamp(clock.host_time(), UTC)
    idle = WallGoBot.idle
    WallGoBot.idle = lambda self, seconds: idle(self, seconds / clock.speed)  # type: ignore[method-assign]
    run.FIRST_PAUSE_SECONDS /= clock.speed
    return cli.main(list(arguments))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
