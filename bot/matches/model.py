"""A match, from lobby to result, as an immutable value.

These fields are stored as JSON by name: a new one needs a default, and none may be renamed.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Self

from pydantic import BeforeValidator, WrapSerializer

from bot.clocks.controls import StoredClock
from bot.matches import positions
from bot.matches.stored_options import StoredEnding, StoredSetup, read_options, write_options
from engine.game import Seat, State
from engine.record import Record
from engine.registry import GAMES
from engine.search.levels import Level


class Status(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    FINISHED = "finished"
    """Ended with a result."""
    CLOSED = "closed"
    """Ended without one."""


class Origin(StrEnum):
    CHALLENGE = "challenge"
    LOBBY = "lobby"
    SEEK = "seek"
    TOURNAMENT = "tournament"


class First(StrEnum):
    """When the host moves."""

    ME = "me"
    LAST = "last"
    RANDOM = "random"


class Departure(StrEnum):
    RESIGNED = "resigned"
    OUT_OF_TIME = "out_of_time"


class MatchEnding(StrEnum):
    """The endings that the rules of the games know nothing about."""

    LAST_SEAT_IN = "last_seat_in"
    ONLY_AI_LEFT = "only_ai_left"
    BEST_REMAINING = "best_remaining"
    DRAW_AGREED = "draw_agreed"

    ABORTED = "aborted"
    NOT_BEGUN = "not_begun"
    RESTARTED = "restarted"
    ENDED_BY_MODERATOR = "ended_by_moderator"
    UNREACHABLE = "unreachable"

    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    PAIRED = "paired"


class Unrated(StrEnum):
    """Why a match between people is not rated, although its kind is."""

    PLAYED_ENOUGH = "played_enough"
    CALLS_OFF = "calls_off"
    BARRED = "barred"
    GUEST = "guest"
    VOIDED = "voided"


class OfferKind(StrEnum):
    TAKEBACK = "takeback"
    DRAW = "draw"
    RESTART = "restart"
    HAND_OVER = "hand_over"
    REMATCH = "rematch"


class Verdict(StrEnum):
    """What became of an offer."""

    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    """The position or the players changed, so that it no longer meant the same."""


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


_NEWS_KEPT = 8
_ANSWERS_KEPT = 3
_ROUNDS_BEFORE_A_LEAD_COUNTS = 4
_OFFERS_ALLOWED = {
    Origin.SEEK: frozenset(OfferKind) - {OfferKind.HAND_OVER},
    Origin.TOURNAMENT: frozenset({OfferKind.DRAW}),
}


@dataclass(frozen=True, slots=True)
class Player:
    """Who sits in a seat. With no user and no `own_level`, a person who asked to be forgotten."""

    user_id: int | None = None
    name: str = ""
    level: Level | None = None
    """Set for an AI, and for a person's seat that was handed over to one."""
    allied: bool = False
    handed_over: bool = False
    invited: bool = False
    departure: Departure | None = None
    departure_order: int = 0
    noticed_at: float | None = None
    late_turns: int = 0
    """The turns in a row that the `tv` clock has played for them."""
    absent: bool = False
    """That clock has made all their moves so far."""
    no_show: bool = False
    """They departed without having made a move."""

    @property
    def is_person_playing(self) -> bool:
        return self.level is None and self.departure is None

    @property
    def own_level(self) -> Level | None:
        """Set only for a seat that was an AI's from the start."""
        return None if self.handed_over else self.level


@dataclass(frozen=True, slots=True)
class Options:
    game: str
    players: int | None = None
    """None lets the lobby start with as many as have joined."""
    rules: str | None = None
    switches: Mapping[str, bool] = field(default_factory=dict)
    """Those of the game's own that were chosen. The others follow the number of players."""
    first: First = First.RANDOM
    clock: StoredClock = None
    opening: tuple[str, ...] = ()
    """The moves of a pasted record."""
    position: str | None = None
    """A set position to start from."""

    @property
    def is_practice(self) -> bool:
        return bool(self.opening or self.position)


@dataclass(frozen=True, slots=True)
class Offer:
    kind: OfferKind
    by: Seat
    serial: int
    """Carried by its buttons, so that a late Accept cannot agree to a newer offer."""
    waiting_for: tuple[Seat, ...]
    made_at: float
    told: tuple[Seat, ...] = ()
    """Who has had news of it."""


@dataclass(frozen=True, slots=True)
class Answer:
    kind: OfferKind
    asker: Seat
    verdict: Verdict
    by: Seat | None = None


