"""The rows of sign-in links, browsers, match keys and companions."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import RowMapping, Table, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.accounts.tables import accounts, browsers, companions, match_keys, sign_in_links
from bot.storage.database import Database


async def add_link(conn: AsyncConnection, now: float, **values: Any) -> None:
    await _add_expiring(conn, sign_in_links, now, values)


async def has_link(conn: AsyncConnection, user_id: int, now: float) -> bool:
    query = select(sign_in_links.c.digest).where(
        sign_in_links.c.user_id == user_id, sign_in_links.c.expires_at > now
    )
    return await conn.scalar(query.limit(1)) is not None


async def take_link(conn: AsyncConnection, digest: str, now: float) -> RowMapping | None:
    query = delete(sign_in_links).where(
        sign_in_links.c.digest == digest, sign_in_links.c.expires_at > now
    )
    return (await conn.execute(query.returning(sign_in_links))).mappings().first()


async def take_links_of(conn: AsyncConnection, user_id: int, now: float) -> Sequence[RowMapping]:
    query = delete(sign_in_links).where(
        sign_in_links.c.user_id == user_id, sign_in_links.c.expires_at > now
    )
    return (await conn.execute(query.returning(sign_in_links))).mappings().all()


async def add_browser(conn: AsyncConnection, now: float, **values: Any) -> None:
    await _add_expiring(conn, browsers, now, values)


async def browser(conn: AsyncConnection, digest: str, now: float) -> RowMapping | None:
    query = (
        select(browsers, accounts.c.name)
        .join(accounts, accounts.c.user_id == browsers.c.user_id)
        .where(browsers.c.digest == digest, browsers.c.expires_at > now)
    )
    return (await conn.execute(query)).mappings().first()


async def browsers_among(conn: AsyncConnection, digests: Collection[str]) -> set[str]:
    return set(await conn.scalars(select(browsers.c.digest).where(browsers.c.digest.in_(digests))))


async def extend_browser(conn: AsyncConnection, digest: str, until: float) -> None:
    await conn.execute(update(browsers).where(browsers.c.digest == digest).values(expires_at=until))


async def delete_browser(conn: AsyncConnection, digest: str) -> None:
    await conn.execute(delete(browsers).where(browsers.c.digest == digest))


async def add_key(db: Database, conn: AsyncConnection, **values: Any) -> None:
    await conn.execute(db.insert(match_keys).values(values).on_conflict_do_nothing())


async def key(
    conn: AsyncConnection, match_id: int, digest: str | None, user_id: int | None
) -> RowMapping | None:
    """A key of the match that has this digest, or that was made for this user."""
    fits = (match_keys.c.digest == digest) | (match_keys.c.user_id == user_id)
    query = select(match_keys).where(match_keys.c.match_id == match_id, fits)
    return (await conn.execute(query.limit(1))).mappings().first()


async def count_keys(conn: AsyncConnection, match_id: int, user_id: int) -> int:
    query = select(func.count()).where(
        match_keys.c.match_id == match_id, match_keys.c.user_id == user_id
    )
    return (await conn.execute(query)).scalar_one()


async def add_companion(conn: AsyncConnection, guest_id: int, user_id: int) -> None:
    await conn.execute(insert(companions).values(guest_id=guest_id, user_id=user_id))


async def companions_of(conn: AsyncConnection, user_id: int) -> list[int]:
    return list(
        await conn.scalars(select(companions.c.guest_id).where(companions.c.user_id == user_id))
    )


async def _add_expiring(
    conn: AsyncConnection, table: Table, now: float, values: dict[str, Any]
) -> None:
    await conn.execute(delete(table).where(table.c.expires_at <= now))
    await conn.execute(insert(table).values(values))
