"""`wallgo run`, with Discord's addresses turned to a port on loopback and a clock that may race."""

import sys
import time
from datetime import UTC, datetime

import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot import cli
from bot.tools import run


def main(port: str, origin: str, speed: str, *flags: str) -> int:
    def utcnow() -> datetime:
        return datetime.fromtimestamp(
            float(origin) + (time.time() - float(origin)) * float(speed), UTC
        )

    Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    discord.utils.utcnow = utcnow
    run.FIRST_PAUSE_SECONDS /= float(speed)
    return cli.main(["run", *flags])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
