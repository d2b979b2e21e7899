"""Who plays. Each seat is held by a *side*: a person, our AI, a host's engine, or a pair of those.

Each *member* of a side has a *chair*. It has the number of their seat, and a second partner's comes
after those. The game and the clock know only seats, while news and offers are for chairs.
"""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Self

from engine.game import Seat
from engine.search.levels import Level

_ENGINE_MARK = "engine:"

Chair = int


class Departure(StrEnum):
    RESIGNED = "resigned"
    OUT_OF_TIME = "out_of_time"

    ENGINE_SILENT = "engine_silent"
    ENGINE_STOPPED = "engine_stopped"
    ENGINE_FLOODED = "engine_flooded"
    ENGINE_ILLEGAL = "engine_illegal"
    ENGINE_REMOVED = "engine_removed"


class RollCall(StrEnum):
    """Of a player at a tournament's table who has not moved. See `bot.matches.roll_call`."""

    ASKED = "asked"
    HERE = "here"
    MISSED = "missed"


@dataclass(frozen=True, slots=True)
class Person:
    user_id: int | None
    """None once they have asked to be forgotten."""
    name: str = ""
    way: int | None = None
    """How they last moved, or else took their seat. See `bot.clocks.scopes`."""
    noticed_at: float | None = None


@dataclass(frozen=True, slots=True)
class Ai:
    level: Level


@dataclass(frozen=True, slots=True)
class Engine:
    engine: str
    """Its name in the setting `ENGINES`. Its command is stored nowhere."""

    @property
    def value(self) -> str:
        """What stands for it in a menu or an export, as a level's value does."""
        return _ENGINE_MARK + self.engine


@dataclass(frozen=True, slots=True)
class Pair:
    """Two partners who take their seat's turns in rotation. One who is left alone takes all."""

    partners: tuple["Player", "Player"]
    up: int = 0
    """The index of the partner who takes the next turn."""
    plies: tuple[tuple[int, ...], tuple[int, ...]] = ((), ())
    """For each partner, the indices of the match's moves that they chose."""
    left_at: int | None = None
    """The position in which a partner last left."""

    def after_move(self, ply: int) -> Self:
        first, second = self.plies
        plies = (first, (*second, ply)) if self.up else ((*first, ply), second)
        return replace(self, plies=plies)._with_up(1 - self.up)

    def taken_back_to(self, ply: int) -> Self:
        """Whoever chose the earliest move that is undone chooses again."""
        undone = [(n, index) for index, own in enumerate(self.plies) for n in own if n >= ply]
        first, second = (tuple(n for n in own if n < ply) for own in self.plies)
        return replace(self, plies=(first, second))._with_up(min(undone)[1] if undone else self.up)

    def with_partner(self, index: int, partner: "Player") -> Self:
        first, second = self.partners
        partners = (first, partner) if index else (partner, second)
        return replace(self, partners=partners)._with_up(self.up)

    def _with_up(self, index: int) -> Self:
        return replace(self, up=1 - index if self.partners[index].departure else index)


class Phase(StrEnum):
    """Of a crowd's turn."""

    OPEN = "open"
    TIME_UP = "time_up"
    """Its votes are about to be counted. With none, it waits for one."""
    AGAIN = "again"
    """That one has come, and has started the time again."""


@dataclass(frozen=True, slots=True)
class Crowd:
    """Whoever votes where that club shows the match."""

    club_id: int | None
    name: str = ""
    """The club's, if it plays another club."""
    team: int = 0
    """1 or 2, if it shares its place with the other crowd."""
    phase: Phase = Phase.OPEN

    @property
    def way(self) -> int | None:
        return self.club_id


Side = Person | Ai | Engine | Pair | Crowd
Machine = Level | Engine
"""What can be chosen for a seat in place of a person."""


def read_machine(value: str) -> Machine:
    is_engine = value.startswith(_ENGINE_MARK)
    return Engine(value.removeprefix(_ENGINE_MARK)) if is_engine else Level(value)


