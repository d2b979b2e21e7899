"""Points, tie-breaks and places."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.tournaments import bracket
from bot.tournaments.model import UNPLACED, Attendance, Entrant, Format, Stage, Table, Tournament

WIN = 12
"""So that points stay whole numbers, also after a draw with one of two or three opponents."""
_SHARES = 6
"""A round's weight in a tie-break, which one, two or three opponents share."""


@dataclass(frozen=True, slots=True)
class Standing:
    entrant: Entrant
    points: int
    buchholz: float
    """The opponents' points."""
    sonneborn_berger: float
    """The points of those beaten, and half the points of those drawn with."""
    head_to_head: int
    """Two for each win and one for each draw against the others on the same points."""
    wins: int


def points_at(tournament: Tournament, table: Table, number: int) -> int:
    """A win, times the share of the opponents who were beaten."""
    if table.is_bye:
        if tournament.plan.has_groups:
            return WIN // 2
        return 0 if tournament.plan.format is Format.ROUND_ROBIN else WIN
    halves = sum(_halves(table, number, other) for other in table.seats if other != number)
    return WIN * halves // (2 * (len(table.seats) - 1))


def points(tournament: Tournament) -> Counter[int]:
    total: Counter[int] = Counter()
    for table in tournament.all_tables():
        for number in table.seats:
            total[number] += points_at(tournament, table, number)
    return total


def standings(tournament: Tournament) -> list[Standing]:
    """Best first. The seed orders those whom nothing else does."""
    total, played = points(tournament), defaultdict(list)
    for table in tournament.all_tables():
        for number in table.seats if table.ranks else ():
            played[number].append(table)
    rows = [_standing(tournament, e, played[e.number], total) for e in tournament.seeded]
    if tournament.plan.format is Format.KNOCKOUT:
        reached = bracket.reached(tournament)
        return sorted(rows, key=lambda row: reached[row.entrant.number], reverse=True)
    return sorted(rows, key=lambda row: _merit(tournament, row), reverse=True)


def winners(tournament: Tournament) -> list[Entrant]:
    """More than one if every tie-break leaves them level, and none if nobody scored."""
    if tournament.stage is not Stage.FINISHED:
        return []
    if tournament.plan.format is Format.KNOCKOUT:
        return [tournament.by_number[number] for number in bracket.champions(tournament)]
    rows = standings(tournament)
    best = _merit(tournament, rows[0])
    level = [row for row in rows if _merit(tournament, row) == best and row.points]
    return [row.entrant for row in level if row.entrant.presence is not Attendance.REMOVED]


def _merit(tournament: Tournament, row: Standing) -> tuple[float, ...]:
    first = (row.entrant.presence is not Attendance.REMOVED, row.points)
    if tournament.plan.format is Format.SWISS:
        return (*first, row.buchholz, row.sonneborn_berger, row.head_to_head, row.wins)
    return (*first, row.head_to_head, row.sonneborn_berger, row.wins)


def _standing(
    tournament: Tournament, entrant: Entrant, tables: list[Table], total: Counter[int]
) -> Standing:
    number, own = entrant.number, total[entrant.number]
    is_swiss = tournament.plan.format is Format.SWISS
    buchholz = berger = head_to_head = wins = 0
    for table in tables:
        if is_swiss and (table.is_bye or table.is_forfeit):
            # As in chess, a game that was not played counts as one against an equal.
            scored = points_at(tournament, table, number)
            buchholz += own * _SHARES * bool(scored)
            berger += 2 * own * _SHARES * scored // WIN
            continue
        for other in table.seats:
            if other != number:
                weight = total[other] * _SHARES // (len(table.seats) - 1)
                halves = _halves(table, number, other)
                buchholz += weight
                berger += weight * halves
                head_to_head += halves * (total[other] == own)
        wins += not table.is_bye and points_at(tournament, table, number) == WIN
    return Standing(entrant, own, buchholz / _SHARES, berger / _SHARES / 2, head_to_head, wins)


def _halves(table: Table, number: int, other: int) -> int:
    own, theirs = table.rank_of(number), table.rank_of(other)
    if own == UNPLACED:
        return 0
    return 2 if theirs == UNPLACED or own < theirs else int(own == theirs)
