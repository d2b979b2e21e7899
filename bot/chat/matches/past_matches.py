"""Choosing a match that has ended, and who may look at it."""

import re
import unicodedata
from contextlib import suppress
from typing import Any

import discord

from bot.boards.model import Board, Reach
from bot.chat.boards.members import find_channel
from bot.chat.common import wording
from bot.chat.common.context import Context, Denied, NothingYet
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.common.layout import MOST_CHOICES
from bot.i18n import _
from bot.matches.model import Match

# A bare number, or the `#12` in a suggestion or a caption that was pasted whole.
_NUMBER = re.compile(r"(?:\A\s*(?=[0-9]+\s*\Z)|#\s*)([0-9]{1,15})(?![0-9])")
_RECENT = 100


async def chosen_match(ctx: Context, text: str | None) -> Match:
    """The ended match that `text` names, or else the caller's latest. Raises Denied."""
    if text is None or not text.strip():
        if recent := await _recently_played(ctx):
            return await ctx.services.store.load(recent[0].id)
        raise NothingYet(_("You have not finished a match yet."))
    if (number := match_number(text)) is not None:
        return await visible_match(ctx, number)
    raise Denied(_("Give the number of a match, such as `12`. `/history` lists yours."))


def match_number(text: str) -> int | None:
    number = _NUMBER.search(unicodedata.normalize("NFKC", text))
    return int(number[1]) if number else None


async def visible_match(ctx: Context, match_id: int) -> Match:
    """An ended match that the caller played, or could have watched in this server."""
    match = await ctx.services.store.load(match_id)
    if not (match.seat_of(ctx.user_id) or await can_watch(ctx, match)):
        # The same words as for an unused number, so that nothing is learnt about the match.
        raise Denied(_("There is no such match."))
    if match.ended_at is None:
        raise Denied(_("That match is not over yet."))
    if not match.moves:
        raise Denied(_("No move was played in that match."))
    return match


async def suggest_matches(ctx: Context, typed: str) -> dict[str, str]:
    """The caller's latest matches whose number, game or players hold every word typed."""
    words, found = unicodedata.normalize("NFKC", typed).casefold().split(), {}
    for match in await _recently_played(ctx):
        label = wording.versus(await ctx.named(match))
        if all(word in label.casefold() for word in words):
            found[str(match.id)] = label
        if len(found) == MOST_CHOICES:
            break
    return found


async def _recently_played(ctx: Context) -> list[Match]:
    recent = await ctx.services.history.past_matches(ctx.user_id, _RECENT)
    return [match for match in recent if len(match.moves) > len(match.options.opening)]


async def can_watch(ctx: Context, match: Match) -> bool:
    for board in await ctx.services.boards.of_match(match.id):
        if await can_see(ctx.interaction, board):
            return True
    return False


async def can_see(interaction: discord.Interaction[Any], board: Board) -> bool:
    guild, member = interaction.guild, interaction.user
    if board.place.id == interaction.channel_id:
        return board.is_seen_by(member.id)
    if guild is None or guild.id != board.place.club_id or not isinstance(member, discord.Member):
        return False
    if board.reach is not Reach.FULL:
        return False
    with suppress(*DISCORD_FAILURES, discord.ClientException):
        channel = await find_channel(guild, board.place.id)
        allowed = channel.permissions_for(member)
        is_private = isinstance(channel, discord.Thread) and channel.is_private()
        return allowed.view_channel and (allowed.manage_threads or not is_private)
    return False
