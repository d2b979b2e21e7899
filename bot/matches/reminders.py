"""When to tell the person to move that it is their turn."""

from dataclasses import replace

from bot.matches import clocks
from bot.matches.model import Match, NewsKind
from bot.matches.time_controls import MINUTE

AWAY_AFTER = 2 * MINUTE
BETWEEN_NOTICES = 15 * MINUTE
_SHORTEST_ABSENCE = 15


def notice_time(match: Match) -> float | None:
    """When the person to move seems to be away. Nobody is told twice about one turn."""
    mover = match.mover
    if mover is None or match.stopped_at is not None or match.noticed_position == match.position:
        return None
    if match.options.clock is None and len(match.people) == 1:
        return None
    absence = max(_SHORTEST_ABSENCE, min(AWAY_AFTER, clocks.allowed(match) / 2))
    away_at = match.turn_started_at + absence
    return away_at if mover.noticed_at is None else max(away_at, mover.noticed_at + BETWEEN_NOTICES)


def give_notice(match: Match, now: float) -> Match:
    return with_notice(match, now) if clocks.has_passed(notice_time(match), now) else match


def with_notice(match: Match, now: float) -> Match:
    seat = match.turn or 1
    match = match.with_player(seat, replace(match.player(seat), noticed_at=now))
    return replace(match, noticed_position=match.position).with_news(NewsKind.YOUR_TURN, seat)
