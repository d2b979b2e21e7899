"""Where a match came from, which decides what it allows."""

from dataclasses import dataclass
from enum import StrEnum

from bot.matches.parts.offers import OfferKind


class Source(StrEnum):
    CHALLENGE = "challenge"
    LOBBY = "lobby"
    SEEK = "seek"
    TOURNAMENT = "tournament"
    CROWD = "crowd"
    """Any lobby or challenge, from when a crowd takes its seat."""
    STANDING = "standing"
    """A club's standing game, in which a crowd plays too."""


_OFFERS_ALLOWED = {
    Source.SEEK: frozenset(OfferKind) - {OfferKind.HAND_OVER},
    Source.TOURNAMENT: frozenset({OfferKind.DRAW}),
    Source.CROWD: frozenset[OfferKind](),
    Source.STANDING: frozenset[OfferKind](),
}


@dataclass(frozen=True, slots=True)
class Seek:
    """What makes a lobby of one a seek."""

    anywhere: bool
    rating: int
    public_name: str
    """What a stranger would see."""
    present_at: float
    """When the seeker was last known to be there."""
    partner_id: int | None = None
    """The seek that it is kept for, while one of the two has yet to confirm."""
    confirm_by: float | None = None
    called_role_id: int | None = None


@dataclass(frozen=True, slots=True)
class Origin:
    source: Source
    club_id: int | None
    """The club that it counts in, if any. Where it is shown is its boards' business."""
    created_at: float
    release: str
    """The version of wallgo that opened it."""
    tournament_id: int | None = None
    seek: Seek | None = None
    invitation: str | None = None
    """The secret of a code that seats whoever brings it."""

    @property
    def among_strangers(self) -> bool:
        """Its players learn each other's display name, and nothing else."""
        return self.source is Source.SEEK and self.club_id is None

    @property
    def allows_abort(self) -> bool:
        return self.source is not Source.TOURNAMENT

    def allows(self, kind: OfferKind) -> bool:
        return kind in _OFFERS_ALLOWED.get(self.source, frozenset(OfferKind))