@dataclass(frozen=True, slots=True)
class News:
    """Something to announce in a message of its own. Each board notes how far it has got."""

    kind: NewsKind
    seat: Seat
    """Whom it is for."""
    serial: int = 0
    about: Offer | Answer | None = None


@dataclass(frozen=True, slots=True)
class Said:
    """A set phrase, and when it was sent."""

    seat: Seat
    phrase: str
    position: int
    after_the_end: bool = False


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
class Result:
    ending: StoredEnding | MatchEnding
    ranks: tuple[int, ...] = ()
    """By seat, from 1, equal for ties. Empty for a match that was closed."""
    scores: tuple[int, ...] = ()
    ratings: tuple[tuple[int, int], ...] = ()
    """By seat, before and after. Empty for an unrated match."""
    practice: tuple[int, int] | None = None
    """The practice rating of a person alone against the AI, before and after."""
    sequel_unrated: Unrated | None = None
    """Why a rematch would not be rated, as things stood at the end."""

    @property
    def winners(self) -> frozenset[Seat]:
        return frozenset(seat for seat, rank in enumerate(self.ranks, 1) if rank == 1)

    @property
    def is_draw(self) -> bool:
        return len(self.winners) > 1 and self.ending is not MatchEnding.ONLY_AI_LEFT


