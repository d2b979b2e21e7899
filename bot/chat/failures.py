"""The ways in which a request to Discord fails."""

import aiohttp
import discord

DISCORD_FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
TOO_MANY_OLD_EDITS = 30046
ALREADY_ANSWERED = 40060
MISSING_ACCESS = 50001
THREAD_ARCHIVED = 50083
THREAD_EXISTS = 160004


def code_of(error: Exception) -> int | None:
    return error.code if isinstance(error, discord.HTTPException) else None
