"""The shared wording, and what Discord adds to it: Markdown, emoji, timestamps and links."""

import re
from functools import lru_cache

from bot.accounts.names import isolated
from bot.boards.model import Board
from bot.chat.common.layout import Button
from bot.i18n import _, ngettext
from bot.matches.model import Match
from bot.matches.parts.seats import Player
from bot.refusals import Refused
from bot.wording import refusals
from bot.wording.words import LEVEL_NAMES as LEVEL_NAMES
from bot.wording.words import RULE_SET_NAMES as RULE_SET_NAMES
from bot.wording.words import ai_name as ai_name
from bot.wording.words import clock as clock
from bot.wording.words import colour as colour
from bot.wording.words import game_title as game_title
from bot.wording.words import level_name as level_name
from bot.wording.words import one_line as one_line
from bot.wording.words import plain_name as plain_name
from bot.wording.words import rating_change as rating_change
from bot.wording.words import setup_words as setup_words
from bot.wording.words import time_left as time_left
from bot.wording.words import title as title
from bot.wording.words import versus as versus
from engine.errors import RefusalError
from engine.game import Seat
from rendering.seats import SEAT_STYLES

_MARKUP = re.compile(r"([\\*_~`|\[\]<>:#/]|^[-+]|(?<=[0-9])\.(?= ))")


@lru_cache(4096)
def as_text(text: str) -> str:
    """Users' text, made safe to stand in Markdown: no formatting, links or mentions."""
    return isolated(_MARKUP.sub(r"\\\1", one_line(text)).replace("@", "@\u200b"))


def emoji(seat: Seat) -> str:
    return SEAT_STYLES[seat - 1].emoji


def name(player: Player) -> str:
    return f"**{as_text(plain_name(player))}**"


def seated_name(match: Match, seat: Seat) -> str:
    return f"{emoji(seat)} {name(match.player(seat))}"


def move_count(count: int) -> str:
    return ngettext("{count} move", "{count} moves", count).format(count=count)


def timestamp(moment: float, style: str = "R") -> str:
    """Discord shows this in each reader's own language and time zone."""
    return f"<t:{round(moment)}:{style}>"


def board_link(board: Board) -> str:
    link = f"https://discord.com/channels/{board.place.club_id or '@me'}/{board.place.id}"
    return f"{link}/{board.message_id}" if board.message_id else link


def linked_title(match: Match, board: Board | None) -> str:
    return f"[{title(match)}]({board_link(board)})" if board else title(match)


def way_to(board: Board | None) -> list[Button]:
    return [Button(_("Go to the board"), board_link(board))] if board else []


def refused(error: Refused) -> str:
    return refusals.refused(error, name, as_text)


def reason(error: RefusalError) -> str:
    return refusals.reason(error, as_text)


def refusal(error: RefusalError) -> str:
    return refusals.refusal(error, as_text)
