"""Reviews whose mistakes are given, and not searched for."""

from collections.abc import Mapping

from bot.coach import reports
from bot.coach.own_moves import OwnReview, own_plies, own_review
from bot.coach.reports import Report
from bot.matches.model import Match
from bot.services import Services
from engine.coach.hints import explain
from engine.coach.review import Mistake, Note, Review
from engine.record import Record


async def plant(services: Services, record: Record, losses: Mapping[int, float]) -> Report:
    """`losses` by ply. The better move is always the first other one."""
    states, players = list(record.states()), record.setup.players
    mistakes, notes = [], {}
    for ply, loss in losses.items():
        state, played = states[ply], record.moves[ply]
        better = next(move for move in state.legal_moves() if move != played)
        mistakes.append(Mistake(ply, state.turn or 1, played, better, loss))
        notes[ply] = Note((played,), explain(state, (better,)))
    costs = tuple(losses.get(ply, 0.0) for ply in range(len(record.moves)))
    chances = ((1 / players,) * players,) * len(states)
    review = Review(record.setup, chances, (50,) * players, tuple(mistakes), 0, costs, costs)
    await reports.save(services.db, report := Report(record, review, notes))
    return report


def told(user_id: int, match: Match, report: Report) -> OwnReview:
    return own_review(user_id, match, report, own_plies(match, user_id))
