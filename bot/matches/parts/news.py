"""What the players of a match are told, and what they say to each other."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from bot.matches.parts.offers import Answer, Offer
from bot.matches.parts.seats import Chair

_KEPT = 8


class NewsKind(StrEnum):
    YOUR_TURN = "your_turn"
    OUT_OF_TIME = "out_of_time"
    MOVED_FOR = "moved_for"
    OPPONENT_FOUND = "opponent_found"
    LAST_WARNING = "last_warning"
    OFFERED = "offered"
    ANSWERED = "answered"
    ENDED = "ended"
    LOBBY_READY = "lobby_ready"
    MAY_CLAIM = "may_claim"
    ROLL_CALL = "roll_call"
    LEFT_BEHIND = "left_behind"


@dataclass(frozen=True, slots=True)
class News:
    """Something to announce in a message of its own. Each board notes how far it has got."""

    kind: NewsKind
    seat: Chair
    """Whom it is for."""
    serial: int = 0
    about: Offer | Answer | None = None


@dataclass(frozen=True, slots=True)
class Said:
    """A set phrase, and when it was sent."""

    seat: Chair
    phrase: str
    position: int
    after_the_end: bool = False


@dataclass(frozen=True, slots=True)
class Feed:
    news: tuple[News, ...] = ()
    """The latest, oldest first."""
    said: tuple[Said, ...] = ()
    noticed_position: int | None = None
    warned_position: int | None = None
    reposted_position: int | None = None
    """Where someone other than the mover last brought the board down."""
    acted_at: tuple[float, ...] = ()
    """By chair, once anyone has acted in the started match: when its player last did."""

    def with_news(self, kind: NewsKind, seat: Chair, about: Offer | Answer | None = None) -> Self:
        serial = self.news[-1].serial + 1 if self.news else 0
        return replace(self, news=(*self.news, News(kind, seat, serial, about))[-_KEPT:])

    def with_said(self, said: Said) -> Self:
        return replace(self, said=(*self.said, said)[-_KEPT:])
