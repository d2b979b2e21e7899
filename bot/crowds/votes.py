"""Casting and counting votes.

A vote is a row, written while the match is held at the revision that the voter saw. A vote closes
with a change of the match, so each is either in that count or refused.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from bot.background import Background
from bot.boards.delivery import Delivery
from bot.boards.model import Board, Trouble
from bot.boards.store import BoardStore
from bot.crowds import rules, vote_rows
from bot.crowds.ballot_box import BallotBox, Count
from bot.crowds.reasons import CrowdReason
from bot.crowds.recent import Recent
from bot.crowds.rules import RESIGN, Tally, Vote
from bot.matches import crowd_seats, reminders, results, turns
from bot.matches.limits import MAX_MOVE_LENGTH
from bot.matches.model import Match
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Phase
from bot.matches.reasons import Reason
from bot.matches.service import Caller, Guard
from bot.matches.store import MatchStore, Overtaken
from bot.places import Place
from bot.refusals import Outdated, Refused
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.errors import StorageError
from bot.storage.hot_statement import Query
from engine.game import Seat

COUNT = Kind("votes", may_run_early=True)
"""Close the vote in the match with that number if it is decided, and else show how it stands."""
BETWEEN_TALLIES_SECONDS = 3
"""A channel takes five edits in five seconds, and a move and its reply need two of them."""
_TOPIC = "votes"
_TURNS_REMEMBERED = 5000


class Cast(NamedTuple):
    match: Match
    """As it was when the vote came."""
    move: str
    tally: Tally
    is_decided: bool


class Votes:
    def __init__(
        self,
        store: MatchStore,
        guard: Guard,
        boards: BoardStore,
        delivery: Delivery,
        scheduler: Scheduler,
        background: Background,
        broadcast: Callable[[str, str], None],
    ) -> None:
        self._store = store
        self._db = store.db
        self._guard = guard
        self._boards = boards
        self._delivery = delivery
        self._scheduler = scheduler
        self._broadcast = broadcast
        self.recent = Recent(store, boards)
        self._box = BallotBox(background, self._write)
        self._shown_at: LRUCache[tuple[int, int], float] = LRUCache(_TURNS_REMEMBERED)
        self._allowed: LRUCache[tuple[int, int, str], str] = LRUCache(_TURNS_REMEMBERED)
        self.listeners: list[Callable[[int], object]] = []
        """Each is given the match whose votes have changed, in any process."""
        scheduler.register(COUNT, self._count)

    async def cast(
        self, who: Caller, match_id: int, position: int, text: str, place: Place
    ) -> Cast:
        """The front end answers for the caller's being in that place, where the match is shown."""
        if len(text) > MAX_MOVE_LENGTH:
            raise Refused(Reason.MOVE_TOO_LONG, limit=MAX_MOVE_LENGTH)
        at = min(who.at or self._store.now(), self._store.now())
        match, _places = await self.recent.get(match_id, position)
        while True:
            await self.check_may_vote(who.user_id, match, position, place.club_id)
            move = text if text == RESIGN else await self._allow(match, text)
            vote = Vote(who.user_id, who.name, place.id, move, at + self._store.heartbeat.ahead)
            if rules.is_time_up(match, at):
                await self._start_again(match)
            elif count := await self._box.put(match, vote):
                return Cast(match, move, *count)
            match, _places = await self.recent.read(match_id)

    async def check_may_vote(
        self, user_id: int, match: Match, position: int, club_id: int | None
    ) -> Seat | None:
        """Returns the side that they have voted for, if they have and there are two."""
        rules.check_open(match, position)
        side = await self.side_of(match, user_id) if len(match.seats.crowds) > 1 else None
        if reason := rules.objection(match, user_id, club_id, side):
            raise Refused(reason)
        return side

    async def side_of(self, match: Match, user_id: int) -> Seat | None:
        rows = await self._db.fetch(vote_rows.side_of(match.id, user_id))
        return rows[0]["seat"] if rows else None

    async def sides(self, match: Match) -> dict[int, Seat | None]:
        """Each voter's, if there are two."""
        rows = await self._db.fetch(vote_rows.sides(match.id)) if match.seats.crowds[1:] else ()
        return {row["user_id"]: row["seat"] for row in rows}

    async def tally(self, match: Match) -> Tally:
        return await vote_rows.tally(self._db.fetch, match) if match.crowd else Tally()

    async def choices(self, match: Match) -> dict[int, str]:
        """What each voter has chosen in this turn."""
        return {
            row["user_id"]: row["move"] for row in await self._db.fetch(vote_rows.choices(match))
        }

    async def running_in(
        self, club_id: int | None, place_id: int | None = None
    ) -> dict[int, Place]:
        """The crowds' matches of a club, or only of one place and its branches, and where."""
        rows = await self._db.fetch(vote_rows.running_in(club_id)) if club_id else ()
        return {
            row["match_id"]: Place(club_id, row["place_id"], row["parent_id"])
            for row in rows
            if place_id in (None, row["place_id"], row["parent_id"])
        }

    async def admit(self, who: Caller, match: Match, place: Place) -> None:
        """They were seen in that place, and so may vote for its crowds on the touch board."""
        await self._db.commit(vote_rows.entering(match.id, who.user_id, who.name, place.id))
        self._tell(match.id)

    async def places_of(self, user_id: int, match: Match) -> list[Place]:
        """Those of the match's places to which the user was admitted, in any match."""
        _match, places = await self.recent.get(match.id)
        async with self._db.read() as conn:
            known = await vote_rows.places_of(conn, user_id, [place.id for place in places])
        return [place for place in places if place.id in known]

    def follow(self, old: Match | None, new: Match, _quietly: bool) -> Iterator[Query]:
        crowd, stop = new.crowd, new.clock.stop
        if crowd and (crowd.phase is Phase.TIME_UP or (stop and stop.is_lost)):
            yield self._scheduler.owing(COUNT, new.id, None, crowd.way)

    def on_broadcast(self, topic: str, payload: str) -> None:
        if topic == _TOPIC and payload.isdecimal():
            for listener in self.listeners:
                listener(int(payload))

    async def _allow(self, match: Match, text: str) -> str:
        """The move as a record has it, so that two ways to write it are one proposal."""
        if (key := (match.id, match.position, text)) not in self._allowed:
            move = match.state.parse_move(text)
            played = turns.play(match, match.position, move, self._store.now())
            # A crowd of one could copy a rival's moves as well as a person can.
            if self._guard.could_be_a_copy(played):
                await self._guard.check_ai_may_reply(played)
            self._allowed[key] = str(move)
        return self._allowed[key]

    async def _start_again(self, match: Match) -> None:
        """For a vote that comes when the time is up. It is in time only if nothing is decided."""
        if (await self.tally(match)).verdict(is_time_up=True):
            raise Outdated(CrowdReason.VOTE_CLOSED)

        def change(stored: Match, now: float) -> Match:
            is_same = stored.revision == match.revision
            return crowd_seats.started_again(stored, now) if is_same else stored

        await self._store.change(match.id, change)

    async def _write(self, match: Match, votes: Sequence[Vote]) -> Count | None:
        assert match.crowd
        counting = self._scheduler.owing(COUNT, match.id, self._next_tally(match), match.crowd.way)
        writes = vote_rows.holding(match), *vote_rows.casting(match, votes), counting
        if not await self._db.commit(*writes):
            return None
        tally, is_decided = Tally(), False
        # The votes are safe, and the job will count them, so nobody may be told that they failed.
        with suppress(StorageError):
            tally = await self.tally(match)
            is_decided = await self._close(match, tally)
        self._tell(match.id)
        return Count(tally, is_decided)

    async def _close(self, match: Match, tally: Tally) -> bool:
        """If that tally decides the vote, it is counted once more while none can be added."""
        if rules.settle(match, tally, self._store.now()) is match:
            return False
        with suppress(Overtaken):
            async with self._db.write() as conn:
                await self._store.hold(conn, match)
                tally = await vote_rows.tally(lambda query: query.rows(conn), match)
                now = self._store.now()
                if (settled := rules.settle(match, tally, now)) is not match:
                    await self._store.update(
                        conn, match, reminders.tell_the_absent(match, settled, now)
                    )
                    return True
        return False

    async def _count(self, job: Job) -> float | None:
        match = await self._store.load(int(job.key))
        if match.crowd is None or await self._close(match, await self.tally(match)):
            return None
        if (await self._store.load(match.id)).revision != match.revision:
            return self._store.now()
        boards = [b for b in await self._boards.of_match(match.id) if b.serves_mover(match)]
        if all(board.trouble is Trouble.GONE for board in boards) and match.clock.stop:
            # A person can take a board up elsewhere. A channel cannot.
            await self._store.change(match.id, partial(_lost, position=match.position))
            return None
        return await self._show(match, boards)

    async def _show(self, match: Match, boards: Sequence[Board]) -> float | None:
        if (due := self._next_tally(match)) > self._store.now():
            return due
        self._shown_at[match.id, match.position] = self._store.now()
        for board in boards:
            await self._delivery.redraw(board)
        self._tell(match.id)
        return None

    def _next_tally(self, match: Match) -> float:
        now, shown_at = self._store.now(), self._shown_at.get((match.id, match.position), 0)
        # It lies ahead if the host's clock has been set back since.
        return now if shown_at > now else max(now, shown_at + BETWEEN_TALLIES_SECONDS)

    def _tell(self, match_id: int) -> None:
        self._broadcast(_TOPIC, str(match_id))
        self.on_broadcast(_TOPIC, str(match_id))


def _lost(match: Match, now: float, position: int) -> Match:
    is_same = match.position == position
    return results.close(match, MatchEnding.UNREACHABLE, now) if is_same else match
