"""Joining and leaving. Each function takes a tournament and returns the next, or refuses."""

from dataclasses import replace

from bot.refusals import Refused
from bot.tournaments import bracket
from bot.tournaments.model import (
    MOST_PLAYERS,
    Attendance,
    Entrant,
    Format,
    Stage,
    Table,
    Tournament,
)
from bot.tournaments.reasons import Reason


def check_open(tournament: Tournament) -> None:
    if tournament.ended_at is not None:
        raise Refused(Reason.OVER)


def contenders(tournament: Tournament) -> list[Entrant]:
    """Those who have neither left nor been knocked out."""
    if tournament.plan.format is Format.KNOCKOUT and tournament.rounds:
        return [tournament.by_number[number] for number in bracket.still_in(tournament)]
    return tournament.present


def contender(tournament: Tournament, user_id: int) -> Entrant:
    check_open(tournament)
    entrant = tournament.entrant_of(user_id)
    if entrant is None or entrant not in contenders(tournament):
        raise Refused(Reason.NOT_IN)
    return entrant


def live_tables_of(tournament: Tournament, user_id: int) -> list[Table]:
    """Also of a player who is out, and of a tournament that is over: their rated game goes on."""
    entrant = tournament.entrant_of(user_id)
    return [table for table in tournament.live_tables if entrant and entrant.number in table.seats]


def takes_entries(tournament: Tournament, *, returning: bool = False) -> bool:
    """A round robin has a place only for those in its schedule."""
    if tournament.stage is not Stage.RUNNING:
        return tournament.stage is Stage.SIGN_UP
    kind = tournament.plan.format
    has_place = kind is Format.SWISS or (returning and kind is Format.ROUND_ROBIN)
    return has_place and len(tournament.rounds) != tournament.last_round


def join(tournament: Tournament, user_id: int, name: str) -> Tournament:
    check_open(tournament)
    known = tournament.entrant_of(user_id)
    if known and known.presence is Attendance.REMOVED:
        raise Refused(Reason.WAS_REMOVED)
    if known and known.is_in:
        raise Refused(Reason.IN_ALREADY)
    if not takes_entries(tournament, returning=known is not None):
        raise Refused(Reason.ENTRY_CLOSED)
    if known:
        return tournament.with_entrant(known, presence=Attendance.IN, name=name)
    taken = len(tournament.seeded or tournament.present)
    if taken >= MOST_PLAYERS:
        raise Refused(Reason.FULL, limit=MOST_PLAYERS)
    seed = taken + 1 if tournament.stage is Stage.RUNNING else 0
    entrant = Entrant(tournament.entries + 1, user_id, name, seed)
    return replace(tournament, entrants=(*tournament.entrants, entrant), entries=entrant.number)


def leave(tournament: Tournament, user_id: int) -> Tournament:
    entrant = contender(tournament, user_id)
    if tournament.stage is Stage.SIGN_UP:
        others = tuple(other for other in tournament.entrants if other is not entrant)
        return replace(tournament, entrants=others)
    return tournament.with_entrant(entrant, presence=Attendance.LEFT)
