import pytest
from sqlalchemy import BigInteger, bindparam, select, update
from sqlalchemy.exc import InvalidRequestError, StatementError

from bot.storage.hot_statement import HotStatement
from tests.bot.storage.test_database import add, counters, stored, with_counters

ONE = counters.c.id == bindparam("one", type_=BigInteger)


async def test_it_answers_as_sqlalchemy_does_and_takes_part_in_the_transaction(any_database_url):
    database = await with_counters(any_database_url)
    await add(database, id=2**60, value=5)
    query = select(counters, (counters.c.value > 3).label("large")).where(ONE)
    change = HotStatement(update(counters).where(ONE).returning(counters.c.value))
    async with database.read() as conn:
        [row] = await HotStatement(query).rows(conn, {"one": 2**60})
        assert row == (await conn.execute(query, {"one": 2**60})).mappings().one()
        assert row["large"] is True
        with pytest.raises((InvalidRequestError, StatementError), match="value is required"):
            await HotStatement(query).rows(conn, {})
    async with database.write() as conn:
        assert await change.rows(conn, {"one": 1, "value": 6}) == []
        assert await change.rows(conn, {"value": 7, "one": 2**60}) == [{"value": 7}]
        assert await change.rows(conn, {"one": 2**60, "parent": None}) == [{"value": 7}]
    with pytest.raises(ZeroDivisionError):
        async with database.write() as conn:
            await change.rows(conn, {"one": 2**60, "value": 8})
            raise ZeroDivisionError
    assert await stored(database) == {2**60: 7}
    async with database.jot() as conn:
        await change.rows(conn, {"one": 2**60, "value": 9})
    async with database.write() as conn:
        assert await conn.scalar(select(counters.c.value)) == 9
    await database.close()
