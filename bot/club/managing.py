"""What a server's managers can do. Each act is listed in the transaction that carries it out.

A front end answers for the caller's being a manager. An act that arrives twice is done once.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, RowMapping
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts import aliases
from bot.accounts.id_ranges import is_alias, is_former
from bot.accounts.preferences import PLACE_FIELDS, Preferences, ServerPreferences
from bot.club import (
    eligibility,
    former_players,
    manager_rows,
    rating_rows,
    season_rows,
    standing_rows,
)
from bot.club.chores import Chore, Chores
from bot.club.digests import Week
from bot.club.pools import Pool
from bot.club.recount import Recounts
from bot.club.refusals import ClubRefusal
from bot.club.skill import NEWCOMER
from bot.club.standing_rows import BARRED
from bot.club.standings import TITLE_PLACES, Standings, champions
from bot.matches.model import Match, Status
from bot.matches.parts.result import Unrated
from bot.matches.reasons import Reason
from bot.matches.store import MatchStore, Overtaken, readable
from bot.refusals import Refused
from bot.storage.documents import Document, Format
from bot.times import day_of
from engine.registry import GAMES


class Manager(NamedTuple):
    club_id: int
    user_id: int | None
    """None for the bot itself."""


class ActKind(StrEnum):
    NEW_SEASON = "new_season"
    MONTHLY_SEASON = "monthly_season"
    VOID = "void"
    RESET = "reset"
    BAR = "bar"
    UNBAR = "unbar"
    SETTING = "setting"
    START_STANDING = "start_standing"
    STOP_STANDING = "stop_standing"


@dataclass(frozen=True, slots=True)
class Act:
    kind: ActKind
    at: float
    manager_id: int | None
    user_id: int | None
    """Either is None once that person has been forgotten."""
    detail: Any
    """A season's or a match's number, a game, or a setting's name and its new value."""


def _setting_with_places(old: Document) -> Document:
    match old["value"]:
        case [name, value]:
            return {"value": [PLACE_FIELDS.get(name, name), value]}
    return old


ACT_FORMAT = Format("a manager's act", _setting_with_places)


def _act(row: RowMapping) -> Act:
    def build(detail: Document) -> Act:
        kind, value = ActKind(row["kind"]), detail["value"]
        if kind is ActKind.SETTING:
            value = value[0], getattr(ServerPreferences.model_validate(dict([value])), value[0])
        return Act(kind, row["at"], row["manager_id"], row["user_id"], value)

    return ACT_FORMAT.load(row["detail"], build, f"number {row['id']}")


