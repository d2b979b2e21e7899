"""The set phrases that players can send. Each reader gets them in their own language."""

from dataclasses import replace

from bot.i18n import N_
from bot.matches.model import Match
from bot.matches.parts.news import Said
from bot.matches.reasons import Reason
from bot.refusals import Refused

PHRASES = {
    "hello": N_("Hello!"),
    "luck": N_("Good luck!"),
    "nice": N_("Nice move!"),
    "oops": N_("Oops!"),
    "moment": N_("One moment, please."),
    "thanks": N_("Thank you!"),
    "good-game": N_("Good game!"),
    "bye": N_("I have to go. Bye!"),
}
"""By the name that is stored, and that buttons carry."""

PHRASES_A_TURN = 2


def say(match: Match, user_id: int, phrase: str) -> Match:
    chair = match.chair_of(user_id)
    if chair is None:
        raise Refused(Reason.ONLY_WATCHING)
    if match.started_at is None:
        raise Refused(Reason.NOT_STARTED)
    if phrase not in PHRASES:
        raise Refused(Reason.NO_SUCH_PHRASE)
    now = Said(chair, phrase, match.position, match.ended_at is not None)
    if sum(replace(said, phrase=phrase) == now for said in match.feed.said) >= PHRASES_A_TURN:
        raise Refused(Reason.SAID_ENOUGH)
    return replace(match, feed=match.feed.with_said(now))


def fresh(match: Match) -> list[Said]:
    """Each player's latest phrase, until everyone has had a turn to read it."""
    round_ = len(match.seats.members)
    recent = (said for said in match.feed.said if match.position - said.position < round_)
    return list({said.seat: said for said in recent}.values())
