"""Who may vote, who may see the proposals, and what a count of the votes leads to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.crowds.reasons import CrowdReason
from bot.matches import crowd_seats, timing, turns
from bot.matches.model import Match
from bot.matches.parts.seats import Departure, Phase
from bot.refusals import Outdated, Refused
from engine.game import Seat

RESIGN = "resign"
"""Stands in a vote in place of a move."""
REGULAR_FOR_TURNS = 5
FULL_LENGTH_TURNS = 2
"""A crowd's first turns never close early, so that its regulars can gather."""
SHOWN = 3
_SOONEST_SEEN_SECONDS = 0.3
"""A board may show this long before Discord tells us so."""


class Vote(NamedTuple):
    user_id: int
    name: str
    place_id: int
    move: str
    at: float


class Proposal(NamedTuple):
    move: str
    number: int
    """It counts the turn's proposals as they came, and so stays the same as the votes change."""
    votes: int


class Regulars(NamedTuple):
    total: int = 0
    voted: int = 0
    resigning: int = 0


@dataclass(frozen=True, slots=True)
class Tally:
    proposals: tuple[Proposal, ...] = ()
    """Those that have votes."""
    resigning: int = 0
    earlier_turns: int = 0
    """The crowd's own, as far back as regulars are reckoned."""
    regulars: Regulars = field(default_factory=Regulars)

    @property
    def votes(self) -> int:
        return sum(proposal.votes for proposal in self.proposals) + self.resigning

    @property
    def ranked(self) -> list[Proposal]:
        return sorted(self.proposals, key=lambda proposal: (-proposal.votes, proposal.number))

    @property
    def shown(self) -> list[Proposal]:
        """The leading ones by number, so that no button moves when one overtakes another."""
        return sorted(self.ranked[:SHOWN], key=lambda proposal: proposal.number)

    @property
    def to_resign(self) -> tuple[int, int]:
        """The votes for it that count, and how many it needs. With no regulars, all count."""
        regulars = self.regulars
        given, among = regulars.resigning, regulars.total
        if not among:
            given, among = self.resigning, self.votes
        return given, max(1, -(-2 * among // 3))

    @property
    def may_close_early(self) -> bool:
        return self.earlier_turns >= FULL_LENGTH_TURNS and self.regulars.total > 0

    def verdict(self, *, is_time_up: bool) -> str | None:
        """A move or `RESIGN`. None while the vote has to go on."""
        given, needed = self.to_resign
        if given >= needed and (is_time_up or self.regulars.total):
            return RESIGN
        if not (ranked := self.ranked):
            return None
        leads = len(ranked) == 1 or ranked[0].votes > ranked[1].votes
        all_are_in = self.may_close_early and self.regulars.voted == self.regulars.total
        return ranked[0].move if is_time_up or (all_are_in and leads) else None


def settle(match: Match, tally: Tally, now: float) -> Match:
    """The same match, unless the vote is decided."""
    if not (match.turn and match.crowd):
        return match
    verdict = tally.verdict(is_time_up=match.crowd.phase is Phase.TIME_UP)
    if verdict is None:
        return match
    seat, match = match.turn, crowd_seats.in_phase(match, Phase.OPEN)
    if verdict == RESIGN:
        return turns.depart(match, seat, Departure.RESIGNED, now)
    return turns.play(match, match.position, match.state.parse_move(verdict), now)


def is_time_up(match: Match, at: float) -> bool:
    is_noted = match.crowd is not None and match.crowd.phase is Phase.TIME_UP
    return is_noted or match.clock.used(at) > timing.allowed(match)


def check_open(match: Match, position: int) -> None:
    if match.started_at is not None and (match.result or position != match.position):
        raise Outdated(CrowdReason.VOTE_CLOSED)
    if match.crowd is None:
        raise Refused(CrowdReason.NO_VOTE_NOW)


def check_was_shown(match: Match, at: float) -> None:
    """A typed vote names no position. If it is older than the board, it meant an earlier one."""
    clock = match.clock
    if match.crowd and match.crowd.phase is not Phase.AGAIN and match.position > 1:
        is_on_its_way = clock.seen_at is None and not clock.stops
        if is_on_its_way or at < (clock.seen_at or clock.began_at) - _SOONEST_SEEN_SECONDS:
            raise Outdated(CrowdReason.VOTE_CLOSED)


def objection(
    match: Match, user_id: int, club_id: int | None, side: Seat | None
) -> CrowdReason | None:
    """Why someone in that club, who has voted for that side, has no vote just now."""
    if match.seat_of(user_id):
        return CrowdReason.HOLDS_A_SEAT
    if match.crowd is None or match.crowd.way != club_id:
        return CrowdReason.NO_VOTE_NOW
    return None if side in (None, match.turn) else CrowdReason.OTHER_SIDE


def shows_proposals(match: Match, club_id: int | None, side: Seat | None = None) -> bool:
    """To someone in that club who has voted for that side. With no side, to its whole channel."""
    crowd = match.crowd
    if crowd is None or crowd.way != club_id:
        return False
    return side == match.turn or (side is None and not crowd.team)