class Managing:
    def __init__(
        self, store: MatchStore, preferences: Preferences, chores: Chores, recounts: Recounts
    ) -> None:
        self._recounts = recounts
        self._store = store
        self._db = store.db
        self._preferences = preferences
        self._chores = chores
        chores.register(Chore.MONTH, self._turn_the_month)

    async def season_to_end(self, club_id: int) -> int:
        async with self._db.read() as conn:
            number = await season_rows.current(conn, club_id)
            if not await season_rows.has_results(conn, club_id, number):
                raise Refused(ClubRefusal.EMPTY_SEASON)
        return number

    async def start_season(self, who: Manager, number: int) -> None:
        async with self._db.write() as conn:
            if await season_rows.current(conn, who.club_id) != number - 1:
                raise Refused(ClubRefusal.SEASON_HAS_BEGUN)
            if not await self._start_season(conn, who, ActKind.NEW_SEASON):
                raise Refused(ClubRefusal.EMPTY_SEASON)

    async def voidable(self, club_id: int, match_id: int) -> Match:
        match = await self._store.load(match_id)
        if match.club_id != club_id:
            raise Refused(Reason.NO_SUCH_MATCH)
        if match.stakes.unrated is Unrated.VOIDED:
            raise Refused(ClubRefusal.VOID_ALREADY)
        if match.status is not Status.FINISHED:
            raise Refused(ClubRefusal.NO_RESULT_TO_VOID)
        return match

    async def void(self, who: Manager, match_id: int) -> None:
        while True:
            match = await self.voidable(who.club_id, match_id)
            void = match.with_result(ratings=()).with_stakes(rated=False, unrated=Unrated.VOIDED)
            with suppress(Overtaken):
                async with self._db.write() as conn:
                    # The match, the ratings, then the history: a result's order, or they deadlock.
                    await self._store.hold(conn, match)
                    pool = await self._recounts.take_out(conn, who.club_id, match_id)
                    await self._store.update(conn, match, void)
                    await self.note(conn, who, ActKind.VOID, match_id)
                if pool:  # In a small club that is all of it, before the manager has their answer.
                    await self._recounts.step(pool)
                return

    async def can_reset(self, club_id: int, user_id: int) -> bool:
        async with self._db.read() as conn:
            return await rating_rows.any_where(conn, *await _to_reset(conn, club_id, user_id))

    async def reset(self, who: Manager, user_id: int) -> None:
        """In every game of this season. Their opponents keep what they won and lost."""
        async with self._db.write() as conn:
            rows = await rating_rows.lock_where(conn, *await _to_reset(conn, who.club_id, user_id))
            if not rows:
                raise Refused(ClubRefusal.NOTHING_TO_RESET)
            for row in rows:
                fresh = await rating_rows.afresh(conn, row["career"], NEWCOMER)
                await rating_rows.save(conn, Pool.of(row), row["user_id"], **fresh)
            await self.note(conn, who, ActKind.RESET, user_id=user_id)

    async def bar(self, who: Manager, user_id: int, barred: bool) -> None:
        async with self._db.write() as conn:
            if barred == await eligibility.is_barred(conn, [user_id], who.club_id):
                return
            if barred:
                done = await standing_rows.leave_out(self._db, conn, who.club_id, BARRED, [user_id])
            else:
                known_as = await aliases.and_ids(conn, [user_id])
                done = await standing_rows.let_in(conn, who.club_id, BARRED, known_as)
            if done:
                await self.note(conn, who, ActKind.BAR if barred else ActKind.UNBAR, None, user_id)
                await self._db.run(conn, self._chores.owing(who.club_id, Chore.CROWN))

    async def barred(self, club_id: int) -> list[int | None]:
        """None stands for each who has been forgotten since."""
        async with self._db.read() as conn:
            found = await standing_rows.left_out(conn, club_id, BARRED)
        return [None if is_alias(id_) else id_ for id_ in reversed(found) if not is_former(id_)]

    async def former_champions(self, club_id: int) -> dict[int, str]:
        """The game of each former player who holds a title, or whom a bar has taken it from."""
        standings = Standings(self._db)
        last = await standings.season(club_id) - 1
        found: dict[int, str] = {}
        for game in GAMES:
            pool = Pool(club_id, last, game)
            holders = champions(await standings.best(pool, TITLE_PLACES))
            async with self._db.read() as conn:
                barred = await standing_rows.left_out(conn, club_id, BARRED)
                taken_off = await rating_rows.of_users(conn, pool, list(filter(is_former, barred)))
            ids = [*(rung.user_id for rung in holders), *taken_off]
            found |= dict.fromkeys(filter(is_former, ids), game)
        return found

    async def is_barred(self, club_id: int, user_id: int) -> bool:
        async with self._db.read() as conn:
            return await eligibility.is_barred(conn, [user_id], club_id)

    async def set(
        self, who: Manager, name: str, value: object, language: str | None = None
    ) -> None:
        """Change a field of `ServerPreferences`. `language` is what the manager speaks."""
        now = self._store.now()
        follows = {
            "monthly_seasons": (Chore.MONTH, 0, next_month(now)),
            "puzzle_place_id": (Chore.PUZZLE, day_of(now), now),
            "digest_place_id": (Chore.DIGEST, 0, Week.of(now).end),
            "champion_role_id": (Chore.CROWN, 0, now),
        }
        async with self._db.write() as conn:
            before = await self._preferences.change_server_in(
                conn, who.club_id, **{name: value}, managers_language=language
            )
            if getattr(before, name) != value:
                await self.note(conn, who, ActKind.SETTING, [name, value])
                if name in follows:
                    await self._db.run(conn, self._chores.owing(who.club_id, *follows[name]))

    async def look_at_role(self, club_id: int) -> None:
        """A manager may just have granted the permission that handing it out lacked."""
        await self._chores.add(club_id, Chore.CROWN)

    async def count_acts(self, club_id: int) -> int:
        async with self._db.read() as conn:
            return await manager_rows.count(conn, club_id)

    async def acts(self, club_id: int, limit: int, offset: int = 0) -> list[Act]:
        """Latest first."""
        async with self._db.read() as conn:
            return list(map(_act, await manager_rows.latest(conn, club_id, limit, offset)))

    async def rated_matches(self, club_id: int, user_id: int | None, limit: int) -> list[Match]:
        async with self._db.read() as conn:
            rows = await manager_rows.rated_matches(conn, club_id, user_id, limit)
        return readable(rows, replay=False)

    async def _turn_the_month(self, club_id: int, _number: int) -> None:
        self._preferences.drop_cached(club_id)
        if (await self._preferences.of_server(club_id)).monthly_seasons:
            async with self._db.write() as conn:
                await self._db.run(
                    conn, self._chores.owing(club_id, Chore.MONTH, 0, next_month(self._store.now()))
                )
                await self._start_season(conn, Manager(club_id, None), ActKind.MONTHLY_SEASON)

    async def _start_season(self, conn: AsyncConnection, who: Manager, kind: ActKind) -> bool:
        """A season in which nothing was rated goes on, so that no table is empty."""
        club_id = who.club_id
        ending = await season_rows.current(conn, club_id)
        if not await season_rows.has_results(conn, club_id, ending):
            return False
        if await season_rows.end(self._db, conn, club_id, ending, self._store.now()):
            await former_players.end_season(conn, club_id, ending)
            await self.note(conn, who, kind, ending + 1)
            await self._db.run(conn, self._chores.owing(club_id, Chore.FINAL_TABLES, ending))
            await self._db.run(conn, self._chores.owing(club_id, Chore.CROWN))
        return True

    async def note(
        self,
        conn: AsyncConnection,
        who: Manager,
        kind: ActKind,
        detail: object = None,
        user_id: int | None = None,
    ) -> None:
        await manager_rows.add(
            conn,
            club_id=who.club_id,
            at=self._store.now(),
            manager_id=who.user_id,
            kind=kind,
            user_id=user_id,
            detail=ACT_FORMAT.dump({"value": detail}),
        )


async def _to_reset(conn: AsyncConnection, club_id: int, user_id: int) -> list[ColumnElement[bool]]:
    """Also the skill that outlives a `/forget`, since opponents are still rated against it."""
    known_as = await aliases.and_ids(conn, [user_id])
    return rating_rows.with_results(club_id, await season_rows.current(conn, club_id), known_as)


def next_month(now: float) -> float:
    """When it begins, in UTC."""
    today = datetime.fromtimestamp(now, UTC)
    later = today.replace(day=1) + timedelta(days=32)
    return datetime(later.year, later.month, 1, tzinfo=UTC).timestamp()
