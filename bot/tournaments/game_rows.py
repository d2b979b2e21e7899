"""A tournament's games as rows. Only those that have changed are written, or read again."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from cachetools import LRUCache
from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.pacing import give_way
from bot.storage.database import Database
from bot.storage.hot_statement import HotStatement
from bot.tournaments import codec
from bot.tournaments.model import Round, Table, Tournament
from bot.tournaments.tables import tournament_games as games

_TOURNAMENTS_REMEMBERED = 200
_DECODED_AT_ONCE = 200
_SINCE = HotStatement(
    select(*games.c["round", "slot", "revision", "details"]).where(
        games.c.tournament_id == bindparam("tournament"), games.c.revision > bindparam("since")
    )
)


class Games(NamedTuple):
    revision: int = 0
    """The latest revision of the tournament that wrote any of them."""
    rounds: tuple[Round, ...] = ()


class GameRows:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._known: LRUCache[int, Games] = LRUCache(_TOURNAMENTS_REMEMBERED)

    async def read(self, conn: AsyncConnection, tournament_id: int) -> Games:
        """Not after a `write` in the same transaction, which may yet be undone."""
        known = self._known.get(tournament_id, Games())
        rows = await _SINCE({"tournament": tournament_id, "since": known.revision}).rows(conn)
        if not rows:
            return known
        changed: dict[int, dict[int, Table]] = {}
        for count, row in enumerate(rows, 1):
            table = codec.read_game(row["details"], tournament_id)
            changed.setdefault(row["round"], {})[row["slot"]] = table
            # Not for each: the few rows that are read under the write lock must not queue.
            if count % _DECODED_AT_ONCE == 0:
                await give_way()
        rounds = [*known.rounds, *[()] * (max(changed) + 1 - len(known.rounds))]
        for index, fresh in changed.items():
            slots = dict(enumerate(rounds[index])) | fresh
            rounds[index] = tuple(slots[slot] for slot in range(len(slots)))
        found = Games(max(row["revision"] for row in rows), tuple(rounds))
        self._known[tournament_id] = found
        return found

    def drop_cached(self, tournament_id: int) -> None:
        self._known.pop(tournament_id, None)

    async def write(self, conn: AsyncConnection, old: tuple[Round, ...], new: Tournament) -> None:
        same = {"tournament_id": new.id, "revision": new.revision}
        rows = [
            {**same, "round": index, "slot": slot, "details": codec.game_details(table)}
            for index, slot, table in _changed(old, new.rounds)
        ]
        if rows:
            insert = self._db.insert(games)
            values = {name: insert.excluded[name] for name in ("revision", "details")}
            key = list(games.primary_key)
            await conn.execute(insert.on_conflict_do_update(index_elements=key, set_=values), rows)


def _changed(old: tuple[Round, ...], new: tuple[Round, ...]) -> Iterator[tuple[int, int, Table]]:
    """Rounds and tables are added and replaced, but never taken away."""
    for index, (before, after) in enumerate(zip_longest(old, new, fillvalue=())):
        if before is not after:
            for slot, table in enumerate(after):
                if slot >= len(before) or table is not before[slot]:
                    yield index, slot, table
