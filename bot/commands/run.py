"""`wallgo run`: the bot, connected to Discord."""

import argparse
import asyncio
import logging
import os
import random
import time

import discord

from bot.app import create_bot, invite_url, user_install_url
from bot.chat.command_tree import allows_user_installs
from bot.commands import web
from bot.commands.lifetime import quick_loop, run_to_end, settle_memory, until_stopped
from bot.logs import configure_logging
from bot.settings import (
    WHERE_FROM,
    Settings,
    SettingsError,
    check_disk_is_kept,
    load_settings,
    misnamed_settings,
    token_missing,
)
from bot.storage.database import Database
from bot.version import VERSION

log = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 5.0
LONGEST_PAUSE_SECONDS = 900.0
"""Discord resets the token of a bot that logs in more than 1,000 times a day."""

TOKEN_REJECTED = f"Discord rejected DISCORD_TOKEN: get a new one from {WHERE_FROM}."
SHARDS_REJECTED = "Discord rejected the shard settings: raise SHARD_COUNT, or leave it unset."
WORKERS_GET_NO_HTTP = (
    "PUBLIC_URL is set, but nobody can reach a worker dyno: "
    "deploy again, then run heroku ps:scale web=1 worker=0"
)
USER_INSTALLS_ARE_OFF = " (once User Install is on in the portal, under Installation)"
FATAL_CLOSE_CODES = {4004: TOKEN_REJECTED, 4010: SHARDS_REJECTED, 4011: SHARDS_REJECTED}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--or-demo",
        action="store_true",
        help="without DISCORD_TOKEN, serve the touch board and demo",
    )


def run(args: argparse.Namespace) -> int:
    return run_to_end(until_stopped(_main(or_demo=args.or_demo)), quick_loop)


async def _main(*, or_demo: bool) -> int:
    settings = load_settings()
    if settings.discord_token is None:
        if not or_demo:
            raise SettingsError(token_missing())
        print(token_missing(), "Until then, this is the touch board alone.")
        return await web.serve(with_demo=True)
    check_disk_is_kept(settings)
    configure_logging(settings)
    for sentence in misnamed_settings(settings):
        log.warning("%s", sentence)
    if settings.public_url and os.environ.get("DYNO", "").startswith("worker"):
        log.warning("%s", WORKERS_GET_NO_HTTP)
    # Before the login, so that a wrong address costs none.
    database = await Database.open(settings.database_url)
    await database.close()
    await _stay_connected(settings, settings.discord_token.get_secret_value())
    return 0


async def _stay_connected(settings: Settings, token: str) -> None:
    """discord.py mends a dropped connection itself. This outlasts whatever it gives up on."""
    pause = FIRST_PAUSE_SECONDS
    while True:
        started = time.monotonic()
        try:
            return await _connect(settings, token)
        except SettingsError:
            raise
        except discord.LoginFailure:
            raise SettingsError(TOKEN_REJECTED) from None
        except Exception as error:
            if isinstance(error, discord.ConnectionClosed) and error.code in FATAL_CLOSE_CODES:
                raise SettingsError(FATAL_CLOSE_CODES[error.code]) from None
            if time.monotonic() - started > LONGEST_PAUSE_SECONDS:
                pause = FIRST_PAUSE_SECONDS
            log.exception("The bot is not connected, and tries again in about %.0f s", pause)
        await asyncio.sleep(pause * random.uniform(1, 1.25))
        pause = min(pause * 2, LONGEST_PAUSE_SECONDS)


async def _connect(settings: Settings, token: str) -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with create_bot(settings, auto_shard=True) as bot:
        await bot.login(token)
        log.info("wallgo %s logged in as %s", VERSION, bot.user)
        if bot.application_id is not None:
            print(f"Invite the bot to a server: {invite_url(bot.application_id)}")
            first = "" if allows_user_installs(bot) else USER_INSTALLS_ARE_OFF
            link = user_install_url(bot.application_id)
            print(f"Add its commands to your own account{first}: {link}", flush=True)
        if bot.web:
            log.info("the touch board is at %s, on port %d", bot.web.address, bot.web.port)
        settle_memory()
        await bot.connect()
