"""The offers of a match: those that wait for an answer, and what became of the last ones."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from bot.matches.parts.seats import Chair

_ANSWERS_KEPT = 3


class OfferKind(StrEnum):
    TAKEBACK = "takeback"
    DRAW = "draw"
    RESTART = "restart"
    HAND_OVER = "hand_over"
    REMATCH = "rematch"
    RESIGN = "resign"
    """It is put only to a partner."""


class Verdict(StrEnum):
    """What became of an offer."""

    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    """The position or the players changed, so that it no longer meant the same."""


@dataclass(frozen=True, slots=True)
class Offer:
    kind: OfferKind
    by: Chair
    serial: int
    """Carried by its buttons, so that a late Accept cannot agree to a newer offer."""
    waiting_for: tuple[Chair, ...]
    made_at: float
    told: tuple[Chair, ...] = ()
    """Who has had news of it."""


@dataclass(frozen=True, slots=True)
class Answer:
    kind: OfferKind
    asker: Chair
    verdict: Verdict
    by: Chair | None = None


@dataclass(frozen=True, slots=True)
class Offers:
    open: tuple[Offer, ...] = ()
    """Oldest first."""
    answers: tuple[Answer, ...] = ()
    """They stay until the asker has moved again."""
    made: tuple[tuple[Chair, OfferKind], ...] = ()
    """In this position. Each redraws the board, so none may be repeated."""

    def with_offer(self, offer: Offer) -> Self:
        """It takes the place of the one with its serial, if there is one."""
        return replace(self, open=tuple({o.serial: o for o in (*self.open, offer)}.values()))

    def answered(self, offer: Offer, verdict: Verdict, by: Chair | None = None) -> Self:
        """An offer leaves only this way while the match goes on, so none vanishes unanswered."""
        answers = (*self.answers, Answer(offer.kind, offer.by, verdict, by))[-_ANSWERS_KEPT:]
        others = tuple(other for other in self.open if other.serial != offer.serial)
        return replace(self, open=others, answers=answers)

    def lapsed(self, *kinds: OfferKind) -> Self:
        for offer in self.open:
            if offer.kind in kinds:
                self = self.answered(offer, Verdict.LAPSED)
        return self

    def after_move_by(self, seat: Chair) -> Self:
        """Moving on declines an offer, and a takeback must not reach past a newer move."""
        if not (self.open or self.answers):
            return self
        offers = replace(self, answers=tuple(a for a in self.answers if a.asker != seat))
        for offer in self.open:
            if seat in offer.waiting_for:
                offers = offers.answered(offer, Verdict.DECLINED, seat)
        return offers.lapsed(OfferKind.TAKEBACK, OfferKind.HAND_OVER)
