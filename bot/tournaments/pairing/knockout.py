"""A bracket that keeps the top seeds apart, or groups from which two go on."""

from bot.tournaments import bracket
from bot.tournaments.model import Tournament
from bot.tournaments.pairing import groups
from bot.tournaments.pairing.history import History, Seating


def going_on(sizes: list[int]) -> int:
    """From groups of these sizes."""
    return sum(min(size, bracket.THROUGH_FROM_A_GROUP) for size in sizes)


def count_group_rounds(players: int, preferred: int) -> int:
    sizes = groups.sizes(players, preferred)
    return 1 if len(sizes) == 1 else 1 + count_group_rounds(going_on(sizes), preferred)


def pair(tournament: Tournament, history: History) -> list[Seating]:
    if tournament.rounds and len(bracket.still_in(tournament)) < 2:
        return []
    tables = _groups(tournament) if tournament.plan.has_groups else _pairs(tournament)
    _share_byes(tournament, tables, history)
    return [history.seat(table, index) for index, table in enumerate(tables)]


def _share_byes(tournament: Tournament, tables: list[list[int]], history: History) -> None:
    """Someone due a second bye changes places with the highest seed who has had fewer."""
    for alone in (table for table in tables if len(table) == 1):
        playing = [
            (history.byes[number], tournament.by_number[number].seed, seat, table)
            for table in tables
            for seat, number in enumerate(table)
            if len(table) > 1 and history.byes[number] < history.byes[alone[0]]
        ]
        if playing:
            *_order, seat, table = min(playing)
            alone[0], table[seat] = table[seat], alone[0]


def _pairs(tournament: Tournament) -> list[list[int]]:
    """In the bracket's order. A place that nobody fills gives the other player a bye."""
    if tournament.rounds:
        tables, still_in = tournament.tables, set(bracket.still_in(tournament))
        slots = [[n for n in table.seats if n in still_in] for table in tables]
    else:
        seeded, order = tournament.seeded, [0]
        while len(order) < len(seeded):
            order = [seed for high in order for seed in (high, 2 * len(order) - 1 - high)]
        slots = [[entrant.number for entrant in seeded[seed : seed + 1]] for seed in order]
    return [upper + lower for upper, lower in zip(slots[::2], slots[1::2], strict=True)]


def _groups(tournament: Tournament) -> list[list[int]]:
    """The winners of tables are dealt before the runners-up."""
    players = [entrant.number for entrant in tournament.seeded]
    if tournament.rounds:
        rank = {n: table.rank_of(n) for table in tournament.tables for n in table.seats}
        still_in = set(bracket.still_in(tournament))
        players = sorted((n for n in players if n in still_in), key=rank.__getitem__)
    return groups.dealt(players, groups.sizes(len(players), tournament.plan.seats))
