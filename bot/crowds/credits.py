"""Whom a scorecard names: those who voted most, and those whose votes the AI liked best."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import RowMapping

from bot.accounts.preferences import Preferences
from bot.boards.delivery import Delivery
from bot.boards.store import BoardStore
from bot.crowds import vote_rows
from bot.matches.model import Match, Status
from bot.matches.parts.seats import Player
from bot.matches.store import MatchStore
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.hot_statement import Query
from bot.times import DAY, MINUTE
from bot.workers.ai_worker import AiWorker
from bot.workers.lanes import aside
from engine.coach import review
from engine.coach.reviewer import REVIEW_SECONDS
from engine.game import Seat, State
from engine.search.player import analyse

WEIGH = Kind("weigh votes", first_pause=MINUTE, give_up_after=DAY)
"""Have the AI go through the proposals of the finished match with that number."""
NAMED = 3
WEIGHED_IN_A_TURN = 8
"""Those with the most votes. Any other is weighed only if it is the AI's own choice."""
LONGEST_SECONDS = 0.15
"""For one proposal. Together they get no more than a review does."""


class Credit(NamedTuple):
    player: Player
    figure: int


class Credits(NamedTuple):
    voters: int
    busiest: list[Credit]
    """With their numbers of votes."""
    best: list[Credit]
    """With their accuracy, as a review gives it. Empty until the AI has been through the votes."""


class Crediting:
    def __init__(
        self,
        store: MatchStore,
        boards: BoardStore,
        delivery: Delivery,
        preferences: Preferences,
        worker: AiWorker,
        scheduler: Scheduler,
    ) -> None:
        self._store = store
        self._boards = boards
        self._delivery = delivery
        self._preferences = preferences
        self._worker = worker
        self._scheduler = scheduler
        scheduler.register(WEIGH, self._weigh)

    def follow(self, old: Match | None, new: Match, _quietly: bool) -> Iterator[Query]:
        if new.seats.crowds and new.status is Status.FINISHED and not (old and old.result):
            yield self._scheduler.owing(WEIGH, new.id, None, new.club_id)

    async def of(self, match: Match) -> dict[Seat, Credits]:
        """By the seats of its crowds. It leaves out one that nobody voted for."""
        async with self._store.db.read_at_length() as conn:
            rows = await vote_rows.careers(conn, match.id)
        sides = {seat: [row for row in rows if row["seat"] == seat] for seat in match.seats.crowds}
        return {seat: await self._credits(own) for seat, own in sides.items() if own}

    async def _credits(self, rows: Sequence[RowMapping]) -> Credits:
        """One lucky vote earns nothing: it takes half as many as the busiest voter's."""
        most = max(row["weighed"] for row in rows)
        steady = [row for row in rows if row["weighed"] and 2 * row["weighed"] >= most]
        busiest = sorted(rows, key=lambda row: -row["votes"])[:NAMED]
        best = sorted(steady, key=lambda row: -row["accuracy"])[:NAMED]
        return Credits(
            len(rows),
            [await self._credit(row, row["votes"]) for row in busiest],
            [await self._credit(row, round(row["accuracy"])) for row in best],
        )

    async def _credit(self, row: RowMapping, figure: int) -> Credit:
        chosen = (await self._preferences.of_player(row["user_id"])).display_name
        return Credit(Player.person(row["user_id"], row["name"]).named(chosen), figure)

    async def _weigh(self, job: Job) -> None:
        match, turns = await self._store.load(int(job.key)), defaultdict(list)
        async with self._store.db.read_at_length() as conn:
            for row in await vote_rows.voted_for(conn, match.id):
                turns[row["position"], row["ply"]].append(row["move"])
        if not turns:
            return
        searches = sum(min(len(moves), WEIGHED_IN_A_TURN) for moves in turns.values())
        seconds = min(LONGEST_SECONDS, REVIEW_SECONDS / searches)
        states, found = await aside(list, match.record.states()), {}
        for (position, ply), moves in turns.items():
            for move, accuracy in (await self._turn(match, states[ply], moves, seconds)).items():
                found[position, move] = accuracy
        async with self._store.db.write(durable=False) as conn:
            await vote_rows.weigh(conn, match.id, found)
        for board in await self._boards.of_match(match.id):
            await self._delivery.redraw(board)

    async def _turn(
        self, match: Match, state: State, moves: Sequence[str], seconds: float
    ) -> dict[str, float]:
        found: dict[str, float] = {}
        for move in moves[:WEIGHED_IN_A_TURN]:
            if move not in found:
                job = review.Job(state, seconds, state.parse_move(move))
                analysis = await self._worker.run(
                    analyse, *job, setup=match.setup, owner=match.club_id or 0, live=False
                )
                found[move] = review.accuracy_of([review.cost_of(job, analysis)]) or 0
                if str(analysis.best) in moves:
                    found[str(analysis.best)] = 100
        return found
