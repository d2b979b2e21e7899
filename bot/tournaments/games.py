"""Between a table and its match: opening it, reading its end, and stopping it."""

from dataclasses import replace

from bot.matches import lobby, results, turns
from bot.matches.model import Match, Status
from bot.matches.parts.options import First
from bot.matches.parts.origin import Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Player
from bot.tournaments import rounds
from bot.tournaments.model import UNPLACED, Attendance, Stage, Table, Tournament


def draft(tournament: Tournament, table: Table, now: float) -> Match:
    players = [
        Player.person(e.user_id, e.name, tournament.club_id)
        for e in map(tournament.by_number.__getitem__, table.seats)
    ]
    options = replace(tournament.plan.options, players=len(players), first=First.ME)
    match = lobby.draft(tournament.club_id, options, players, now, Source.TOURNAMENT, tournament.id)
    return lobby.start(match, now)


def read_end(tournament: Tournament, match: Match) -> Tournament:
    table = next((table for table in tournament.all_tables() if table.match_id == match.id), None)
    if table is None or not table.is_live or match.result is None:
        return tournament
    if table.ranks is not None or tournament.stage is not Stage.RUNNING:
        return tournament.with_table(table, is_live=False)
    ranks = list(match.result.ranks or [UNPLACED] * len(table.seats))
    for index, player in enumerate(match.players):
        entrant = tournament.by_number[table.seats[index]]
        if player.no_show or entrant.presence is Attendance.REMOVED:
            ranks[index] = UNPLACED
            if entrant.is_in and player.departure is Departure.OUT_OF_TIME:
                entrant = replace(entrant, presence=Attendance.ABSENT)
        tournament = tournament.with_entrant(entrant, name=entrant.name and player.name)
    is_forfeit = (
        len(table.seats) == 2 and bool(match.seats.departed) and not match.everyone_has_moved
    )
    # A removed player may have played on and won, and their place goes to the next.
    places = tuple(rank and 1 + sum(UNPLACED < other < rank for other in ranks) for rank in ranks)
    return rounds.with_result(tournament, table, places, is_forfeit=is_forfeit)


def is_overtaken(tournament: Tournament, table: Table) -> bool:
    """Whether something in the tournament may mean that the table's match cannot go on as it is."""
    gone = any(not tournament.by_number[number].is_in for number in table.seats)
    return table.is_live and (gone or table.ranks is not None or tournament.ended_at is not None)


def catch_up(tournament: Tournament, table: Table, match: Match, now: float) -> Match:
    """Close a match that no longer counts, and resign for those who have gone."""
    if match.status is not Status.PLAYING:
        return match
    # Anyone can organise, so an organiser must not be able to save a friend from a rated loss.
    goes_on = match.rated and match.everyone_has_moved
    if table.ranks is not None or tournament.ended_at is not None:
        return match if goes_on else results.close(match, MatchEnding.ENDED_BY_MODERATOR, now)
    for seat, number in enumerate(table.seats, 1):
        entrant = tournament.by_number[number]
        plays_on = entrant.is_in or (goes_on and entrant.presence is Attendance.REMOVED)
        if not plays_on and match.status is Status.PLAYING and seat in match.seats.people:
            match = turns.depart(match, seat, Departure.RESIGNED, now)
    return match
