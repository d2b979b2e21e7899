"""Gathering players and starting. A challenge is a lobby with a seat kept for one person."""

import random
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.clocks.clock import Clock, SeatTime
from bot.clocks.controls import suits
from bot.matches import crowd_seats, handicaps, reminders, results, teams, turns
from bot.matches.model import Match, Status
from bot.matches.parts.news import NewsKind
from bot.matches.parts.options import First, Options, SideKind
from bot.matches.parts.origin import Origin, Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Machine, Phase, Player, Seats
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.version import VERSION
from engine.game import Seat, Setup
from engine.registry import GAMES, make_setup


def draft(
    club_id: int | None,
    options: Options,
    players: Sequence[Player],
    now: float,
    source: Source = Source.LOBBY,
    tournament_id: int | None = None,
) -> Match:
    return Match(
        origin=Origin(source, club_id, now, VERSION, tournament_id),
        options=options,
        seats=Seats(tuple(players)),
        setup=_setup(options, options.players or 2),
        clock=Clock(now, seen_at=now),
    )


def is_for_pairs(match: Match) -> bool:
    return match.options.side is SideKind.PAIR


def capacity(match: Match) -> int:
    return teams.PLACES if is_for_pairs(match) else max(_seat_counts(match))


def is_full(match: Match) -> bool:
    return len(match.players) >= capacity(match)


def host(match: Match) -> Seat:
    return match.seats.people[0]


def invitee(match: Match) -> Seat | None:
    return next((seat for seat, p in enumerate(match.players, 1) if p.invited), None)


def can_start(match: Match) -> bool:
    if is_for_pairs(match):
        return teams.are_even(match.players) and invitee(match) is None
    return len(match.players) in _seat_counts(match) and invitee(match) is None


def setups_ahead(match: Match, joining: int = 0) -> list[Setup]:
    """What a lobby may start as, with its present options, once so many more have joined."""
    options, seated = match.options, len(match.players) + joining
    return [
        make_setup(options.game, count, options.rules, options.switches)
        for count in _seat_counts(match)
        if count * (2 if is_for_pairs(match) else 1) >= seated
    ]


def can_be_rated(match: Match) -> bool:
    """By its kind. The club may still object to these players."""
    among_people = not any(player.is_machine for player in match.players)
    has_a_pool = match.club_id is not None or match.origin.source is Source.SEEK
    return among_people and has_a_pool and not (match.options.is_practice or match.is_apart)


def accept(match: Match, player: Player, now: float) -> Match:
    _check_open(match)
    seat = invitee(match)
    if seat is None or match.player(seat).user_id != player.user_id:
        raise Refused(Reason.NOT_CHALLENGED)
    match = match.with_player(seat, replace(player, team=match.player(seat).team))
    return _start_by(match, player.user_id, now) if can_start(match) else _touched(match, now)


def join(match: Match, player: Player, now: float, team: int = 0) -> Match:
    """Someone who is seated already changes to that team."""
    _check_open(match)
    team = team if is_for_pairs(match) and team in teams.TEAMS else 0
    if player.user_id is not None and (seat := match.seat_of(player.user_id)):
        if team in (0, match.player(seat).team):
            raise Refused(Reason.SEATED_ALREADY)
        return _touched(match.with_players(teams.with_change(match.players, seat - 1, team)), now)
    if is_full(match):
        raise Refused(Reason.NO_FREE_SEAT)
    players = [*match.players, player]
    if is_for_pairs(match):
        players = teams.with_newcomer(match.players, player, team)
    joined = _touched(match.with_players(players), now)
    is_called = any(news.kind is NewsKind.LOBBY_READY for news in match.feed.news)
    if player.user_id and can_start(joined) and (is_full(joined) or not is_called):
        return joined.with_news(NewsKind.LOBBY_READY, host(joined))
    return joined


def leave(match: Match, user_id: int, now: float) -> Match:
    """Give up a seat. In a challenge this declines it, or withdraws it."""
    _check_open(match)
    seat = match.seat_of(user_id)
    if seat is None:
        raise Refused(Reason.NOT_SEATED)
    if seat == invitee(match):
        return results.close(match, MatchEnding.DECLINED, now)
    if invitee(match) or match.seats.people == (seat,):
        return results.close(match, MatchEnding.CANCELLED, now)
    return _without(match, seat, now)


