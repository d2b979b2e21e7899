"""Who goes through in a knockout."""

from bot.tournaments.model import UNPLACED, Format, Round, Table, Tournament

THROUGH_FROM_A_GROUP = 2


def is_final(tables: Round) -> bool:
    return len(tables) == 1


def through(tournament: Tournament, tables: Round, table: Table) -> list[int]:
    """Those who won their way on from a table of that round. The higher seed wins a tie."""
    if table.ranks is None:
        return []
    groups = tournament.plan.has_groups
    if any(table.ranks) or table.is_forfeit:
        placed = [number for number in table.seats if table.rank_of(number) != UNPLACED]
    else:
        placed = [number for number in table.seats if table.is_replay]
    placed.sort(key=lambda number: (table.rank_of(number), tournament.by_number[number].seed))
    return placed[: THROUGH_FROM_A_GROUP if groups and not is_final(tables) else 1]


def needs_replay(tournament: Tournament, table: Table, ranks: tuple[int, ...]) -> bool:
    """After a first game with no result, or with a draw that leaves open who goes on."""
    if tournament.plan.format is not Format.KNOCKOUT or table.is_replay:
        return False
    one_goes_on = not tournament.plan.has_groups or is_final(tournament.tables)
    return not any(ranks) or (one_goes_on and ranks.count(1) > 1)


def still_in(tournament: Tournament) -> list[int]:
    """Those who are through or still playing, and have not left."""
    tables = tournament.tables
    standing = [t.seats if t.ranks is None else through(tournament, tables, t) for t in tables]
    return [n for numbers in standing for n in numbers if tournament.by_number[n].is_in]


def champions(tournament: Tournament) -> list[int]:
    """Of a knockout that is over: the winner of the final, or the last player left."""
    tables = tournament.tables
    return through(tournament, tables, tables[0]) if is_final(tables) else still_in(tournament)


def reached(tournament: Tournament) -> dict[int, tuple[int, ...]]:
    """How far each player came. More is better."""
    best = {entrant.number: (0, 0, 0) for entrant in tournament.seeded}
    for index, tables in enumerate(tournament.rounds):
        for table in tables:
            going_on = table.seats if table.ranks is None else through(tournament, tables, table)
            for number in table.seats:
                rank = table.rank_of(number) or len(table.seats) + 1
                best[number] = (index, number in going_on, 0 if number in going_on else -rank)
    return dict(best)
