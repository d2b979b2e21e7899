"""Statements that run on every tap.

On SQLite, SQLAlchemy makes four trips to aiosqlite's thread for a statement, and each waits for a
turn of the event loop, often with the write lock held. aiosqlite's `execute_fetchall` makes one.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import Dialect, Select, Update
from sqlalchemy.ext.asyncio import AsyncConnection

Row = Mapping[Any, Any]


class HotStatement:
    """For values that sqlite3 takes as they are: numbers, text and None. Not for an `IN` list."""

    def __init__(self, statement: Select[Any] | Update) -> None:
        """An update must return a column."""
        self._statement = statement
        self._for_sqlite: dict[tuple[str, ...], _Compiled] = {}

    async def rows(self, conn: AsyncConnection, values: Mapping[str, Any]) -> Sequence[Row]:
        if conn.dialect.name != "sqlite":
            return (await conn.execute(self._statement, values)).mappings().all()
        # The names of the values decide which columns an update sets.
        names = tuple(values)
        if (compiled := self._for_sqlite.get(names)) is None:
            compiled = self._for_sqlite[names] = _Compiled(self._statement, conn.dialect, names)
        driver: Any = (await conn.get_raw_connection()).driver_connection
        found = await driver.execute_fetchall(compiled.text, compiled.parameters(values))
        return [compiled.row(each) for each in found]


class _Compiled:
    def __init__(
        self, statement: Select[Any] | Update, dialect: Dialect, names: Sequence[str]
    ) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=list(names))
        self.text = str(compiled)
        self._order = compiled.positiontup or []
        # Raises if a value that the statement needs is not among the names.
        self._constants = compiled.construct_params(dict.fromkeys(names)) or {}
        columns = statement.exported_columns
        self._columns = columns.keys()
        self._readers: dict[str | None, Callable[[Any], Any]] = {
            name: read
            for name, column in columns.items()
            if (read := column.type.dialect_impl(dialect).result_processor(dialect, None))
        }

    def parameters(self, values: Mapping[str, Any]) -> list[Any]:
        return [values[name] if name in values else self._constants[name] for name in self._order]

    def row(self, values: Sequence[Any]) -> Row:
        row = dict(zip(self._columns, values, strict=True))
        for name, read in self._readers.items():
            row[name] = read(row[name])
        return row
