"""Tables that map one key to one text."""

from collections.abc import Collection
from functools import cache

from sqlalchemy import Table, bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.database import Database
from bot.storage.hot_statement import HotStatement


async def get(db: Database, table: Table, key: int | str) -> str | None:
    rows = await db.fetch(_lookup(table)({"key": key}))
    return rows[0]["value"] if rows else None


async def get_many(db: Database, table: Table, keys: Collection[int]) -> dict[int, str]:
    key_column, _value_column = table.columns
    async with db.read() as conn:
        found = await conn.execute(select(table).where(key_column.in_(keys)))
        return dict(found.all())


async def put(db: Database, table: Table, key: int | str, value: str) -> None:
    async with db.write() as conn:
        await put_in(db, conn, table, key, value)


async def put_in(
    db: Database, conn: AsyncConnection, table: Table, key: int | str, value: str
) -> None:
    key_column, value_column = table.columns
    upsert = db.insert(table).values({key_column: key, value_column: value})
    await conn.execute(
        upsert.on_conflict_do_update(index_elements=[key_column], set_={value_column: value})
    )


async def hold(
    db: Database, conn: AsyncConnection, table: Table, key: int | str, default: str
) -> str:
    """The value, which nobody else can change until the transaction ends."""
    key_column, value_column = table.columns
    new = db.insert(table).values({key_column: key, value_column: default})
    await conn.execute(new.on_conflict_do_nothing())
    return str(await conn.scalar(select(value_column).where(key_column == key).with_for_update()))


@cache
def _lookup(table: Table) -> HotStatement:
    key_column, value_column = table.columns
    return HotStatement(select(value_column.label("value")).where(key_column == bindparam("key")))
