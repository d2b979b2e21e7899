"""What one format does in its own way. The defaults suit a format without rounds.

Each method is a pure function, and gives back the very same tournament if it changes nothing.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import permutations

from bot.matches.model import Match
from bot.tournaments.model import (
    FEWEST_PLAYERS,
    MOST_PLAYERS,
    UNPLACED,
    Attendance,
    Entrant,
    Hours,
    Plan,
    Stage,
    Table,
    Tournament,
)
from engine.search.levels import Level

LOOK_OUTSIDE_SECONDS = 5
"""Nothing tells a tournament that a game outside it has ended."""


@dataclass(frozen=True, slots=True)
class Outside:
    """What is known of some players beyond the tournament, by their user ids.

    A course gets only the blocks, unless it `wants_free_players`.
    """

    busy: Collection[int] = ()
    """In a running match on a live clock, or awaited at the table of a live round."""
    blocks: Collection[frozenset[int]] = ()
    levels: Mapping[int, Level] = field(default_factory=dict)
    """The AI that suits each."""


class Course(ABC):
    fewest_players = FEWEST_PLAYERS
    """For a start."""
    most_players = MOST_PLAYERS
    usual_clock = "5+3"
    """A game then takes a quarter of an hour at most."""
    starts_by_itself = False
    """It has no sign-up."""
    bars_the_forgotten = True
    """Until it ends, or `/forget` would shed their byes and past opponents."""
    pairs_slowly = False
    """Then `pair` runs in a thread, and is thrown away if anything changed meanwhile."""
    wants_free_players = False
    """Then a table is given up if one of its players is in a live game, and does not wait."""
    is_for_members = False
    """Then whoever leaves the club leaves it too, since they would be paired on and on."""

    def planned(self, plan: Plan) -> Plan:
        """Complete what the organiser chose, or refuse it."""
        return plan

    def hours(self, tournament: Tournament) -> Hours | None:
        """Of one that lasts a set time. It then ends by itself, and its games are played out."""
        return None

    def begun(self, tournament: Tournament, now: float) -> Tournament:
        """Its players have just been seeded."""
        return replace(tournament, rounds=((),))

    def settled(self, tournament: Tournament, now: float) -> Tournament:
        """While it runs: after every change, and at `next_look`."""
        return without_the_gone(tournament)

    def next_look(self, tournament: Tournament, now: float) -> float | None:
        """While it runs: when `settled` or `pair` will have something to do."""
        return tournament.paused_until

    def resumed(self, tournament: Tournament, now: float) -> Tournament:
        """Its pause has just ended."""
        return tournament

    @abstractmethod
    def is_pairing_due(self, tournament: Tournament, now: float) -> bool:
        """While it runs and is not paused."""

    def to_look_up(self, tournament: Tournament) -> list[int]:
        """The users whom `pair` needs to know about."""
        return []

    @abstractmethod
    def pair(self, tournament: Tournament, outside: Outside, now: float) -> Tournament:
        """Add tables, which the director then opens."""

    def waits_for_roll_call(self, table: Table, match: Match) -> bool:
        """Whether it matters to the result who was there."""
        return True

    def with_progress(self, tournament: Tournament, table: Table, match: Match) -> Tournament:
        """Someone may have left its match, which goes on."""
        return tournament

    def with_result(
        self,
        tournament: Tournament,
        table: Table,
        ranks: tuple[int, ...],
        match: Match,
        *,
        is_forfeit: bool,
    ) -> Tournament:
        """Those who did not show up are `ABSENT` by now."""
        return tournament.with_table(table, ranks=ranks, is_forfeit=is_forfeit, is_live=False)

    def takes_entries(self, tournament: Tournament, *, returning: bool) -> bool:
        """While it runs."""
        return True

    def places_taken(self, tournament: Tournament) -> int:
        return len(tournament.present)

    def joined(self, tournament: Tournament, entrant: Entrant, now: float) -> Tournament:
        """While it runs, someone has just come, or come back."""
        return tournament

    def contenders(self, tournament: Tournament) -> list[Entrant]:
        """Those who can leave or be removed."""
        return tournament.present

    @abstractmethod
    def points(self, tournament: Tournament) -> Mapping[int, float]:
        """By entrant. More is better."""

    @abstractmethod
    def leaders(self, tournament: Tournament) -> list[Entrant]:
        """Those in first place."""

    def has_played(self, tournament: Tournament, entrant: Entrant) -> bool:
        """Byes and forfeits alone earn no title and no medal."""
        return any(entrant.number in table.movers for table in tournament.all_tables())

    def winners(self, tournament: Tournament) -> list[Entrant]:
        if tournament.stage is not Stage.FINISHED:
            return []
        return [each for each in self.leaders(tournament) if self.has_played(tournament, each)]

    def possible_results(self, tournament: Tournament, table: Table) -> list[tuple[int, ...]]:
        """What an organiser may set: every order of its players, a draw for two, and no result."""
        seats = len(table.seats)
        return [*orders(seats), *([(1, 1)] if seats == 2 else []), (UNPLACED,) * seats]

    def first_open_round(self, tournament: Tournament) -> int:
        """The first whose results can be corrected."""
        return 1

    def corrected(
        self, tournament: Tournament, table: Table, ranks: tuple[int, ...], now: float
    ) -> Tournament:
        """With the organiser's result. Whoever wins by it was there after all."""
        tournament = tournament.with_table(table, ranks=ranks, is_forfeit=False)
        for number, rank in zip(table.seats, ranks, strict=True):
            entrant = tournament.by_number[number]
            if entrant.presence is Attendance.ABSENT and rank == 1:
                tournament = tournament.with_entrant(entrant, presence=Attendance.IN)
        return tournament


@cache
def orders(seats: int) -> list[tuple[int, ...]]:
    return sorted(
        permutations(range(1, seats + 1)),
        key=lambda ranks: sorted(range(seats), key=ranks.__getitem__),
    )


def without_the_gone(tournament: Tournament) -> Tournament:
    """Take those who have gone from the tables that are not yet open."""
    for table in [table for table in tournament.tables if table.needs_match]:
        here = tuple(number for number in table.seats if tournament.by_number[number].is_in)
        if here == table.seats:
            continue
        if len(here) > 1:
            tournament = tournament.with_table(table, seats=here)
        else:
            ranks = tuple(1 if number in here else UNPLACED for number in table.seats)
            tournament = tournament.with_table(table, ranks=ranks, is_forfeit=True)
    return tournament
