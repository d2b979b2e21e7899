"""The course of a tournament. Each function takes one and returns the next."""

import random
from collections.abc import Mapping
from dataclasses import replace

from bot.times import DAY, HOUR, MINUTE
from bot.tournaments import bracket, pairing, start_times
from bot.tournaments.model import (
    FEWEST_PLAYERS,
    UNPLACED,
    AnnouncementKind,
    CallOff,
    Round,
    Stage,
    Table,
    Tournament,
)

BREAK_SECONDS = 20
"""Between rounds, to see the standings and to join or leave."""
REMINDER_SECONDS = 10 * MINUTE
TOO_SOON_TO_REMIND = 3 * REMINDER_SECONDS
WAIT_FOR_PLAYERS = 10 * MINUTE
LATEST_START = 2 * HOUR
"""After that much downtime, the players of a live clock are no longer waiting."""
SIGN_UP_LIFETIME = 7 * DAY
MOST_EMPTY_WEEKS = 3


def start(tournament: Tournament, ratings: Mapping[int, float], now: float) -> Tournament:
    """Seed by rating, and equals in a random order. The first round is then due."""
    field = tournament.present
    random.Random(tournament.created_at).shuffle(field)
    field.sort(key=lambda entrant: -ratings.get(entrant.user_id or 0, 0))
    seeded = {entrant.number: replace(entrant, seed=seed) for seed, entrant in enumerate(field, 1)}
    tournament = replace(tournament, entrants=tuple((tournament.by_number | seeded).values()))
    last_round = pairing.count_rounds(tournament)
    return replace(tournament, stage=Stage.RUNNING, last_round=last_round, next_round_at=now)


def keep_time(tournament: Tournament, ratings: Mapping[int, float], now: float) -> Tournament:
    """Do what the time calls for, except to pair a round."""
    if tournament.stage is Stage.RUNNING:
        if tournament.paused_until is not None and tournament.paused_until <= now:
            tournament = resumed(tournament, now)
        return settled(tournament, now)
    if tournament.stage is not Stage.SIGN_UP:
        return tournament
    starts_at = tournament.plan.starts_at
    if starts_at is None:
        expired = now >= tournament.created_at + SIGN_UP_LIFETIME
        return call_off(tournament, CallOff.EXPIRED, now) if expired else tournament
    if now < starts_at:
        if _reminder_time(tournament, starts_at) > now:
            return tournament
        return replace(tournament, is_reminded=True).with_announcement(AnnouncementKind.STARTS_SOON)
    if len(tournament.present) < FEWEST_PLAYERS:
        waited = now >= starts_at + WAIT_FOR_PLAYERS
        return call_off(tournament, CallOff.TOO_FEW, now) if waited else tournament
    if tournament.plan.is_live and now > starts_at + LATEST_START:
        return call_off(tournament, CallOff.MISSED, now)
    return start(tournament, ratings, now)


def next_look(tournament: Tournament, now: float) -> float | None:
    """When `keep_time` or the next round will have something to do."""
    if tournament.stage is Stage.RUNNING:
        return tournament.paused_until or tournament.next_round_at
    if tournament.stage is not Stage.SIGN_UP:
        return None
    starts_at = tournament.plan.starts_at
    if starts_at is None:
        return tournament.created_at + SIGN_UP_LIFETIME
    if now >= starts_at and len(tournament.present) < FEWEST_PLAYERS:
        return starts_at + WAIT_FOR_PLAYERS
    return min(starts_at, _reminder_time(tournament, starts_at))


def is_round_due(tournament: Tournament, now: float) -> bool:
    waiting = tournament.stage is Stage.RUNNING and tournament.paused_until is None
    return waiting and tournament.next_round_at is not None and tournament.next_round_at <= now


def begin_round(tournament: Tournament, tables: Round, now: float) -> Tournament:
    if not tables:
        return _finish(tournament, now)
    rounds = (*tournament.rounds, tables)
    begun = replace(tournament, rounds=rounds, next_round_at=None)
    return settled(begun.with_announcement(AnnouncementKind.ROUND, len(rounds)), now)


