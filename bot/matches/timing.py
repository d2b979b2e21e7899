"""What a match's time control allows the person to move, and what their move costs."""

from bot.clocks.scopes import TOUCH_BOARD
from bot.matches.model import Match, Status
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Phase
from bot.times import DAY, HOUR, MINUTE

ABANDONED_AFTER = 72 * HOUR
IDLE_AFTER = 10 * MINUTE
FIRST_MOVE_SECONDS = 90
"""Until everyone has moved, a whole-game clock does not run and a move has this long."""
ON_ITS_WAY_SECONDS = 2
"""A loss on time waits this long for a move that was made in time."""


def is_live(match: Match) -> bool:
    return match.options.clock is not None and match.options.clock.is_live


def is_ticking(match: Match) -> bool:
    """Whether a second counts just now, so that an outage has to be noticed within one."""
    clock = match.clock
    is_stopped = any(stop.span.until > max(clock.as_of, clock.began_at) for stop in clock.stops)
    return is_live(match) and match.turn is not None and not (is_stopped or awaits_a_vote(match))


def awaits_a_vote(match: Match) -> bool:
    crowd = match.crowd
    return crowd is not None and crowd.phase is Phase.TIME_UP


def invitation_lifetime(match: Match) -> int:
    """Short with a live clock, or a late Accept would start it on someone who has gone."""
    clock = match.options.clock
    if match.seek:
        return 10 * MINUTE if clock is None or clock.is_live else 7 * DAY
    if clock is None:
        return HOUR
    return 10 * MINUTE if clock.is_live else DAY


def allowed(match: Match) -> float:
    """The seconds that the seat to move had when its turn began, or that a lobby stays open."""
    control = match.options.clock
    if match.status is Status.LOBBY:
        return invitation_lifetime(match)
    if match.clock.inherited is not None:
        return match.clock.inherited
    if control is None or awaits_a_vote(match):
        return ABANDONED_AFTER
    if not control.is_whole_game:
        # A tournament's round starts by itself, so its players need time to come.
        is_called = match.origin.source is Source.TOURNAMENT and not match.first_round_is_over
        return max(control.seconds, FIRST_MOVE_SECONDS * is_called)
    banks = match.clock.banks
    return banks[(match.turn or 1) - 1] if banks else FIRST_MOVE_SECONDS


def has_first_move_time(match: Match) -> bool:
    """Whether the turn has `FIRST_MOVE_SECONDS` in place of what the clock's name promises."""
    control = match.options.clock
    if control is None or match.turn is None or match.crowd:
        return False
    return not match.clock.banks if control.is_whole_game else allowed(match) > control.seconds


def left(match: Match, now: float) -> float:
    return max(0.0, allowed(match) - match.clock.used(now))


def deadline(match: Match, extra: float = 0) -> float | None:
    """When the lobby expires, or the person to move is out of time. None for a stopped clock."""
    if match.clock.stop or not (match.mover or match.status is Status.LOBBY):
        return None
    return match.clock.reaches(allowed(match) + extra)


def shown_deadline(match: Match) -> float | None:
    return deadline(match) if match.options.clock or match.status is Status.LOBBY else None


def lag_allowance(match: Match) -> float:
    """The most that the person to move could be forgiven."""
    is_on_a_page = match.mover is not None and match.mover.way == TOUCH_BOARD
    return match.clock.seats[(match.turn or 1) - 1].lag if is_on_a_page else 0


def is_late(match: Match, at: float, thought: float) -> bool:
    """For what the person to move did at that time, after thinking that long by their own watch."""
    return match.clock.used(at) - match.clock.forgiven(match.turn or 1, at, thought) > allowed(
        match
    )


def has_passed(moment: float | None, now: float) -> bool:
    return moment is not None and moment <= now


def is_idle(match: Match, now: float) -> bool:
    """Whether the others may hand the seat to move to the AI."""
    untimed_group = match.options.clock is None and len(match.players) > 2
    return untimed_group and not match.ai_to_move and match.clock.used(now) >= IDLE_AFTER


def restart(match: Match, now: float) -> Match:
    """A turn begins. The touch board shows it at once. Elsewhere the clock waits for a board."""
    control, clock, mover = match.options.clock, match.clock, match.mover
    if control and control.is_whole_game and not clock.banks and match.everyone_has_moved:
        clock = clock.with_banks(control.seconds)
    is_seen = mover is None or mover.way == TOUCH_BOARD
    return match.with_clock(clock.next_turn(now, is_seen=is_seen))


def charge(match: Match, at: float, forgiven: float = 0, *, moved: bool) -> Match:
    """End a person's turn. On a whole-game clock, only a move earns the increment."""
    control, seat = match.options.clock, match.turn
    if not (seat and match.mover):
        return match
    increment = (control.increment or 0 if control else 0) if moved else None
    return match.with_clock(match.clock.charged(seat, at, forgiven, increment))
