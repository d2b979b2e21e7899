"""Which seeks suit each other, and the steps from waiting to playing. All of it is pure."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from bot.matches import lobby, reminders, results
from bot.matches.model import Match
from bot.matches.parts.news import NewsKind
from bot.matches.parts.origin import Seek, Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from bot.times import MINUTE

FIRST_REACH = 200
REACH_PER_SECOND = 10
"""How far apart two ratings may be, at first and for each second that either has waited."""
CONFIRM_AFTER = MINUTE
SECONDS_TO_CONFIRM = 45

Blocked = Collection[frozenset[int]]
"""Pairs of people of whom one has blocked the other."""


def seek_of(seek: Match) -> Seek:
    assert seek.seek
    return seek.seek


def seeker(seek: Match) -> int:
    return seek.players[0].user_id or 0


def is_live(seek: Match) -> bool:
    return seek.options.clock is None or seek.options.clock.is_live


def competes(seek: Match, other: Match) -> bool:
    """A person has one live seek at a time, and one slow seek for each game and clock."""
    alike = (is_live(seek) and is_live(other)) or _wish(seek) == _wish(other)
    return seek.id != other.id and seeker(seek) == seeker(other) and alike


def keeps_busy(match: Match) -> bool:
    """Whether its start ends its players' live seeks. They may wait at an untimed AI game."""
    clock = match.options.clock
    return clock.is_live if clock else len(match.seats.in_play) > 1


def may_meet(seek: Match, other: Match, blocked: Blocked) -> bool:
    people = frozenset({seeker(seek), seeker(other)})
    free = seek_of(seek).partner_id is None and seek_of(other).partner_id is None
    in_reach = not set(_queues(seek)).isdisjoint(_queues(other))
    return free and in_reach and len(people) == 2 and people not in blocked


def nearest(seek: Match, others: Iterable[Match], blocked: Blocked, now: float) -> Match | None:
    def gap(other: Match) -> int:
        return abs(seek_of(seek).rating - seek_of(other).rating)

    def reach(other: Match) -> float:
        waited = now - min(seek.origin.created_at, other.origin.created_at)
        return FIRST_REACH + REACH_PER_SECOND * max(0, waited)

    suited = (o for o in others if may_meet(seek, o, blocked) and gap(o) <= reach(o))
    return min(suited, key=lambda other: (gap(other), other.id), default=None)


def pairs(seeks: Collection[Match], blocked: Blocked, now: float) -> list[tuple[Match, Match]]:
    """Whoever has waited longest chooses first."""
    queues: defaultdict[object, list[Match]] = defaultdict(list)
    for seek in seeks:
        for queue in _queues(seek):
            queues[queue].append(seek)
    found, taken = [], set[int]()
    for seek in sorted(seeks, key=lambda seek: seek.id):
        others = (o for queue in _queues(seek) for o in queues[queue] if o.id not in taken)
        if seek.id not in taken and (other := nearest(seek, others, blocked, now)):
            found.append((seek, other))
            taken |= {seek.id, other.id}
    return found


def is_ready(seek: Match, now: float) -> bool:
    if seek_of(seek).partner_id is not None:
        return seek_of(seek).confirm_by is None
    return not is_live(seek) or now - seek_of(seek).present_at <= CONFIRM_AFTER


def hold(seek: Match, partner: Match, now: float) -> Match:
    """Keep the two for each other, and call whoever may have looked away."""
    if is_ready(seek, now):
        return _with(seek, partner_id=partner.id)
    called = _with(seek, partner_id=partner.id, confirm_by=now + SECONDS_TO_CONFIRM)
    return called.with_news(NewsKind.OPPONENT_FOUND, 1)


def confirm(seek: Match, now: float) -> Match:
    return _with(seek, present_at=now, confirm_by=None)


def release(seek: Match, partner: Match | None, now: float) -> Match:
    """Close a seek that was not confirmed in time, and free one whose partner has gone."""
    held = seek_of(seek)
    if held.confirm_by is not None and held.confirm_by <= now:
        return results.close(seek, MatchEnding.EXPIRED, now)
    if held.partner_id is None or (partner and seek_of(partner).partner_id == seek.id):
        return seek
    return _with(seek, partner_id=None, confirm_by=None)


def match_of(seek: Match, other: Match, now: float) -> Match:
    """Two who both look anywhere play in the pool of everyone, even from the same server."""
    across = seek_of(seek).anywhere and seek_of(other).anywhere
    players = [_seated(each, across) for each in (seek, other)]
    draft = lobby.draft(None if across else seek.club_id, seek.options, players, now, Source.SEEK)
    match = lobby.start(draft, now)
    away = [
        seeker(each) for each in (seek, other) if now - seek_of(each).present_at > CONFIRM_AFTER
    ]
    first_is_away = not is_live(seek) and any(map(match.is_turn_of, away))
    return reminders.with_notice(match, now) if first_is_away else match


def spend(seek: Match, match: Match, now: float) -> Match:
    return results.close(seek, MatchEnding.PAIRED, now).with_result(sequel_id=match.id)


def _seated(seek: Match, among_strangers: bool) -> Player:
    """A nickname would tell a stranger about the server that it is from."""
    player = seek.players[0]
    return player.named(seek_of(seek).public_name) if among_strangers else player


def _wish(seek: Match) -> object:
    return seek.options.game, seek.options.clock


def _queues(seek: Match) -> list[object]:
    places = ["anywhere"] * seek_of(seek).anywhere + [str(seek.club_id)] * bool(seek.club_id)
    return [(_wish(seek), place) for place in places]


def _with(seek: Match, **changes: float | None) -> Match:
    return seek.with_seek(replace(seek_of(seek), **changes))  # type: ignore[arg-type]
