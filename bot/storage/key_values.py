"""Tables that map one key to one text."""

from sqlalchemy import Table, select

from bot.storage.database import Database


async def get(db: Database, table: Table, key: int | str) -> str | None:
    key_column, value_column = table.columns
    async with db.read() as conn:
        value: str | None = await conn.scalar(select(value_column).where(key_column == key))
    return value


async def put(db: Database, table: Table, key: int | str, value: str) -> None:
    key_column, value_column = table.columns
    upsert = db.insert(table).values({key_column: key, value_column: value})
    async with db.write() as conn:
        await conn.execute(
            upsert.on_conflict_do_update(index_elements=[key_column], set_={value_column: value})
        )
