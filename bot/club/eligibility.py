"""Which matches are rated, and how often a player may call one off."""

from collections.abc import Collection

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import aliases
from bot.accounts.id_ranges import is_guest
from bot.club import eligibility_rows, standing_rows
from bot.club.refusals import ClubRefusal
from bot.matches import codec, lobby
from bot.matches.limits import RATED_A_DAY
from bot.matches.model import Match, Status
from bot.matches.parts.origin import Source
from bot.matches.parts.result import MatchEnding, Unrated
from bot.matches.store import readable
from bot.refusals import Refused
from bot.times import DAY, MINUTE

CALL_OFFS_A_DAY = 3
NO_SHOW_SECONDS = 2 * MINUTE
"""To abort after waiting this long for someone else's move is not held against a player."""


async def settle(conn: AsyncConnection, match: Match) -> Match:
    """Note why a lobby would not be rated, or why a match that starts is not."""
    if match.ended_at is not None or not lobby.can_be_rated(match):
        return match.with_stakes(unrated=None)
    # A round of a tournament would take many such locks, in an order that could deadlock.
    if match.status is Status.PLAYING and match.origin.source is not Source.TOURNAMENT:
        await eligibility_rows.take_turn(conn, min(match.seats.user_ids, default=0))
    why = await _objection(conn, match, match.clock.began_at)
    return match.with_stakes(unrated=why, rated=match.rated and why is None)


async def sequel_is_unrated(conn: AsyncConnection, match: Match, now: float) -> Unrated | None:
    """Asked as the match ends, while its rows still say that it is running."""
    return await _objection(conn, match, now) if lobby.can_be_rated(match) else None


async def objection_to(
    conn: AsyncConnection, user_ids: Collection[int], club_id: int | None, now: float
) -> Unrated | None:
    """Why a match with any of these people would not be rated, whoever else plays."""
    if any(map(is_guest, user_ids)):
        return Unrated.GUEST
    if await is_barred(conn, user_ids, club_id):
        return Unrated.BARRED
    if await eligibility_rows.most_call_offs(conn, user_ids, now - DAY) > CALL_OFFS_A_DAY:
        return Unrated.CALLS_OFF
    return None


async def is_barred(conn: AsyncConnection, user_ids: Collection[int], club_id: int | None) -> bool:
    if not club_id:
        return False
    known_as = await aliases.and_ids(conn, user_ids)
    return bool(await standing_rows.left_out(conn, club_id, standing_rows.BARRED, known_as))


async def note_call_off(conn: AsyncConnection, match: Match, now: float) -> None:
    """Past the limit an abort is refused. Nobody can be kept from resigning, so that is counted."""
    seat = match.result and match.result.called_off_by
    user_id = match.player(seat).user_id if seat else None
    if user_id is None or match.stakes.unrated or not lobby.can_be_rated(match):
        return
    if match.state.turn != seat and now - match.clock.began_at >= NO_SHOW_SECONDS:
        return
    aborted = match.result and match.result.ending is MatchEnding.ABORTED
    if (
        aborted
        and await eligibility_rows.most_call_offs(conn, [user_id], now - DAY) >= CALL_OFFS_A_DAY
    ):
        raise Refused(ClubRefusal.TOO_MANY_ABORTS, limit=CALL_OFFS_A_DAY)
    await eligibility_rows.add_call_off(conn, user_id, match.id, now, now - DAY)


async def _objection(conn: AsyncConnection, match: Match, now: float) -> Unrated | None:
    people = match.seats.user_ids
    if why := await objection_to(conn, people, match.club_id, now):
        return why
    if len(people) < len(match.players) or len(people) < (match.options.players or 2):
        return None
    running = (Status.PLAYING, codec.LEFT)
    rows = await eligibility_rows.among(conn, people, match.setup.game, running, now - DAY)
    forgotten = await eligibility_rows.among_former(conn, people, match.setup.game)
    theirs = readable([*rows, *forgotten], replay=False)
    today = {m.id for m in theirs if m.rated and (m.started_at or 0) > now - DAY}
    return Unrated.PLAYED_ENOUGH if len(today) >= RATED_A_DAY else None