def add_ai(match: Match, user_id: int, machine: Machine, now: float, team: int = 0) -> Match:
    check_host(match, user_id)
    return join(match, Player.ai(machine), now, team)


def remove_ai(match: Match, user_id: int, now: float) -> Match:
    check_host(match, user_id)
    seats = [seat for seat, player in enumerate(match.players, 1) if player.is_machine]
    if not seats:
        raise Refused(Reason.NO_AI_TO_REMOVE)
    return _without(match, seats[-1], now)


def ally(match: Match, user_id: int, seats: Collection[Seat], now: float) -> Match:
    check_host(match, user_id)
    if match.options.side:
        raise Refused(Reason.NOT_ALLOWED_HERE)
    if len(seats) == 1:
        raise Refused(Reason.ALLIANCE_OF_ONE)
    players = tuple(
        replace(player, allied=player.is_machine and seat in seats)
        for seat, player in enumerate(match.players, 1)
    )
    return _touched(match.with_players(players), now)


def configure(match: Match, user_id: int, options: Options, now: float) -> Match:
    check_host(match, user_id)
    old = match.options
    if old.is_practice and (options.rules, options.switches) != (old.rules, old.switches):
        raise Refused(Reason.RULES_FIXED)
    if old.is_practice and handicaps.value_of(options.handicap) != handicaps.value_of(old.handicap):
        raise Refused(Reason.RULES_FIXED)
    if not suits(options.clock, options.game):
        raise Refused(Reason.NO_SUCH_CLOCK)
    if options.side is old.side is SideKind.CROWD:
        crowd_seats.check_clock(options.clock)
    changed = replace(match, options=replace(options, side=old.side))
    return _touched(with_side(changed, options.side), now)


def with_side(match: Match, side: SideKind | None) -> Match:
    """The lobby, for another way of holding its seats."""
    options = match.options
    if side is options.side:
        return match
    if side is SideKind.CROWD:
        match = crowd_seats.lobby_for_a_crowd(match)
        options = match.options
    elif options.side is SideKind.CROWD:  # Its code was meant for a channel.
        match = replace(match, origin=replace(match.origin, invitation=None))
    players = [replace(player, team=0) for player in match.players]
    if side is SideKind.PAIR:
        if options.is_practice and options.players != 2:
            raise Refused(Reason.PAIRS_NEED_TWO_SEATS)
        players = teams.dealt(players)
    elif len(players) > (options.players or len(players)):
        if options.is_practice:
            raise Refused(Reason.TOO_MANY_SEATED)
        options = replace(options, players=None)
    changed = replace(match.with_players(players), options=replace(options, side=side))
    return _touched(changed, match.clock.began_at)


def start_by(match: Match, user_id: int, now: float) -> Match:
    """Once it is full, or its host has kept them waiting, anyone seated may start it."""
    _check_open(match)
    kept_waiting = now >= match.clock.began_at + reminders.AWAY_AFTER
    if not (match.seat_of(user_id) and (is_full(match) or kept_waiting)):
        check_host(match, user_id)
    if not can_start(match):
        is_uneven = is_for_pairs(match) and is_full(match) and not invitee(match)
        raise Refused(Reason.SIDES_UNEVEN if is_uneven else Reason.SEATS_EMPTY)
    return _start_by(match, user_id, now)


def start(match: Match, now: float) -> Match:
    """Seat the players as `first` asks, and begin."""
    match = replace(handicaps.ready(_touched(match, now)), moves=match.options.opening)
    if match.options.side is SideKind.CROWD:
        match = crowd_seats.seated(match)
    order = list(match.players)
    hosting = order.pop(host(match) - 1)
    order.insert(len(order) if match.options.first is First.LAST else 0, hosting)
    if match.options.first is First.RANDOM:
        random.shuffle(order)
    if is_for_pairs(match):
        order = teams.paired(order, last=hosting.team if match.options.first is First.LAST else 0)
    # After a pasted record the seat that moves first need not be seat 1.
    shift = (match.state.turn or 1) - 1
    return _begin(match, order[len(order) - shift :] + order[: len(order) - shift], now)


