"""Offers, what they cost, and what became of them."""

from bot.i18n import N_, _
from bot.matches import offers
from bot.matches.model import Match
from bot.matches.parts.offers import Answer, Offer, OfferKind, Verdict
from bot.wording.handicaps import rematch_terms
from bot.wording.words import Naming, plain_name

OFFER_LABELS = {
    OfferKind.TAKEBACK: N_("Take back"),
    OfferKind.DRAW: N_("Offer draw"),
    OfferKind.RESTART: N_("Restart"),
    OfferKind.HAND_OVER: N_("Hand idle seat to AI"),
}
_SUBJECTS = {
    OfferKind.TAKEBACK: N_("Takeback"),
    OfferKind.DRAW: N_("Draw"),
    OfferKind.RESTART: N_("Restart"),
    OfferKind.HAND_OVER: N_("Hand idle seat to AI"),
    OfferKind.REMATCH: N_("Play again"),
    OfferKind.RESIGN: N_("Resign"),
}
_OFFERS = {
    OfferKind.TAKEBACK: N_("{player} asks to take back their last move."),
    OfferKind.DRAW: N_("{player} offers a draw."),
    OfferKind.RESTART: N_("{player} asks to restart the match."),
    OfferKind.HAND_OVER: N_("{player} asks to hand the idle seat to the AI."),
    OfferKind.REMATCH: N_("{player} wants to play again."),
    OfferKind.RESIGN: N_("{player} asks their partner to resign."),
}
_VERDICTS = {
    Verdict.ACCEPTED: N_("{subject}: {player} accepted."),
    Verdict.DECLINED: N_("{subject}: {player} declined."),
    Verdict.WITHDRAWN: N_("{subject}: {player} withdrew the offer."),
    Verdict.LAPSED: N_("{subject}: the offer lapsed, as the game has moved on."),
}


def subject(kind: OfferKind) -> str:
    return _(_SUBJECTS[kind])


def cost(match: Match, kind: OfferKind) -> str:
    """Empty for an offer that costs nothing."""
    if kind is OfferKind.RESTART and match.can_cost_practice:
        return _("It counts as a loss for the practice rating.")
    return _("That makes the match unrated.") if offers.unrates(match, kind) else ""


def offer_text(match: Match, offer: Offer, name: Naming = plain_name) -> str:
    asking = _(_OFFERS[offer.kind]).format(player=name(match.member(offer.by)))
    if offer.kind is OfferKind.REMATCH:
        return f"{asking} {rematch_terms(match, name)}".rstrip()
    return f"{asking} {cost(match, offer.kind)}".rstrip()


def answer_text(match: Match, answer: Answer, name: Naming = plain_name) -> str:
    player = name(match.member(answer.by or answer.asker))
    return _(_VERDICTS[answer.verdict]).format(subject=subject(answer.kind), player=player)