def with_result(
    tournament: Tournament, table: Table, ranks: tuple[int, ...], *, is_forfeit: bool
) -> Tournament:
    if not is_forfeit and bracket.needs_replay(tournament, table, ranks):
        seats = (*table.seats[1:], table.seats[0])
        again = {"match_id": None, "is_live": False, "is_called": False, "is_replay": True}
        return tournament.with_table(table, seats=seats, **again)
    return tournament.with_table(table, ranks=ranks, is_forfeit=is_forfeit, is_live=False)


def settled(tournament: Tournament, now: float) -> Tournament:
    """Take those who have gone from tables not yet open, and see whether the round is over."""
    if tournament.stage is not Stage.RUNNING or tournament.next_round_at is not None:
        return tournament
    for table in tournament.tables:
        here = tuple(number for number in table.seats if tournament.by_number[number].is_in)
        if not table.needs_match or here == table.seats:
            continue
        if len(here) > 1:
            tournament = tournament.with_table(table, seats=here)
        else:
            ranks = tuple(1 if number in here else UNPLACED for number in table.seats)
            tournament = tournament.with_table(table, ranks=ranks, is_forfeit=True)
    if any(table.ranks is None for table in tournament.tables):
        return tournament
    if not pairing.has_another_round(tournament):
        return _finish(tournament, now)
    return replace(tournament, next_round_at=now + BREAK_SECONDS)


def resumed(tournament: Tournament, now: float) -> Tournament:
    next_round_at = None if tournament.next_round_at is None else now + BREAK_SECONDS
    return replace(tournament, paused_until=None, next_round_at=next_round_at)


def call_off(tournament: Tournament, why: CallOff, now: float) -> Tournament:
    if tournament.ended_at is not None:
        return tournament
    ended = _ended(tournament, Stage.CALLED_OFF, now)
    return replace(ended, call_off=why).with_announcement(AnnouncementKind.CALLED_OFF)


def next_week(tournament: Tournament) -> Tournament | None:
    """The sign-up that follows a weekly tournament which has ended."""
    plan, ended_at = tournament.plan, tournament.ended_at
    empty_weeks = tournament.empty_weeks + 1 if tournament.call_off is CallOff.TOO_FEW else 0
    has_no_place = tournament.call_off in (CallOff.UNREACHABLE, CallOff.NOT_ALLOWED)
    stops = has_no_place or empty_weeks >= MOST_EMPTY_WEEKS
    if stops or not plan.weekly or plan.starts_at is None or ended_at is None:
        return None
    first = plan.first_start or plan.starts_at
    starts_at = start_times.week_after(first, plan.time_zone, max(ended_at, plan.starts_at))
    return Tournament(
        club_id=tournament.club_id,
        place_id=tournament.place_id,
        language=tournament.language,
        plan=replace(plan, starts_at=starts_at, first_start=first),
        organiser_id=tournament.organiser_id,
        empty_weeks=empty_weeks,
        created_at=ended_at,
    )


def _reminder_time(tournament: Tournament, starts_at: float) -> float:
    """Infinite if none is due. Those who have only just joined need none."""
    is_soon = starts_at - tournament.created_at < TOO_SOON_TO_REMIND
    if tournament.is_reminded or is_soon:
        return float("inf")
    return starts_at - REMINDER_SECONDS


def _finish(tournament: Tournament, now: float) -> Tournament:
    if not tournament.rounds:
        return call_off(tournament, CallOff.TOO_FEW, now)
    return _ended(tournament, Stage.FINISHED, now).with_announcement(AnnouncementKind.FINISHED)


def _ended(tournament: Tournament, stage: Stage, now: float) -> Tournament:
    return replace(tournament, stage=stage, ended_at=now, next_round_at=None, paused_until=None)
