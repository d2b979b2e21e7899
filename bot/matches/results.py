"""How a match ends, and how its seats rank."""

from collections.abc import Sequence
from dataclasses import replace

from bot.matches.model import Match, Status
from bot.matches.parts.offers import Offers
from bot.matches.parts.result import MatchEnding, Result
from engine.game import Ending, Outcome, Seat


def by_the_rules(match: Match, outcome: Outcome, now: float) -> Match:
    ranks = _ranks(match, match.state.standings())
    winners = Result(outcome.ending, now, ranks).winners
    stands = winners == outcome.winners or (len(winners) > 1 and winners <= outcome.winners)
    return _finish(match, outcome.ending if stands else MatchEnding.BEST_REMAINING, ranks, now)


def shared_by_those_in(match: Match, ending: MatchEnding, now: float) -> Match:
    return _finish(match, ending, _ranks(match, [()] * len(match.players)), now)


def close(match: Match, ending: MatchEnding, now: float) -> Match:
    """End an open match or lobby with no winner and no loser."""
    if match.ended_at is not None:
        return match
    return _ended(match, Result(ending, now), Status.CLOSED).with_stakes(rated=False)


def call_off(match: Match, ending: MatchEnding, seat: Seat | None, now: float) -> Match:
    return close(match, ending, now).with_result(called_off_by=seat)


def _ranks(match: Match, standings: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """Those who left rank below everyone still in, and the first to leave ranks last."""
    keys = [
        (0, player.departure_order) if player.departure else (1, *standing)
        for player, standing in zip(match.players, standings, strict=True)
    ]
    return tuple(1 + sum(other > key for other in keys) for key in keys)


def _finish(
    match: Match, ending: Ending | MatchEnding, ranks: tuple[int, ...], now: float
) -> Match:
    return _ended(match, Result(ending, now, ranks, match.state.scores()), Status.FINISHED)


def _ended(match: Match, result: Result, status: Status) -> Match:
    return replace(match, result=result, status=status, offers=Offers())
