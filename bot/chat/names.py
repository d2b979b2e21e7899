"""The names that players choose, and the names of servers."""

import re
import unicodedata
from dataclasses import replace

from bot.chat import wording
from bot.chat.context import Context
from bot.chat.errors import Denied
from bot.i18n import _
from bot.matches.model import Player

LONGEST_NAME = 32
"""As for a nickname in Discord."""

_JOINERS = "\u200c\u200d"
"""Invisible, but emoji and some scripts need them."""
_BLANK_LETTERS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")
_MOST_STACKED_MARKS = 3


def clean_name(text: str) -> str | None:
    """One line without invisible characters or towers of accents. None if that leaves nothing."""
    kept, stacked = [], 0
    for char in _BLANK_LETTERS.sub(" ", wording.one_line(unicodedata.normalize("NFC", text))):
        category = unicodedata.category(char)
        if category in ("Cf", "Cs") and char not in _JOINERS:
            continue
        stacked = stacked + 1 if category.startswith("M") or char in _JOINERS else 0
        if stacked <= _MOST_STACKED_MARKS:
            kept.append(char)
    name = " ".join("".join(kept).split())
    if len(name) > LONGEST_NAME:
        raise Denied(_("A name can have at most {limit} characters.").format(limit=LONGEST_NAME))
    visible = (unicodedata.category(char)[0] not in "MZ" and char not in _JOINERS for char in name)
    return name if any(visible) else None


async def shown_name(ctx: Context, player: Player) -> str:
    """In Markdown: the display name if the player chose one."""
    chosen = (await ctx.services.preferences.of_player(player.user_id)).display_name
    return wording.name(replace(player, name=chosen or player.name))


def server_name(ctx: Context, guild_id: int) -> str:
    """In Markdown. Another process may hold the server, or the bot may have left it."""
    guild = ctx.interaction.client.get_guild(guild_id)
    return wording.as_text(guild.name) if guild and guild.name else _("Another server")
