"""Everything that happens because time has passed: deadlines, expiry and turn notices."""

from dataclasses import replace

from bot.matches import results, turns
from bot.matches.model import Departure, Match, MatchEnding, News, NewsKind, Status

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

CLOCKS = {"off": None, "30s": 30, "90s": 90, "5m": 5 * MINUTE, "1d": DAY, "2d": 2 * DAY}
"""The clocks on offer, by the name that commands and buttons use, in seconds for each move."""

ABANDONED_AFTER = 72 * HOUR
IDLE_AFTER = 10 * MINUTE
AWAY_AFTER = 2 * MINUTE
BETWEEN_NOTICES = 15 * MINUTE


def invitation_lifetime(match: Match) -> int:
    """Short with a live clock, or a late Accept would start it on someone who has gone."""
    clock = match.options.clock
    if clock is None:
        return HOUR
    return DAY if clock >= DAY else 10 * MINUTE


def deadline(match: Match) -> float | None:
    """When the lobby expires, or the person to move is out of time."""
    if match.status is Status.LOBBY:
        return match.turn_started_at + invitation_lifetime(match)
    if match.turn is None or match.ai_to_move:
        return None
    return match.turn_started_at + (match.options.clock or ABANDONED_AFTER)


def is_idle(match: Match, now: float) -> bool:
    """Whether the others may hand the seat to move to the AI."""
    untimed_group = match.options.clock is None and len(match.players) > 2
    return untimed_group and not match.ai_to_move and now >= match.turn_started_at + IDLE_AFTER


def notice_time(match: Match) -> float | None:
    """When the person to move seems to be away. Nobody is told twice about one turn."""
    if match.turn is None or match.ai_to_move or match.noticed_position == match.position:
        return None
    clock = match.options.clock
    if clock is None and len(match.people) == 1:
        return None
    away_at = match.turn_started_at + min(AWAY_AFTER, (clock or ABANDONED_AFTER) / 2)
    noticed_at = match.player(match.turn).noticed_at
    return away_at if noticed_at is None else max(away_at, noticed_at + BETWEEN_NOTICES)


def next_alarm(match: Match) -> float | None:
    return min((at for at in (deadline(match), notice_time(match)) if at is not None), default=None)


def has_passed(moment: float | None, now: float) -> bool:
    return moment is not None and moment <= now


def enforce_deadline(match: Match, now: float) -> Match:
    if not has_passed(deadline(match), now):
        return match
    seat = match.turn
    if seat is None:
        return results.close(match, MatchEnding.EXPIRED, now)
    match = replace(match, news=(*match.news, News(NewsKind.OUT_OF_TIME, seat)))
    return turns.depart(match, seat, Departure.OUT_OF_TIME, now)


def give_notice(match: Match, now: float) -> Match:
    return with_notice(match, now) if has_passed(notice_time(match), now) else match


def with_notice(match: Match, now: float) -> Match:
    seat = match.turn or 1
    return replace(
        match.with_player(seat, replace(match.player(seat), noticed_at=now)),
        noticed_position=match.position,
        news=(*match.news, News(NewsKind.YOUR_TURN, seat)),
    )