@dataclass(frozen=True, slots=True)
class Player:
    """A side, and how it stands in its seat. What only one can have is asked of its `members`."""

    side: Side
    allied: bool = False
    handed_over: bool = False
    """The others gave this person's seat to the AI."""
    invited: bool = False
    departure: Departure | None = None
    departure_order: int = 0
    late_turns: int = 0
    """The turns in a row that the `tv` clock has played for them."""
    absent: bool = False
    """That clock has made all their moves so far."""
    no_show: bool = False
    """They departed without having made a move."""
    roll_call: RollCall | None = None
    team: int = 0
    """In a lobby for pairs, the one that they will be part of: 1 or 2."""

    @classmethod
    def person(cls, user_id: int | None, name: str = "", way: int | None = None) -> Self:
        return cls(Person(user_id, name, way))

    @classmethod
    def ai(cls, machine: Machine) -> Self:
        return cls(machine if isinstance(machine, Engine) else Ai(machine))

    @property
    def pair(self) -> Pair | None:
        return self.side if isinstance(self.side, Pair) else None

    @property
    def is_shared(self) -> bool:
        return isinstance(self.side, Pair | Crowd)

    @property
    def crowd(self) -> Crowd | None:
        return self.side if isinstance(self.side, Crowd) else None

    @property
    def members(self) -> tuple["Player", ...]:
        return self.side.partners if isinstance(self.side, Pair) else (self,)

    @property
    def acting(self) -> "Player":
        """The member who takes the seat's next turn."""
        return self.side.partners[self.side.up] if isinstance(self.side, Pair) else self

    @property
    def user_id(self) -> int | None:
        return self.side.user_id if isinstance(self.side, Person) else None

    @property
    def name(self) -> str:
        return self.side.name if isinstance(self.side, Person) else ""

    @property
    def way(self) -> int | None:
        return self.side.way if isinstance(self.side, Person | Crowd) else None

    @property
    def noticed_at(self) -> float | None:
        return self.side.noticed_at if isinstance(self.side, Person) else None

    @property
    def is_machine(self) -> bool:
        """Whether the seat had only AIs or engines from the start."""
        return all(isinstance(member.side, Ai | Engine) for member in self.members)

    @property
    def engine(self) -> Engine | None:
        return self.side if isinstance(self.side, Engine) else None

    @property
    def own_level(self) -> Level | None:
        """Set only for a seat that was an AI's from the start."""
        return self.side.level if isinstance(self.side, Ai) else None

    @property
    def level(self) -> Level | None:
        return Level.NORMAL if self.handed_over else self.own_level

    @property
    def is_person_playing(self) -> bool:
        if self.handed_over or self.departure:
            return False
        if isinstance(self.side, Pair):
            return any(partner.is_person_playing for partner in self.side.partners)
        return not isinstance(self.side, Ai | Engine)

    def with_side(self, **changes: Any) -> Self:
        return replace(self, side=replace(self.side, **changes))

    def named(self, name: str | None) -> Self:
        return self.with_side(name=name) if name and name != self.name else self


@dataclass(frozen=True, slots=True)
class Seats:
    players: tuple[Player, ...]
    """By seat. In a lobby, each alone and in order of arrival, and the first person is the host."""

    @property
    def members(self) -> tuple[Player, ...]:
        """By chair. Every seat has as many as the others."""
        if not self.players or self.players[0].pair is None:
            return self.players
        return tuple(player.members[index] for index in (0, 1) for player in self.players)

    @property
    def in_play(self) -> tuple[Chair, ...]:
        """The chairs that a person still plays."""
        return tuple(
            chair
            for chair, member in enumerate(self.members, 1)
            if member.is_person_playing and not self.players[self.seat_at(chair) - 1].departure
        )

    @property
    def people(self) -> tuple[Seat, ...]:
        """The seats that a person still plays."""
        return tuple(seat for seat, p in enumerate(self.players, 1) if p.is_person_playing)

    @property
    def crowds(self) -> tuple[Seat, ...]:
        return tuple(seat for seat, player in enumerate(self.players, 1) if player.crowd)

    @property
    def user_ids(self) -> list[int]:
        return [member.user_id for member in self.members if member.user_id]

    @property
    def departed(self) -> frozenset[Seat]:
        return frozenset(seat for seat, p in enumerate(self.players, 1) if p.departure)

    @property
    def allies(self) -> frozenset[Seat]:
        return frozenset(seat for seat, p in enumerate(self.players, 1) if p.allied)

    @property
    def engines(self) -> list[Engine]:
        return [member.engine for member in self.members if member.engine]

    @property
    def lone_person(self) -> Seat | None:
        """The seat of a person who has it alone, if every other has always been a machine's."""
        seats = [seat for seat, p in enumerate(self.players, 1) if not p.is_machine]
        return seats[0] if len(seats) == 1 and not self.players[seats[0] - 1].is_shared else None

    @property
    def alone_against_ai(self) -> Seat | None:
        """The same with only our own levels at the table, which alone a rating can rest on."""
        return None if self.engines else self.lone_person

    def of(self, user_id: int) -> Seat | None:
        chair = self.chair_of(user_id)
        return chair and self.seat_at(chair)

    def chair_of(self, user_id: int) -> Chair | None:
        return next((at for at, it in enumerate(self.members, 1) if it.user_id == user_id), None)

    def seat_at(self, chair: Chair) -> Seat:
        return (chair - 1) % len(self.players) + 1

    def chairs_at(self, seat: Seat) -> range:
        return range(seat, len(self.members) + 1, len(self.players))

    def acting_at(self, seat: Seat) -> Chair:
        pair = self.players[seat - 1].pair
        return self.chairs_at(seat)[pair.up] if pair else seat

    def with_player(self, seat: Seat, player: Player) -> "Seats":
        return Seats((*self.players[: seat - 1], player, *self.players[seat:]))

    def with_member(self, chair: Chair, member: Player) -> "Seats":
        seat = self.seat_at(chair)
        player = self.players[seat - 1]
        if player.pair:
            index = self.chairs_at(seat).index(chair)
            member = replace(player, side=player.pair.with_partner(index, member))
        return self.with_player(seat, member)

    def after_move(self, seat: Seat, ply: int) -> "Seats":
        """The seat has chosen the move with that index. A forced pass uses up nobody's turn."""
        player = self.players[seat - 1]
        if player.pair is None:
            return self
        return self.with_player(seat, replace(player, side=player.pair.after_move(ply)))

    def taken_back_to(self, ply: int) -> "Seats":
        return Seats(
            tuple(replace(p, side=p.pair.taken_back_to(ply)) if p.pair else p for p in self.players)
        )

    def chooser(self, seat: Seat, ply: int) -> Chair:
        """Who made the move with that index, which is one of that seat's."""
        pair = self.players[seat - 1].pair
        return self.chairs_at(seat)[ply in pair.plies[1]] if pair else seat