@dataclass(frozen=True, kw_only=True)
class Match:
    id: int = 0
    club_id: int | None
    """The server whose club it belongs to, if any. Where it is shown is its boards' business."""
    origin: Origin = Origin.LOBBY
    origin_id: int | None = None
    """The tournament that opened it."""
    status: Status = Status.LOBBY
    options: Annotated[Options, BeforeValidator(read_options), WrapSerializer(write_options)]
    players: tuple[Player, ...]
    """By seat. In a lobby, in order of arrival, and the first person is the host."""
    setup: StoredSetup
    moves: tuple[str, ...] = ()
    position: int = 0
    """Counts moves and takebacks, so it never names two positions. Buttons carry it."""
    taken_back_at: int = 0
    """The position that the latest takeback led to."""
    revision: int = 1
    rated: bool = False
    unrated: Unrated | None = None
    hinted: bool = False
    climbs: bool = False
    """Its sequel has every AI one level higher."""
    banks: tuple[float, ...] = ()
    """Each seat's seconds on a whole-game clock when this turn began. Empty until it starts."""
    called_off_by: Seat | None = None
    """Who aborted it, or left it before everyone had moved."""
    offers: tuple[Offer, ...] = ()
    """Those that wait for an answer, oldest first."""
    answers: tuple[Answer, ...] = ()
    """What became of the latest offers. They stay until the asker has moved again."""
    offered: tuple[tuple[Seat, OfferKind], ...] = ()
    """The offers made in this position. Each redraws the board, so none may be repeated."""
    news: tuple[News, ...] = ()
    """The latest, oldest first."""
    said: tuple[Said, ...] = ()
    seek: Seek | None = None
    invitation: str | None = None
    """The secret of a code that seats whoever brings it."""
    noticed_position: int | None = None
    warned_position: int | None = None
    seen_at: tuple[float, ...] = ()
    """By seat, once anyone has acted in the started match: when its player last did."""
    reposted_position: int | None = None
    """Where someone other than the mover last brought the board down."""
    result: Result | None = None
    sequel_id: int | None = None
    """The restart or rematch that followed, or the match that a seek led to."""
    dismissed: bool = False
    """The scorecard's buttons were put away."""
    causes: tuple[int, ...] = ()
    """Fingerprints of the latest taps and commands that changed the match."""
    version: str
    created_at: float
    started_at: float | None = None
    turn_started_at: float
    """Moved on by any time that was given back. In a lobby, the time of its last change."""
    stopped_at: float | None = None
    """Set while the person to move has no way to, and so their clock stands still."""
    waiting_since: float | None = None
    """When this turn really began, whatever time was given back since."""
    adjourned: bool = False
    """The last turn kept the person to move waiting so long that they may have left."""
    ended_at: float | None = None

    @cached_property
    def state(self) -> State:
        return positions.after(self.setup, self.moves)

    @property
    def record(self) -> Record:
        return Record(self.setup, tuple(map(self.state.parse_move, self.moves)))

    @property
    def turn(self) -> Seat | None:
        return self.state.turn if self.status is Status.PLAYING else None

    @property
    def offer(self) -> Offer | None:
        """The latest that waits for an answer."""
        return self.offers[-1] if self.offers else None

    @property
    def people(self) -> tuple[Seat, ...]:
        """The seats that a person still plays."""
        return tuple(seat for seat, p in enumerate(self.players, 1) if p.is_person_playing)

    @property
    def user_ids(self) -> list[int]:
        return [player.user_id for player in self.players if player.user_id]

    @property
    def departed(self) -> frozenset[Seat]:
        return frozenset(seat for seat, p in enumerate(self.players, 1) if p.departure)

    @property
    def allies(self) -> frozenset[Seat]:
        return frozenset(seat for seat, p in enumerate(self.players, 1) if p.allied)

    @property
    def ai_to_move(self) -> bool:
        return self.turn is not None and not self.player(self.turn).is_person_playing

    @property
    def mover(self) -> Player | None:
        """The person to move. None when an AI is, or nobody."""
        return None if self.turn is None or self.ai_to_move else self.player(self.turn)

    @property
    def first_round_is_over(self) -> bool:
        return len(self.moves) - len(self.options.opening) >= len(self.players)

    @property
    def everyone_has_moved(self) -> bool:
        return self.first_round_is_over and not any(player.absent for player in self.players)

    @property
    def among_strangers(self) -> bool:
        """Its players learn each other's display name, and nothing else."""
        return self.origin is Origin.SEEK and self.club_id is None

    @property
    def alone_against_ai(self) -> Seat | None:
        """The person's seat, if every other has been an AI's from the start."""
        seats = [seat for seat, p in enumerate(self.players, 1) if p.own_level is None]
        return seats[0] if len(seats) == 1 else None

    @property
    def is_helped(self) -> bool:
        return self.hinted or self.taken_back_at > 0 or self.options.is_practice

    @property
    def can_cost_practice(self) -> bool:
        """Whether losing it now would lower a practice rating."""
        return bool(self.alone_against_ai and self.everyone_has_moved and not self.is_helped)

    @property
    def is_being_lost(self) -> bool:
        """To the AI, and so clearly that walking away must not undo the loss."""
        seat = self.alone_against_ai
        if seat is None or not self.can_cost_practice:
            return False
        is_late = len(self.moves) >= _ROUNDS_BEFORE_A_LEAD_COUNTS * len(self.players)
        return is_late and GAMES[self.setup.game].is_far_behind(self.state, seat)

    @property
    def next_level(self) -> Level | None:
        """What a person who has just beaten the AI is offered."""
        if self.result is None or self.result.winners != {self.alone_against_ai}:
            return None
        levels = (player.own_level for player in self.players if player.own_level)
        return max(levels, key=lambda level: level.number).above

    @property
    def has_just_ended(self) -> bool:
        """It has its result, and nobody has tapped the scorecard yet."""
        is_touched = self.offers or self.answers or self.dismissed or self.sequel_id
        return self.result is not None and not is_touched

    @property
    def allows_abort(self) -> bool:
        return self.origin is not Origin.TOURNAMENT

    def allows(self, kind: OfferKind) -> bool:
        return kind in _OFFERS_ALLOWED.get(self.origin, frozenset(OfferKind))

    def player(self, seat: Seat) -> Player:
        return self.players[seat - 1]

    def seat_of(self, user_id: int) -> Seat | None:
        return next((seat for seat, p in enumerate(self.players, 1) if p.user_id == user_id), None)

    def is_turn_of(self, user_id: int) -> bool:
        return self.turn is not None and not self.ai_to_move and self.seat_of(user_id) == self.turn

    def with_player(self, seat: Seat, player: Player) -> Self:
        return replace(self, players=(*self.players[: seat - 1], player, *self.players[seat:]))

    def with_news(self, kind: NewsKind, seat: Seat, about: Offer | Answer | None = None) -> Self:
        serial = self.news[-1].serial + 1 if self.news else 0
        return replace(self, news=(*self.news, News(kind, seat, serial, about))[-_NEWS_KEPT:])

    def with_answer(self, offer: Offer, verdict: Verdict, by: Seat | None = None) -> Self:
        """An offer leaves only this way while the match goes on, so none vanishes unanswered."""
        answers = (*self.answers, Answer(offer.kind, offer.by, verdict, by))[-_ANSWERS_KEPT:]
        others = tuple(other for other in self.offers if other.serial != offer.serial)
        return replace(self, offers=others, answers=answers)
