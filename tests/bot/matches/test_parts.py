"""The small values of a match, and the document that they are stored in."""

import hashlib
import json
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import get_args, get_type_hints

import pytest

from bot.matches import codec, offers, turns
from bot.matches.model import Match
from bot.matches.parts.news import Feed, NewsKind
from bot.matches.parts.offers import Offer, OfferKind, Offers, Verdict
from bot.matches.parts.origin import Origin, Source
from bot.matches.parts.result import MatchEnding, Result
from bot.matches.parts.seats import Departure, Player, Seats
from engine.search.levels import Level
from tests.bot.matches.drafts import ANN, BOB, CAT, running

EASY = Player.ai(Level.EASY)


def test_seats_tell_people_from_the_ai():
    left, idle = replace(BOB, departure=Departure.RESIGNED), replace(CAT, handed_over=True)
    seats = Seats((ANN, left, idle, EASY))
    assert (seats.people, seats.departed, seats.user_ids) == ((1,), {2}, [1, 2, 3])
    assert (idle.level, idle.own_level, EASY.own_level) == (Level.NORMAL, None, Level.EASY)
    assert (seats.of(3), seats.of(9), seats.alone_against_ai) == (3, None, None)
    assert Seats((EASY, Player.person(None))).alone_against_ai == 2


def test_a_move_declines_what_waits_for_the_mover_and_ends_a_takeback():
    draw, takeback = Offer(OfferKind.DRAW, 1, 1, (2,), 0), Offer(OfferKind.TAKEBACK, 2, 2, (1,), 0)
    restart = Offer(OfferKind.RESTART, 2, 3, (1,), 0)
    after = Offers((draw, takeback, restart)).after_move_by(2)
    assert after.open == (restart,)
    assert [answer.verdict for answer in after.answers] == [Verdict.DECLINED, Verdict.LAPSED]
    assert [answer.asker for answer in after.after_move_by(2).answers] == [1]


def test_news_keeps_counting_when_the_oldest_is_dropped():
    feed = Feed()
    for _ in range(20):
        feed = feed.with_news(NewsKind.YOUR_TURN, 1)
    assert [news.serial for news in feed.news] == list(range(12, 20))


def test_the_origin_decides_what_is_allowed():
    table, seek = Origin(Source.TOURNAMENT, 7, 0, ""), Origin(Source.SEEK, None, 0, "")
    assert [kind for kind in OfferKind if table.allows(kind)] == [OfferKind.DRAW]
    assert seek.among_strangers and seek.allows_abort and not seek.allows(OfferKind.HAND_OVER)
    assert not (table.allows_abort or replace(seek, club_id=7).among_strangers)


def test_a_shared_first_place_is_a_draw_unless_only_ais_share_it():
    assert Result(MatchEnding.DRAW_AGREED, 0, (1, 1, 3)).is_draw
    assert not Result(MatchEnding.ONLY_AI_LEFT, 0, (3, 1, 1)).is_draw


@pytest.mark.parametrize("ahead", [0, 3600])
def test_a_match_survives_storing(ahead):
    match = running(ANN, EASY, BOB, Player.person(None), game="wallgo", moves="a1 b2 c3 d4")
    match = offers.propose(match, BOB.user_id, OfferKind.DRAW, 5)
    match = replace(match, clock=match.clock.stopped(1, 2, is_lost=True).claimable_by((3,)))
    for each in (match, turns.resign(running(moves="e2 e8"), ANN.user_id, 9)):
        read = codec.read_match(codec.match_values(each, ahead) | {"id": 0, "seen_position": 0})
        assert replace(read, clock=read.clock.shifted(-ahead)) == each


def shape(kind, within=()):
    if kind is Player and kind in within:
        return "a partner"
    if is_dataclass(kind):
        hints = get_type_hints(kind)
        return {field.name: shape(hints[field.name], (*within, kind)) for field in fields(kind)}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [str(member.value) for member in kind]
    return [shape(each, (*within, kind)) for each in get_args(kind)] or getattr(
        kind, "__name__", ""
    )


def test_what_is_stored_changes_only_with_its_version():
    """If this fails, add an upgrade to `codec.FORMAT`, and then put the new figures here."""
    digest = hashlib.sha256(json.dumps(shape(Match)).encode()).hexdigest()[:12]
    assert (codec.FORMAT.version, digest) == (5, "5672af2f23dd")
