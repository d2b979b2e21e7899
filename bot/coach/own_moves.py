"""What a review of a match says of one person's own moves."""

from typing import NamedTuple

from bot.coach.reports import Report
from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from engine.coach.reasons import ReasonKind
from engine.coach.review import Grade, Review, accuracy_of
from engine.game import Move, Seat
from engine.record import Record


class OwnMove(NamedTuple):
    ply: int
    """The number of moves before it."""
    played: Move
    loss: float
    accuracy: float
    grade: Grade | None = None
    """This and the rest are set only for a mistake that the review marks."""
    better: Move | None = None
    kind: ReasonKind | None = None


class OwnReview(NamedTuple):
    user_id: int
    match: Match
    seat: Seat
    digest: str
    record: Record
    accuracy: float
    moves: tuple[OwnMove, ...]


class Partner(NamedTuple):
    """A partner's share of their seat's review."""

    seat: Seat
    chair: Chair
    plies: tuple[int, ...]
    accuracy: float | None


def partners_in(match: Match | None, review: Review) -> list[Partner]:
    """Seat by seat. Empty unless pairs played."""
    if match is None:
        return []
    found = []
    for seat, player in enumerate(match.players, 1):
        chosen = player.pair.plies if player.pair else ()
        for chair, plies in zip(match.seats.chairs_at(seat), chosen, strict=False):
            costs = [cost for ply, cost in enumerate(review.costs) if ply in plies]
            accuracy = accuracy_of([cost for cost in costs if cost is not None])
            found.append(Partner(seat, chair, plies, accuracy))
    return found


def own_plies(match: Match, user_id: int) -> list[int]:
    """Before each move that the person chose. It replays the match: keep it off the event loop."""
    *states, _end = match.record.states()
    return [state.ply for state in states if match.chose(user_id, state) and not state.must_pass()]


def own_review(user_id: int, match: Match, report: Report, plies: list[int]) -> OwnReview:
    """The report must have the notes on the mistakes among those plies."""
    seat, review, moves, costs = match.seat_of(user_id) or 1, report.review, [], []
    for ply in plies:
        loss, cost = review.judgement(ply, seat)
        move = OwnMove(ply, report.record.moves[ply], loss, accuracy_of([cost]) or 0.0)
        if mistake := review.mistake_at(ply):
            kind = report.notes[ply].reason.kind
            move = move._replace(grade=mistake.grade, better=mistake.better, kind=kind)
        moves.append(move)
        costs.append(cost)
    accuracy = accuracy_of(costs) if review.costs else review.accuracy[seat - 1]
    return OwnReview(
        user_id, match, seat, report.digest, report.record, accuracy or 0.0, tuple(moves)
    )
