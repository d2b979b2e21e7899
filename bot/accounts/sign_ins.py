"""How a browser comes to stand for an account. A secret is handed out once, and never stored."""

import hashlib
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import RowMapping, Table, func, select

from bot.accounts.id_ranges import is_guest
from bot.accounts.identities import Account
from bot.accounts.tables import accounts, browsers, companions, match_keys, sign_in_links
from bot.storage.database import Database
from bot.times import DAY, MINUTE, Now

LINK_SECONDS = 5 * MINUTE
SIGNED_IN_SECONDS = 90 * DAY
"""Counted from the browser's latest visit."""
GUEST_SECONDS = 365 * DAY
"""A guest has no other way in, so their cookie lasts for as long as their games are kept."""


@dataclass(frozen=True, slots=True)
class Link:
    account: Account
    match_id: int | None


@dataclass(frozen=True, slots=True)
class Browser:
    digest: str
    account: Account
    expires_at: float


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def digest_of(secret: str) -> str:
    """A secret has 192 random bits, so a quick hash without salt is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def signed_in_seconds(user_id: int) -> float:
    return GUEST_SECONDS if is_guest(user_id) else SIGNED_IN_SECONDS


class SignIns:
    def __init__(self, db: Database, now: Now) -> None:
        self._db = db
        self._now = now

    async def new_link(self, account: Account, match_id: int | None) -> str:
        link = {"user_id": account.id, "name": account.name, "match_id": match_id}
        return await self._hand_out(sign_in_links, LINK_SECONDS, link)

    async def has_unused_link(self, user_id: int) -> bool:
        unexpired = select(sign_in_links).where(sign_in_links.c.expires_at > self._now())
        async with self._db.read() as conn:
            return await conn.scalar(unexpired.filter_by(user_id=user_id).limit(1)) is not None

    async def use_link(self, secret: str) -> Link | None:
        return await self._take_links(digest=digest_of(secret))

    async def match_asked_for(self, user_id: int) -> int | None:
        """That of the user's latest link. An Activity is launched with no data of its own."""
        link = await self._take_links(user_id=user_id)
        return link.match_id if link else None

    async def sign_in(self, user_id: int) -> str:
        """The secret for the browser's cookie."""
        return await self._hand_out(browsers, signed_in_seconds(user_id), {"user_id": user_id})

    async def browser(self, *digests: str) -> Browser | None:
        """The one among these that is signed in."""
        query = (
            select(browsers, accounts.c.name)
            .join(accounts, accounts.c.user_id == browsers.c.user_id)
            .where(browsers.c.digest.in_(digests), browsers.c.expires_at > self._now())
        )
        async with self._db.read() as conn:
            row = (await conn.execute(query)).first()
        return Browser(row.digest, Account(row.user_id, row.name), row.expires_at) if row else None

    async def still_signed_in(self, digests: Collection[str]) -> set[str]:
        query = select(browsers.c.digest).where(browsers.c.digest.in_(digests))
        async with self._db.read() as conn:
            return set(await conn.scalars(query))

    async def note_visit(self, browser: Browser) -> None:
        until = self._now() + signed_in_seconds(browser.account.id)
        if browser.expires_at < until - DAY:
            own = browsers.update().filter_by(digest=browser.digest)
            async with self._db.write(durable=False) as conn:
                await conn.execute(own.values(expires_at=until))

    async def sign_out(self, browser: Browser) -> None:
        async with self._db.write() as conn:
            await conn.execute(browsers.delete().filter_by(digest=browser.digest))

    async def companions(self, user_id: int) -> list[int]:
        """The guests who play on this account's devices."""
        query = select(companions.c.guest_id).filter_by(user_id=user_id)
        async with self._db.read() as conn:
            return list(await conn.scalars(query))

    async def add_companion(self, user_id: int, guest_id: int) -> None:
        async with self._db.write() as conn:
            await conn.execute(companions.insert().values(guest_id=guest_id, user_id=user_id))

    async def new_key(self, user_id: int, match_id: int, most: int) -> str | None:
        """A secret that lets anyone see the match. None if the user has made `most` of them."""
        key, own = new_secret(), {"match_id": match_id, "user_id": user_id}
        count = select(func.count()).select_from(match_keys).filter_by(**own)
        async with self._db.write() as conn:
            if (await conn.execute(count)).scalar_one() >= most:
                return None
            await conn.execute(match_keys.insert().values(digest=digest_of(key), **own))
        return key

    async def may_see(self, match_id: int, key: str | None, user_id: int | None) -> bool:
        """With that key, or with one that was made for that user."""
        return await self._key(match_id, key, user_id) is not None

    async def extend_key(
        self, match_id: int, key: str | None, user_id: int | None, sequel_id: int
    ) -> None:
        if row := await self._key(match_id, key, user_id):
            same = self._db.insert(match_keys).values(dict(row) | {"match_id": sequel_id})
            async with self._db.write() as conn:
                await conn.execute(same.on_conflict_do_nothing())

    async def _key(self, match_id: int, key: str | None, user_id: int | None) -> RowMapping | None:
        digest = digest_of(key) if key else None
        fits = (match_keys.c.digest == digest) | (match_keys.c.user_id == user_id)
        query = select(match_keys).where(match_keys.c.match_id == match_id, fits)
        async with self._db.read() as conn:
            return (await conn.execute(query.limit(1))).mappings().first()

    async def _hand_out(self, table: Table, seconds: float, values: Mapping[str, object]) -> str:
        """A new secret. Those that have expired go at the same time."""
        secret, now = new_secret(), self._now()
        new = table.insert().values(digest=digest_of(secret), expires_at=now + seconds, **values)
        async with self._db.write() as conn:
            await conn.execute(table.delete().where(table.c.expires_at <= now))
            await conn.execute(new)
        return secret

    async def _take_links(self, **which: object) -> Link | None:
        """Spend them, and return the latest."""
        unexpired = sign_in_links.delete().where(sign_in_links.c.expires_at > self._now())
        async with self._db.write() as conn:
            taken = await conn.execute(unexpired.filter_by(**which).returning(sign_in_links))
            row = max(taken, key=lambda row: row.expires_at, default=None)
        return Link(Account(row.user_id, row.name), row.match_id) if row else None
