"""How much time the person to move has, and the stopping and starting of their clock."""

from dataclasses import replace

from bot.matches.model import Match, Origin, Status
from bot.times import DAY, HOUR, MINUTE

ABANDONED_AFTER = 72 * HOUR
IDLE_AFTER = 10 * MINUTE
FIRST_MOVE_SECONDS = 90
"""Until everyone has moved, a whole-game clock does not run and a move has this long."""
LONG_PAUSE = 5 * MINUTE
TO_COME_BACK = DAY


def invitation_lifetime(match: Match) -> int:
    """Short with a live clock, or a late Accept would start it on someone who has gone."""
    clock = match.options.clock
    if match.seek:
        return 10 * MINUTE if clock is None or clock.is_live else 7 * DAY
    if clock is None:
        return HOUR
    return 10 * MINUTE if clock.is_live else DAY


def allowed(match: Match) -> float:
    """The seconds that the seat to move had when its turn began."""
    return _by_the_clock(match) + TO_COME_BACK * match.adjourned


def can_adjourn(match: Match) -> bool:
    """Or a player could stop their own clock, return at night, and win on time."""
    clock = match.options.clock
    return match.origin is Origin.SEEK and clock is not None and clock.is_live


def _by_the_clock(match: Match) -> float:
    clock = match.options.clock
    if clock is None:
        return ABANDONED_AFTER
    if not clock.is_whole_game:
        # A tournament's round starts by itself, so its players need time to come.
        is_called = match.origin is Origin.TOURNAMENT and not match.first_round_is_over
        return max(clock.seconds, FIRST_MOVE_SECONDS * is_called)
    return match.banks[(match.turn or 1) - 1] if match.banks else FIRST_MOVE_SECONDS


def used(match: Match, now: float) -> float:
    until = now if match.stopped_at is None else match.stopped_at
    return max(0.0, until - match.turn_started_at)


def left(match: Match, now: float) -> float:
    return max(0.0, allowed(match) - used(match, now))


def deadline(match: Match) -> float | None:
    """When the lobby expires, or the person to move is out of time. None for a stopped clock."""
    if match.status is Status.LOBBY:
        return match.turn_started_at + invitation_lifetime(match)
    if match.mover is None or match.stopped_at is not None:
        return None
    return match.turn_started_at + allowed(match)


def has_passed(moment: float | None, now: float) -> bool:
    return moment is not None and moment <= now


def is_idle(match: Match, now: float) -> bool:
    """Whether the others may hand the seat to move to the AI."""
    untimed_group = match.options.clock is None and len(match.players) > 2
    return untimed_group and not match.ai_to_move and used(match, now) >= IDLE_AFTER


def restart(match: Match, now: float) -> Match:
    return replace(match, turn_started_at=now, stopped_at=None)


def give_back(match: Match, since: float, now: float) -> Match:
    """Do not count the time from `since` until now."""
    if match.stopped_at is not None:
        return match
    return replace(match, turn_started_at=now - used(match, since))


def stop(match: Match, since: float, now: float) -> Match:
    """The person to move has had no way to move since then."""
    if match.mover is None or match.stopped_at is not None:
        return match
    return replace(give_back(match, since, now), stopped_at=now)


def resume(match: Match, now: float) -> Match:
    return match if match.stopped_at is None else restart(match, now - used(match, now))


def charge(match: Match, now: float, *, moved: bool) -> Match:
    """End a person's turn. On a whole-game clock, only a move earns the increment."""
    clock, seat, banks = match.options.clock, match.turn, match.banks
    if not (clock and seat and match.mover):
        return match
    if banks:
        bank = min(left(match, now), banks[seat - 1]) + moved * (clock.increment or 0)
        banks = (*banks[: seat - 1], round(bank, 3), *banks[seat:])
    lasted = now - (match.waiting_since or now)
    adjourned = can_adjourn(match) and lasted >= _by_the_clock(match) + LONG_PAUSE
    return replace(match, banks=banks, adjourned=adjourned)


def with_banks(match: Match) -> Match:
    """Start a whole-game clock, once everyone has moved."""
    clock = match.options.clock
    if clock and clock.is_whole_game and not match.banks and match.everyone_has_moved:
        return replace(match, banks=(float(clock.seconds),) * len(match.players))
    return match
