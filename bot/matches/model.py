"""A match, from lobby to result, as an immutable value."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

from bot.clocks.clock import Clock
from bot.matches import positions
from bot.matches.parts.news import Feed, NewsKind
from bot.matches.parts.offers import Answer, Offer, Offers
from bot.matches.parts.options import Options
from bot.matches.parts.origin import Origin, Seek
from bot.matches.parts.result import Result, Stakes
from bot.matches.parts.seats import Chair, Crowd, Player, Seats
from engine.game import Seat, Setup, State
from engine.record import Record
from engine.registry import GAMES
from engine.search.levels import LEVELS, Level

_ROUNDS_BEFORE_A_LEAD_COUNTS = 4


class Status(StrEnum):
    LOBBY = "lobby"
    PLAYING = "playing"
    FINISHED = "finished"
    """Ended with a result."""
    CLOSED = "closed"
    """Ended without one."""


@dataclass(frozen=True, kw_only=True)
class Match:
    id: int = 0
    revision: int = 1
    status: Status = Status.LOBBY
    origin: Origin
    options: Options
    setup: Setup
    seats: Seats
    clock: Clock
    started_at: float | None = None
    moves: tuple[str, ...] = ()
    stand_ins: tuple[int, ...] = ()
    """The plies at which the clock or the AI moved for a person."""
    position: int = 0
    """Counts moves and takebacks, so it never names two positions. Buttons carry it."""
    taken_back_at: int = 0
    """The position that the latest takeback led to."""
    offers: Offers = field(default_factory=Offers)
    feed: Feed = field(default_factory=Feed)
    stakes: Stakes = field(default_factory=Stakes)
    result: Result | None = None
    causes: tuple[int, ...] = ()
    """Fingerprints of the latest taps and commands that changed the match."""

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
    def players(self) -> tuple[Player, ...]:
        return self.seats.players

    @property
    def club_id(self) -> int | None:
        return self.origin.club_id

    @property
    def seek(self) -> Seek | None:
        return self.origin.seek

    @property
    def rated(self) -> bool:
        return self.stakes.rated

    @property
    def ended_at(self) -> float | None:
        return self.result.at if self.result else None

    @property
    def sequel_id(self) -> int | None:
        return self.result.sequel_id if self.result else None

    @property
    def dismissed(self) -> bool:
        return self.result is not None and self.result.dismissed

    @property
    def is_apart(self) -> bool:
        """Unrated, and listed apart, since its result says little about any one player."""
        return self.options.side is not None or self.setup.handicap > 0

    @property
    def chair_to_move(self) -> Chair | None:
        return self.turn and self.seats.acting_at(self.turn)

    @property
    def actor(self) -> Player | None:
        """The member to move, whether a person or a machine."""
        return self.player(self.turn).acting if self.turn else None

    @property
    def ai_to_move(self) -> bool:
        actor = self.actor
        return actor is not None and not actor.is_person_playing

    @property
    def mover(self) -> Player | None:
        """The person to move. None when an AI is, or nobody."""
        actor = self.actor
        return actor if actor and actor.is_person_playing else None

    @property
    def crowd(self) -> Crowd | None:
        """The one that is to move."""
        mover = self.mover
        return mover.crowd if mover else None

    @property
    def first_round_is_over(self) -> bool:
        return len(self.moves) - len(self.options.opening) >= len(self.players)

    @property
    def everyone_has_moved(self) -> bool:
        return self.first_round_is_over and not any(player.absent for player in self.players)

    @property
    def is_helped(self) -> bool:
        return self.stakes.hinted or self.taken_back_at > 0 or self.options.is_practice

    @property
    def spoils_a_win(self) -> bool:
        return self.is_helped or self.stakes.repeated or self.stakes.as_guest

    @property
    def is_spoiled_win(self) -> bool:
        """One over the AI that counts for nothing."""
        has_won = self.result is not None and self.result.winners == {self.seats.alone_against_ai}
        return has_won and self.spoils_a_win

    @property
    def can_cost_practice(self) -> bool:
        """Whether losing it now would lower a practice rating. No help changes that."""
        had_a_round = self.everyone_has_moved or self.taken_back_at > len(self.players) + 1
        counts = not (self.options.is_practice or self.is_apart)
        return bool(self.seats.alone_against_ai and had_a_round and counts)

    @property
    def is_being_lost(self) -> bool:
        """To the AI, and so clearly that walking away must not undo the loss."""
        seat = self.seats.alone_against_ai
        if seat is None or not self.can_cost_practice:
            return False
        is_late = len(self.moves) >= _ROUNDS_BEFORE_A_LEAD_COUNTS * len(self.players)
        is_behind = is_late and GAMES[self.setup.game].is_far_behind(self.state, seat)
        return is_behind or self.stakes.was_losing

    @property
    def next_level(self) -> Level | None:
        """What a person who has just beaten the AI is offered."""
        if self.result is None or self.result.winners != {self.seats.alone_against_ai}:
            return None
        if self.is_apart:
            return None
        levels = (player.own_level for player in self.players if player.own_level)
        return max(levels, key=lambda level: level.number).above

    @property
    def has_just_ended(self) -> bool:
        """It has its result, and nobody has tapped the scorecard yet."""
        is_touched = self.offers.open or self.offers.answers or self.dismissed or self.sequel_id
        return self.result is not None and not is_touched

    def player(self, seat: Seat) -> Player:
        return self.seats.players[seat - 1]

    def member(self, chair: Chair) -> Player:
        return self.seats.members[chair - 1]

    def level_played(self, seat: Seat) -> Level | None:
        """The highest whose budget that AI's median move got."""
        got = sorted(Counter(self.stakes.budgets.get(seat)).elements(), key=LEVELS.index)
        return got[(len(got) - 1) // 2] if got else self.player(seat).own_level

    def level_counted(self, seat: Seat) -> Level | None:
        """A loss counts against the level that was asked for, and any other result as it played."""
        person, ranks = self.seats.alone_against_ai, self.result.ranks if self.result else ()
        if person and ranks and ranks[person - 1] <= ranks[seat - 1]:
            return self.level_played(seat)
        return self.player(seat).own_level

    def seat_of(self, user_id: int) -> Seat | None:
        return self.seats.of(user_id)

    def chose(self, user_id: int, state: State) -> bool:
        """Whether that person made the move that followed this position of the match."""
        if not state.turn or self.seats.chooser(state.turn, state.ply) != self.chair_of(user_id):
            return False
        player, ply = self.player(state.turn), state.ply
        went_on = len(self.players) > 2 and not self.seats.lone_person
        # Earlier releases did not note from when the AI played for someone.
        is_unknown = not self.stand_ins and (player.handed_over or (player.departure and went_on))
        return ply >= len(self.options.opening) and ply not in self.stand_ins and not is_unknown

    def chair_of(self, user_id: int) -> Chair | None:
        return self.seats.chair_of(user_id)

    def is_played_by(self, user_id: int) -> bool:
        """Whether they have a chair, and have not left it."""
        return self.chair_of(user_id) in self.seats.in_play

    def is_turn_of(self, user_id: int) -> bool:
        return self.mover is not None and self.mover.user_id == user_id

    def _with(self, **changes: Any) -> Self:
        """`replace` for all but the moves and the set-up. It is quicker, and keeps the position."""
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed

    def with_clock(self, clock: Clock) -> Self:
        return self._with(clock=clock)

    def with_causes(self, causes: tuple[int, ...]) -> Self:
        return self._with(causes=causes)

    def at_revision(self, revision: int) -> Self:
        return self._with(revision=revision)

    def with_player(self, seat: Seat, player: Player) -> Self:
        return self._with(seats=self.seats.with_player(seat, player))

    def with_member(self, chair: Chair, member: Player) -> Self:
        return self._with(seats=self.seats.with_member(chair, member))

    def with_names(self, names: Mapping[int | None, str | None]) -> Self:
        """By user. Those without one keep the name that they have."""
        for chair, member in enumerate(self.seats.members, 1):
            if (named := member.named(names.get(member.user_id))) is not member:
                self = self.with_member(chair, named)
        return self

    def with_players(self, players: Iterable[Player]) -> Self:
        seats = Seats(tuple(players))
        return self if seats == self.seats else self._with(seats=seats)

    def with_news(self, kind: NewsKind, chair: Chair, about: Offer | Answer | None = None) -> Self:
        return self._with(feed=self.feed.with_news(kind, chair, about))

    def with_feed(self, **changes: Any) -> Self:
        return self._with(feed=replace(self.feed, **changes))

    def with_offers(self, **changes: Any) -> Self:
        return self._with(offers=replace(self.offers, **changes))

    def with_stakes(self, **changes: Any) -> Self:
        return self._with(stakes=replace(self.stakes, **changes))

    def with_seek(self, seek: Seek) -> Self:
        return self._with(origin=replace(self.origin, seek=seek))

    def with_result(self, **changes: Any) -> Self:
        assert self.result
        return self._with(result=replace(self.result, **changes))
