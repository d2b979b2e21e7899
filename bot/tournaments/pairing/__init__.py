"""Who meets whom. The same tournament always gives the same round."""

import math

from bot.tournaments import bracket
from bot.tournaments.model import Format, Round, Table, Tournament
from bot.tournaments.pairing import groups, knockout, round_robin, swiss
from bot.tournaments.pairing.history import History

_FEWEST_SWISS_ROUNDS = 3
_MOST_GROUP_ROUNDS = 5


def count_rounds(tournament: Tournament) -> int | None:
    """For a tournament that is about to start. None where only play can tell."""
    plan, players = tournament.plan, len(tournament.seeded)
    halvings, all_meet = math.ceil(math.log2(players)), players - 1 + players % 2
    if plan.format is Format.KNOCKOUT:
        return knockout.count_group_rounds(players, plan.seats) if plan.has_groups else halvings
    if plan.format is Format.ROUND_ROBIN:
        return None if plan.has_groups else all_meet
    usual = max(_FEWEST_SWISS_ROUNDS, halvings)
    if plan.has_groups:
        return plan.rounds or min(usual, _MOST_GROUP_ROUNDS)
    return min(plan.rounds or usual, all_meet)


def has_another_round(tournament: Tournament) -> bool:
    """After a round. A Swiss may yet find that everyone who is left has met."""
    if tournament.plan.format is Format.KNOCKOUT:
        return not bracket.is_final(tournament.tables) and len(bracket.still_in(tournament)) > 1
    if tournament.last_round is None:
        return not _have_all_met(tournament)
    return len(tournament.rounds) < tournament.last_round


def next_round(tournament: Tournament) -> Round:
    """Empty if there is nobody to pair. It may take a second, so keep it off the event loop."""
    plan = tournament.plan
    if len(tournament.present) < 2:
        return ()
    if plan.format is Format.KNOCKOUT:
        seatings = knockout.pair(tournament, History(tournament))
    elif plan.has_groups:
        seatings = groups.pair(tournament, History(tournament))
    elif plan.format is Format.SWISS:
        seatings = swiss.pair(tournament, History(tournament))
    else:
        seatings = round_robin.pair(tournament)
    tables, number = [], 0
    for seats in seatings:
        number += len(seats) > 1
        tables.append(
            Table(seats, number) if len(seats) > 1 else Table(seats, 0, (1,) * len(seats))
        )
    return tuple(tables)


def _have_all_met(tournament: Tournament) -> bool:
    met: dict[int, set[int]] = {number: {number} for number in tournament.by_number}
    for table in tournament.all_tables():
        for number in table.seats:
            met[number].update(table.seats)
    present = {entrant.number for entrant in tournament.present}
    return all(present <= met[number] for number in present)