def start_as_seated(match: Match, now: float) -> Match:
    return _begin(match, match.players, now)


def sequel(match: Match, now: float) -> Match:
    """The same players and settings again. After a result with no handicap, the next one starts."""
    players = [replace(_afresh(p, match), allied=p.allied) for p in match.players]
    handicap, rotates = handicaps.of_sequel(match)
    if rotates:
        starter = players.pop(0)
        players.append(teams.pair_of(*starter.members[::-1]) if starter.pair else starter)
    options = replace(match.options, players=len(players), handicap=handicap)
    return _begin(draft(match.club_id, options, players, now, match.origin.source), players, now)


def _afresh(player: Player, match: Match) -> Player:
    if player.crowd:
        return Player(replace(player.crowd, phase=Phase.OPEN))
    if player.pair:
        return teams.pair_of(*(_afresh(partner, match) for partner in player.members))
    if player.engine:
        return Player.ai(player.engine)
    if (level := player.own_level) is None:
        return Player.person(player.user_id, player.name, player.way)
    return Player.ai((level.above or level) if match.result and match.result.climbs else level)


def _start_by(match: Match, user_id: int | None, now: float) -> Match:
    """A first mover who was kept waiting may have looked away, and their clock now runs."""
    started = start(match, now)
    waited = now >= match.clock.began_at + reminders.AWAY_AFTER
    if match.origin.source is Source.LOBBY and match.seat_of(user_id or 0) != host(match):
        waited = True
    if not (waited and match.options.clock and started.mover):
        return started
    return started if started.is_turn_of(user_id or 0) else reminders.with_notice(started, now)


def _begin(match: Match, players: Sequence[Player], now: float) -> Match:
    started = replace(
        match,
        status=Status.PLAYING,
        seats=Seats(tuple(players)),
        moves=match.options.opening,
        stakes=replace(match.stakes, rated=can_be_rated(match)),
        clock=Clock(now, seats=(SeatTime(),) * len(players)),
        started_at=now,
    )
    return turns.begin_turn(started, now)


def _without(match: Match, seat: Seat, now: float) -> Match:
    players = match.players[: seat - 1] + match.players[seat:]
    if sum(player.allied for player in players) == 1:
        players = tuple(replace(player, allied=False) for player in players)
    return _touched(match.with_players(players), now)


def _touched(match: Match, now: float) -> Match:
    """Put off the lobby's expiry, and keep its set-up in step with its seats and options."""
    options, counts = match.options, _seat_counts(match)
    players = min((count for count in counts if count >= len(match.players)), default=counts[-1])
    handicaps.check_seats(options.handicap, 2 if is_for_pairs(match) else len(match.players))
    return replace(match, setup=_setup(options, players), clock=Clock(now, seen_at=now))


def _setup(options: Options, players: int) -> Setup:
    handicaps.check_seats(options.handicap, players)
    size = options.handicap.size if options.handicap else 0
    return make_setup(
        options.game, players, options.rules, options.switches, options.position, size
    )


def _seat_counts(match: Match) -> Sequence[int]:
    """The numbers of seats that the game may still have."""
    options = match.options
    fixed = 2 if is_for_pairs(match) else options.players or (options.handicap and 2)
    return (fixed,) if fixed else GAMES[options.game].player_counts


def _check_open(match: Match) -> None:
    if match.started_at is not None:
        raise Refused(Reason.STARTED_ALREADY)
    if match.result and match.result.ending is MatchEnding.EXPIRED:
        raise Refused(Reason.INVITATION_EXPIRED)
    if match.status is not Status.LOBBY:
        raise Refused(Reason.INVITATION_CLOSED)
    if match.seek:
        raise Refused(Reason.A_SEEK)


def check_host(match: Match, user_id: int) -> None:
    _check_open(match)
    if match.seat_of(user_id) != host(match):
        raise Refused(Reason.NOT_HOST)
