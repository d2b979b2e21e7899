"""How many crowds' games a channel can have. Each edits it, and each typed vote is tried in all."""

from sqlalchemy import func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.boards.tables import boards
from bot.crowds.reasons import CrowdReason
from bot.matches.model import Match
from bot.matches.parts.options import SideKind
from bot.matches.parts.origin import Source
from bot.matches.tables import OF_CROWDS, matches
from bot.refusals import Refused
from bot.storage import locks

GAMES_IN_A_CHANNEL = 5
"""Standing games come on top, so that members cannot crowd them out."""

_CHANNEL = func.coalesce(boards.c.parent_id, boards.c.place_id)
_IS_SHARED = boards.c.user_id.is_(None), boards.c.trouble.is_distinct_from("gone")
_RUNNING = select(matches.c.id).where(text(OF_CROWDS), matches.c.source == Source.CROWD)


async def check(conn: AsyncConnection, old: Match | None, new: Match) -> None:
    """A lobby is refused too, before anyone gathers in it, but takes no room until it starts."""
    if new.options.side is not SideKind.CROWD or not (match_id := _begun(old, new)):
        return
    own = select(_CHANNEL).where(boards.c.match_id == match_id, *_IS_SHARED)
    channels = set(await conn.scalars(own))
    await locks.hold(conn, channels)
    others = boards.c.match_id.in_(_RUNNING), boards.c.match_id != match_id
    count = select(func.count(boards.c.match_id.distinct())).where(*others, *_IS_SHARED)
    for channel in channels:
        if (await conn.scalar(count.where(channel == _CHANNEL)) or 0) >= GAMES_IN_A_CHANNEL:
            raise Refused(CrowdReason.CHANNEL_IS_FULL, limit=GAMES_IN_A_CHANNEL)


def _begun(old: Match | None, new: Match) -> int | None:
    """The match that this change opens or starts."""
    if old is None or (new.turn and not old.turn):
        return new.id
    return None if old.sequel_id else new.sequel_id
