"""Keeps what a review says of the player who asked for it, and tells them what to work on."""

from bot.coach import reports
from bot.coach.improving import drill_rows, game_rows
from bot.coach.improving.drill import AFTER_A_MISS, GRADES, Drill, Key
from bot.coach.improving.figures import Figures, Played, Tally, figures_of
from bot.coach.own_moves import OwnReview
from bot.storage.database import Database
from bot.times import Now
from bot.workers.lanes import aside
from engine.coach.games import explainer
from engine.coach.reasons import Phase
from engine.registry import GAMES


class Insights:
    def __init__(self, db: Database, now: Now) -> None:
        self._db = db
        self._now = now

    async def on_review(self, own: OwnReview) -> None:
        """It may be told of one game many times, and keeps the first."""
        db, user_id, game, now = self._db, own.user_id, own.record.setup.game, self._now()
        if await game_rows.is_known(db, user_id, own.match.id):
            return
        played, drills = await aside(_played, own, now), await aside(_drills, own, now)
        async with db.write() as conn:
            if await game_rows.add(db, conn, user_id, game, played) and drills:
                await drill_rows.add(conn, user_id, drills, now)

    async def of(self, user_id: int) -> list[Figures]:
        """For each game."""
        return [figures_of(it, await game_rows.latest(self._db, user_id, it)) for it in GAMES]


def _played(own: OwnReview, now: float) -> Played:
    states, phase_of = list(own.record.states()), explainer(own.record.setup.game).phase
    accuracies: dict[Phase, list[float]] = {phase: [] for phase in Phase}
    for move in own.moves:
        accuracies[phase_of(states[move.ply])].append(move.accuracy)
    phases = {phase: Tally(len(each), sum(each)) for phase, each in accuracies.items()}
    missed = tuple(move.kind.name for move in own.moves if move.kind)
    return Played(own.match.id, own.match.ended_at or now, phases, missed)


def _drills(own: OwnReview, now: float) -> dict[str, Drill]:
    """The review has just shown the answers, so they are first asked the next day."""
    return {
        reports.digest_of(own.record.until(move.ply)): Drill(
            Key(own.match.id, move.ply), own.record.setup.game, own.digest, now + AFTER_A_MISS
        )
        for move in own.moves
        if move.grade in GRADES
    }
