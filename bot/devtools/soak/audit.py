"""Holds the database against everything that the players sent and saw."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import RowMapping, select

from bot.boards.tables import boards
from bot.club import pools
from bot.club.tables import ratings
from bot.devtools.simulation.players import Tap, read_board
from bot.devtools.simulation.shared_clock import SharedClock
from bot.matches import codec, match_rows
from bot.matches.model import Match, Status
from bot.matches.tables import matches
from bot.storage.database import Database
from bot.storage.errors import StorageError
from bot.storage.hot_statement import HotStatement
from engine.game import PASS

_OUT_OF_TIME = re.compile(r"<@\d+> ran out of time in \[[^\]]*\]")
_REVISIONS = HotStatement(select(matches.c.id, matches.c.revision))
_BETWEEN_LOOKS = 0.25


async def stored_matches(db: Database) -> list[Match]:
    async with db.read() as conn:
        return [codec.read_match(row) for row in (await conn.execute(select(matches))).mappings()]


async def stored_boards(db: Database) -> dict[int, RowMapping]:
    """Each match's first board, by the match's id."""
    async with db.read() as conn:
        rows = (await conn.execute(select(boards).order_by(boards.c.id.desc()))).mappings()
        return {row["match_id"]: row for row in rows}


class Books:
    """The matches as they are stored, and between which two looks each turn ended."""

    def __init__(self, db: Database, clock: SharedClock) -> None:
        self.matches: dict[int, Match] = {}
        self._db, self._clock = db, clock
        self._first_seen: dict[object, float] = {}
        self._ends: dict[object, tuple[tuple[float, float], Match]] = {}

    def oldest_open(self, user_id: int) -> Match | None:
        return next((m for m in self.matches.values() if not m.result and m.seat_of(user_id)), None)

    def first_seen(self, match: Match) -> float:
        return self._first_seen[_turn(match)]

    def end_of(self, match: Match) -> tuple[tuple[float, float], Match] | None:
        """When its turn ended, and the match afterwards."""
        return self._ends.get(_turn(match))

    async def watch(self) -> None:
        looked_at = 0.0
        while True:
            await self._clock.sleep(_BETWEEN_LOOKS)
            now = self._clock.now()
            with suppress(StorageError):
                for match in await self._changed():
                    old, self.matches[match.id] = self.matches.get(match.id), match
                    self._first_seen.setdefault(_turn(match), self._clock.now())
                    if old and _turn(old) != _turn(match):
                        self._ends[_turn(old)] = ((looked_at, self._clock.now()), match)
                looked_at = now

    async def _changed(self) -> list[Match]:
        known = {(match.id, match.revision) for match in self.matches.values()}
        rows = await self._db.fetch(_REVISIONS({}))
        changed = sorted(row["id"] for row in rows if (row["id"], row["revision"]) not in known)
        return [codec.read_match((await self._db.fetch(match_rows.by_id(n)))[0]) for n in changed]


def _turn(match: Match) -> object:
    return match.id, match.position, match.mover and match.mover.user_id


class Audit:
    def __init__(self) -> None:
        self.seen: set[tuple[int, int | None, str | None]] = set()
        """Of every board shown: its match, its position if it had buttons, and its last move."""
        self.sent: set[tuple[int, int | None, str]] = set()
        self.announced: Counter[str] = Counter()

    def watch(self, event: str, payload: Mapping[str, Any]) -> None:
        if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") and (board := read_board(payload)):
            self.seen.add((board.match_id, board.position, board.last_move))
        if event == "MESSAGE_CREATE":
            self.announced.update(_OUT_OF_TIME.findall(payload["content"]))

    def tapped(self, tap: Tap) -> None:
        if tap.move:
            self.sent.add((tap.board.match_id, tap.board.position, tap.move))

    async def problems(self, db: Database) -> list[str]:
        stored = await stored_matches(db)
        async with db.read() as conn:
            rows = (await conn.execute(select(ratings))).all()
        return [
            *self._lost_moves(stored),
            *self._unasked_moves(stored),
            *_miscounted_ratings(stored, rows),
            *(f"announced twice: {news}" for news, times in self.announced.items() if times > 1),
        ]

    def _lost_moves(self, stored: Sequence[Match]) -> Iterator[str]:
        kept: set[tuple[int, int | None, str | None]] = set()
        for match in stored:
            last = None
            kept |= {(match.id, None, None), (match.id, 1, None)}
            for position, _seat, move in _choices(match):
                last = last if move == str(PASS) else move
                kept |= {(match.id, position + 1, last), (match.id, None, last)}
        for match_id, position_seen, move_seen in self.seen - kept:
            yield f"lost: match {match_id} showed {move_seen} at position {position_seen}"

    def _unasked_moves(self, stored: Sequence[Match]) -> Iterator[str]:
        """A move played twice would stand at a position for which nobody sent it."""
        for match in stored:
            for position, seat, move in _choices(match):
                player = match.player(seat)
                if player.is_person_playing and (match.id, position, move) not in self.sent:
                    yield f"unasked: match {match.id} has {move} at position {position}"


def _choices(match: Match) -> Iterator[tuple[int, int, str]]:
    """Each move but the forced passes, with the position that it was played from and its seat."""
    pairs = zip(match.record.states(), match.moves, strict=False)
    chosen = [(state.turn or 0, move) for state, move in pairs if not state.must_pass()]
    return ((position, seat, move) for position, (seat, move) in enumerate(chosen, 1))


def _miscounted_ratings(stored: Sequence[Match], rows: Sequence[Any]) -> Iterator[str]:
    games: Counter[tuple[object, ...]] = Counter()
    wins: Counter[tuple[object, ...]] = Counter()
    for match in stored:
        is_practice = bool(match.result and match.result.practice)
        if is_practice or (match.rated and match.status is Status.FINISHED):
            pool = pools.practice(match.setup.game).club_id if is_practice else match.club_id
            for seat, player in enumerate(match.players, 1):
                if player.user_id is None:
                    continue
                key = (pool, match.setup.game, player.user_id)
                games[key] += 1
                wins[key] += codec.result_of(match, seat) == codec.WIN
    counted = {(row.club_id, row.game, row.user_id): (row.games, row.wins) for row in rows}
    for each in {*games, *counted}:
        if (found := counted.get(each)) != (due := (games[each], wins[each])):
            yield f"miscounted: the rating {each} has (games, wins) {found}, not {due}"
