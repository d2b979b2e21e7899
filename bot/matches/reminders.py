"""Who has to be told what: a turn, a last warning, an offer, its answer, and the end."""

from collections.abc import Iterator
from dataclasses import replace

from bot.matches import roll_call, timing
from bot.matches.model import Match, Status
from bot.matches.parts.news import News, NewsKind
from bot.matches.parts.offers import Offer, Verdict
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Chair
from bot.times import HOUR, MINUTE

AWAY_AFTER = 2 * MINUTE
BETWEEN_NOTICES = 15 * MINUTE
WARNING_BEFORE = 3 * HOUR
_SHORTEST_ABSENCE = 15


def is_slow(match: Match) -> bool:
    """Whether it gives hours or days for a move, so that nobody is expected to sit at the board."""
    return match.options.clock is not None and not match.options.clock.is_live


def notice_time(match: Match) -> float | None:
    """When someone next has to be told something, should nothing happen until then."""
    unheard = (offer.made_at + AWAY_AFTER for offer, _chair in _unheard(match))
    moments = (_turn_notice_time(match), _warning_time(match), *unheard)
    return min((moment for moment in moments if moment is not None), default=None)


def give_notice(match: Match, now: float) -> Match:
    for offer, chair in _unheard(match):
        if timing.has_passed(offer.made_at + AWAY_AFTER, now):
            match = _told_of(match, offer, chair)
    if timing.has_passed(_warning_time(match), now):
        warned = match.with_feed(warned_position=match.position, noticed_position=match.position)
        return warned.with_news(NewsKind.LAST_WARNING, match.chair_to_move or 1)
    return with_notice(match, now) if timing.has_passed(_turn_notice_time(match), now) else match


def with_notice(match: Match, now: float) -> Match:
    if match.crowd:  # Nobody pings a whole channel.
        return match
    chair = match.chair_to_move or 1
    match = match.with_member(chair, match.member(chair).with_side(noticed_at=now))
    return match.with_feed(noticed_position=match.position).with_news(NewsKind.YOUR_TURN, chair)


def tell_the_absent(before: Match, after: Match, now: float, user_id: int | None = None) -> Match:
    """Add news of a change, which that user made, for those who are not there to see it."""
    actor = None if user_id is None else after.chair_of(user_id)
    chairs = range(1, len(after.seats.members) + 1)
    away = [chair for chair in chairs if chair != actor and _is_away(after, chair, now)]
    for offer, chair in _unheard(after):
        if chair in away:
            after = _told_of(after, offer, chair)
    for answer in after.offers.answers:
        is_new = answer not in before.offers.answers and answer.verdict is not Verdict.WITHDRAWN
        if is_new and answer.asker in away:
            after = after.with_news(NewsKind.ANSWERED, answer.asker, answer)
    if _ends_unannounced(before, after):
        late = [news.seat for news in after.feed.news if news.kind is NewsKind.OUT_OF_TIME]
        told = [*late, *roll_call.asked(after)]
        for chair in away:
            member = after.member(chair)
            if member.user_id and member.is_person_playing and chair not in told:
                after = after.with_news(NewsKind.ENDED, chair)
    if actor is None or after.started_at is None:
        return after
    seen = after.feed.acted_at or (after.started_at,) * len(chairs)
    return after.with_feed(acted_at=(*seen[: actor - 1], now, *seen[actor:]))


def is_spent(news: News, position: int, match: Match) -> bool:
    """Whether news that was given in that position has nothing more to say."""
    if news.kind is NewsKind.OPPONENT_FOUND:
        return match.result is not None or not (match.seek and match.seek.confirm_by)
    if news.kind is NewsKind.LOBBY_READY:
        return match.status is not Status.LOBBY
    if news.kind is NewsKind.OFFERED and isinstance(news.about, Offer):
        waiting = {offer.serial: offer.waiting_for for offer in match.offers.open}
        return news.seat not in waiting.get(news.about.serial, ())
    if news.kind is NewsKind.ANSWERED:
        return news.about not in match.offers.answers
    if news.kind in (NewsKind.YOUR_TURN, NewsKind.LAST_WARNING):
        overtaken = news.kind is NewsKind.YOUR_TURN and match.feed.warned_position == position
        return overtaken or match.chair_to_move != news.seat or match.position != position
    if news.kind is NewsKind.MAY_CLAIM:
        return not (match.mover and match.clock.stop and match.clock.stop.is_overdue)
    if news.kind is NewsKind.ROLL_CALL:
        return news.seat not in roll_call.asked(match)
    if news.kind is NewsKind.MOVED_FOR:
        return match.turn is None or not match.player(match.seats.seat_at(news.seat)).late_turns
    if news.kind is NewsKind.LEFT_BEHIND:
        return match.turn is None or news.seat in match.seats.in_play
    return False


def _turn_notice_time(match: Match) -> float | None:
    """When the person to move seems to be away. Nobody is told twice about one turn."""
    mover = None if match.crowd else match.mover
    if mover is None or match.clock.stop or match.feed.noticed_position == match.position:
        return None
    if match.options.clock is None and len(match.seats.in_play) == 1:
        return None
    absence = max(_SHORTEST_ABSENCE, min(AWAY_AFTER, timing.allowed(match) / 2))
    away_at = match.clock.reaches(absence)
    noticed_at = mover.noticed_at
    return away_at if noticed_at is None else max(away_at, noticed_at + BETWEEN_NOTICES)


def _warning_time(match: Match) -> float | None:
    deadline = timing.deadline(match) if match.mover and not match.crowd else None
    has_days = is_slow(match) or (match.options.clock is None and len(match.seats.in_play) > 1)
    if deadline is None or not has_days or match.feed.warned_position == match.position:
        return None
    return deadline - min(WARNING_BEFORE, timing.allowed(match) / 4)


def _is_away(match: Match, chair: Chair, now: float) -> bool:
    acted_at = match.feed.acted_at
    seen = acted_at[chair - 1] if acted_at else match.started_at or match.origin.created_at
    has_company = len(match.seats.user_ids) + len(match.seats.crowds) > 1
    return has_company and (is_slow(match) or now - seen >= AWAY_AFTER)


def _ends_unannounced(before: Match, after: Match) -> bool:
    if before.result or after.result is None:
        return False
    if after.started_at is None:
        return after.result.ending is MatchEnding.DECLINED
    return True


def _unheard(match: Match) -> Iterator[tuple[Offer, Chair]]:
    for offer in match.offers.open:
        yield from ((offer, chair) for chair in offer.waiting_for if chair not in offer.told)


def _told_of(match: Match, offer: Offer, chair: Chair) -> Match:
    [current] = (other for other in match.offers.open if other.serial == offer.serial)
    offers = match.offers.with_offer(replace(current, told=(*current.told, chair)))
    return replace(match, offers=offers).with_news(NewsKind.OFFERED, chair, offer)
