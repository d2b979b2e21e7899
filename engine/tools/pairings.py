"""The games of an arena match: who sits where, after which opening, and how one is played."""

import time
from dataclasses import dataclass, field, replace
from random import Random
from statistics import fmean

from engine.errors import RefusalError
from engine.game import Move, Seat, Setup, State
from engine.record import Record
from engine.tools.client import EngineFaultError
from engine.tools.contestants import Contestant, OwnPlayer, ProtocolPlayer
from engine.tools.selfplay import SEEDS, random_opening

A, B = 0, 1
_TRIES_FOR_A_NEW_OPENING = 20


@dataclass(frozen=True, slots=True)
class Match:
    setup: Setup
    sides: tuple[Contestant, Contestant]
    """A takes one seat, and B all the others."""
    allied: bool
    timeout: float


@dataclass(frozen=True, slots=True)
class Pairing:
    match: Match
    opening: tuple[Move, ...]
    seat_of_a: Seat
    seed: int


@dataclass(slots=True)
class GameResult:
    match: Match
    record: Record
    seat_of_a: Seat
    winners: frozenset[Seat] = frozenset()
    ahead: float = 0.0
    """The share of B's seats that A finished ahead of. A tie counts half."""
    fault: str | None = None
    """Why the game was forfeited. Such a game has no winners, and is left out of every score."""
    faulty_side: int | None = None
    thinking: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))
    """The seconds of each of A's moves, and of B's."""
    working: tuple[list[float], list[float]] = field(default_factory=lambda: ([], []))
    """The same in processor time."""

    def share_of(self, seat: Seat) -> float:
        return 1 / len(self.winners) if seat in self.winners else 0.0

    @property
    def points(self) -> float:
        """A's share of the win."""
        return self.share_of(self.seat_of_a)


_players: dict[tuple[Contestant, Setup, int], OwnPlayer | ProtocolPlayer] = {}


def pair(match: Match, rounds: int, opening_length: int, seed: int) -> list[Pairing]:
    """Each round is one opening, played with A in every seat."""
    rng = Random(seed)
    used: set[tuple[Move, ...]] = set()
    pairings = []
    for _ in range(rounds):
        for _ in range(_TRIES_FOR_A_NEW_OPENING):
            opening = random_opening(match.setup, opening_length, rng)
            if opening not in used:
                break
        used.add(opening)
        pairings += [
            Pairing(match, opening, seat, rng.randrange(SEEDS)) for seat in match.setup.seats
        ]
    return pairings


def play(pairing: Pairing) -> GameResult:
    """Play one game. Raises EngineFaultError only for an engine that cannot even start."""
    match = pairing.match
    players = [_player(match, side) for side in (A, B)]
    result = GameResult(match, Record(match.setup, pairing.opening), pairing.seat_of_a)
    state = result.record.final_state()
    seats_of_b = frozenset(match.setup.seats) - {pairing.seat_of_a}
    rng = Random(pairing.seed)
    while not state.outcome:
        side = B if state.turn in seats_of_b else A
        options = replace(
            match.sides[side].options(rng.randrange(SEEDS)),
            allies=seats_of_b if match.allied and side == B else frozenset(),
            game=pairing.seed,
        )
        started, worked = time.perf_counter(), players[side].worked()
        try:
            move = players[side].move(result.record, state, options)
            result.thinking[side].append(time.perf_counter() - started)
            result.working[side].append(max(players[side].worked() - worked, 0))
            state = _checked(state, move)
        except EngineFaultError as fault:
            _players.pop((match.sides[side], match.setup, side)).close()
            blame = f"{match.sides[side]} {fault}, after {result.record}"
            return replace(result, fault=blame, faulty_side=side)
        result.record = Record(match.setup, (*result.record.moves, move))
    standings = list(state.standings())
    own = standings.pop(pairing.seat_of_a - 1)
    ahead = fmean((own > other) + (own == other) / 2 for other in standings)
    return replace(result, winners=state.outcome.winners, ahead=ahead)


def _checked(state: State, move: Move) -> State:
    try:
        return state.play(move)
    except RefusalError as refusal:
        raise EngineFaultError(f"played the illegal move {move} ({refusal})") from None


def _player(match: Match, side: int) -> OwnPlayer | ProtocolPlayer:
    """A worker keeps its warmed-up players from game to game."""
    contestant = match.sides[side]
    if (key := (contestant, match.setup, side)) not in _players:
        try:
            _players[key] = (
                OwnPlayer(contestant, match.setup)
                if contestant.is_ours
                else ProtocolPlayer(contestant, match.setup, match.timeout)
            )
        except EngineFaultError as fault:
            raise EngineFaultError(f"{contestant} {fault}") from None
    return _players[key]
