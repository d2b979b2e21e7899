"""Statements that run on every tap. Each touches a row or two, which it finds by an index."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Delete, Insert, Select, Update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

Row = Mapping[Any, Any]
Values = Mapping[str, Any]
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
Then = Callable[[Sequence[Row]], object]
"""Is handed the rows that a write returned, once it is committed."""

_SQLITE = sqlite.dialect()


class HotStatement:
    """For values that sqlite3 takes as they are: numbers, text and None. Not for an `IN` list."""

    def __init__(self, statement: Statement | Callable[[Any], Statement]) -> None:
        """It must return a column. An upsert is given as a function of the dialect's `insert`."""
        build = statement if callable(statement) else lambda _insert: statement
        self._on_sqlite, self.on_postgres = build(sqlite.insert), build(postgresql.insert)
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def __call__(self, values: Values, then: Then | None = None) -> "Query":
        return Query(self, values, then)

    def for_each(self, rows: Sequence[Values]) -> "Query":
        """A write that returns no column, for one row or more. PostgreSQL gets them in one trip."""
        return Query(self, rows[0], each=rows)

    def compiled(self, values: Values) -> "_Compiled":
        # The names of the values decide which columns an update sets.
        names = tuple(values)
        if names not in self._compiled:
            self._compiled[names] = _Compiled(self._on_sqlite, names)
        return self._compiled[names]


class Query(NamedTuple):
    hot: HotStatement
    values: Values
    then: Then | None = None
    each: Sequence[Values] = ()

    async def rows(self, conn: AsyncConnection) -> Sequence[Row]:
        """On SQLite it makes one trip to aiosqlite's thread, where SQLAlchemy would make four."""
        if conn.dialect.name != "sqlite":
            result = await conn.execute(self.hot.on_postgres, self.each or self.values)
            return [] if self.each else result.mappings().all()
        compiled = self.hot.compiled(self.values)
        driver: Any = (await conn.get_raw_connection()).driver_connection
        if self.each:
            await driver.executemany(compiled.text, map(compiled.parameters, self.each))
            return []
        found = await driver.execute_fetchall(compiled.text, compiled.parameters(self.values))
        return compiled.rows(found)


class _Compiled:
    def __init__(self, statement: Statement, names: Sequence[str]) -> None:
        compiled = statement.compile(dialect=_SQLITE, column_keys=list(names))
        self.text = str(compiled)
        self._order = compiled.positiontup or []
        # Raises if a value that the statement needs is not among the names.
        self._constants = compiled.construct_params(dict.fromkeys(names)) or {}
        columns = statement.exported_columns
        self._columns = columns.keys()
        self._readers: dict[str | None, Callable[[Any], Any]] = {
            name: read
            for name, column in columns.items()
            if (read := column.type.dialect_impl(_SQLITE).result_processor(_SQLITE, None))
        }

    def parameters(self, values: Values) -> list[Any]:
        return [values[name] if name in values else self._constants[name] for name in self._order]

    def rows(self, found: Iterable[Sequence[Any]]) -> list[Row]:
        rows = [dict(zip(self._columns, values, strict=True)) for values in found]
        for row in rows:
            for name, read in self._readers.items():
                row[name] = read(row[name])
        return list(rows)
