"""One place where a match is shown."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.matches.model import Match
from bot.places import Place

_PLACE = (
    *("place", "user_id", "language", "wants_thread"),
    *("reach", "token", "token_until", "token_message_id"),
)


class Trouble(StrEnum):
    FAILING = "failing"
    """The last request failed. What the board shows may still be usable."""
    ASLEEP = "asleep"
    """Nothing can be sent until the next tap there. What it shows may still be usable."""
    BARRED = "barred"
    """Its place lets nobody use it for now, as a locked thread does."""
    GONE = "gone"


class Reach(StrEnum):
    """How the bot gets at a board."""

    FULL = "channel"
    """It can post and edit there at any time."""
    TOKEN = "token"
    """Only through the latest interaction there, as where a player carried the commands."""
    PRIVATE_TOKEN = "private_token"
    """The same, in a server that lets nobody else see the answers."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Board:
    id: int = 0
    match_id: int = 0
    place: Place
    message_id: int | None = None
    user_id: int | None = None
    """The one player whom it is for. None for a board that all the players share."""
    language: str | None = None
    """For when no setting names one."""
    is_copy: bool = False
    """One more way to move for a player who has a board already. It announces nothing."""
    wants_thread: bool = False
    shown: int = 0
    """The revision that it shows, or 0 or less if that is unknown."""
    wanted: int = 1
    """The latest revision that changed what it should show."""
    owed: int = 1
    """The latest revision that gave it anything to do, news included."""
    settled: int = 0
    """The latest revision for which all that was done."""
    position: int = 0
    """The position that a player can move in here, or 0."""
    told: int = -1
    """The serial of the latest news that was taken up here."""
    news_tries: int = 0
    sent_news: str = ""
    """The messages that its news went out in, until they are spent. See `bot.boards.sent_news`."""
    deadline: float | None = None
    """The one that it counts down to."""
    worked_at: float | None = None
    trouble: Trouble | None = None
    reach: Reach = Reach.FULL
    token: str | None = field(default=None, repr=False)
    token_until: float | None = None
    token_message_id: int | None = None
    """The message that the token's own answer is, which it edits as `@original`."""

    @property
    def is_public(self) -> bool:
        return self.reach is not Reach.PRIVATE_TOKEN

    def is_seen_by(self, user_id: int) -> bool:
        """Of someone who is in its place."""
        return self.is_public or self.serves(user_id)

    @property
    def in_bots_dm(self) -> bool:
        return self.place.club_id is None and self.reach is Reach.FULL

    def can_be_reached(self, now: float) -> bool:
        return self.reach is Reach.FULL or now < (self.token_until or 0)

    def afresh(self) -> "Board":
        """A board that is yet to be posted, in the same place."""
        return Board(**{name: getattr(self, name) for name in _PLACE})

    @property
    def is_behind(self) -> bool:
        return self.shown < self.wanted

    @property
    def has_work(self) -> bool:
        return self.trouble is not Trouble.GONE and (self.is_behind or self.settled < self.owed)

    @property
    def is_lost(self) -> bool:
        """Through what became of its place, and not through a failure of ours or Discord's."""
        return self.trouble not in (None, Trouble.FAILING)

    def serves(self, user_id: int | None) -> bool:
        return self.user_id in (None, user_id)

    def serves_mover(self, match: Match) -> bool:
        if crowd := match.crowd:
            return self.user_id is None and self.place.club_id == crowd.club_id
        return match.mover is not None and self.serves(match.mover.user_id)

    def lets_move(self, match: Match) -> bool:
        """Whether, as far as is known, the person to move can do so here."""
        return self.serves_mover(match) and self.position == match.position
