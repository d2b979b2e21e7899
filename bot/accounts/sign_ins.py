"""How a browser comes to stand for an account. A secret is handed out once, and never stored."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import RowMapping

from bot.accounts import sign_in_rows
from bot.accounts.identities import Account
from bot.storage.database import Database
from bot.times import DAY, MINUTE, Now

LINK_SECONDS = 5 * MINUTE
SIGNED_IN_SECONDS = 90 * DAY
"""Counted from the browser's latest visit."""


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


class SignIns:
    def __init__(self, db: Database, now: Now) -> None:
        self._db = db
        self._now = now

    async def new_link(self, account: Account, match_id: int | None) -> str:
        secret, now = new_secret(), self._now()
        async with self._db.write() as conn:
            await sign_in_rows.add_link(
                conn,
                now,
                digest=digest_of(secret),
                user_id=account.id,
                name=account.name,
                match_id=match_id,
                expires_at=now + LINK_SECONDS,
            )
        return secret

    async def has_unused_link(self, user_id: int) -> bool:
        async with self._db.read() as conn:
            return await sign_in_rows.has_link(conn, user_id, self._now())

    async def use_link(self, secret: str) -> Link | None:
        async with self._db.write() as conn:
            row = await sign_in_rows.take_link(conn, digest_of(secret), self._now())
        return Link(Account(row["user_id"], row["name"]), row["match_id"]) if row else None

    async def match_asked_for(self, user_id: int) -> int | None:
        """That of the user's latest link. An Activity is launched with no data of its own."""
        async with self._db.write() as conn:
            rows = await sign_in_rows.take_links_of(conn, user_id, self._now())
        return max(rows, key=lambda row: row["expires_at"])["match_id"] if rows else None

    async def sign_in(self, user_id: int) -> str:
        """The secret for the browser's cookie."""
        secret, now = new_secret(), self._now()
        async with self._db.write() as conn:
            await sign_in_rows.add_browser(
                conn,
                now,
                digest=digest_of(secret),
                user_id=user_id,
                expires_at=now + SIGNED_IN_SECONDS,
            )
        return secret

    async def browser(self, digest: str) -> Browser | None:
        async with self._db.read() as conn:
            row = await sign_in_rows.browser(conn, digest, self._now())
        if row is None:
            return None
        return Browser(digest, Account(row["user_id"], row["name"]), row["expires_at"])

    async def still_signed_in(self, digests: Collection[str]) -> set[str]:
        async with self._db.read() as conn:
            return await sign_in_rows.browsers_among(conn, digests)

    async def note_visit(self, browser: Browser) -> None:
        until = self._now() + SIGNED_IN_SECONDS
        if browser.expires_at < until - DAY:
            async with self._db.write(durable=False) as conn:
                await sign_in_rows.extend_browser(conn, browser.digest, until)

    async def sign_out(self, browser: Browser) -> None:
        async with self._db.write() as conn:
            await sign_in_rows.delete_browser(conn, browser.digest)

    async def companions(self, user_id: int) -> list[int]:
        """The guests who play on this account's devices."""
        async with self._db.read() as conn:
            return await sign_in_rows.companions_of(conn, user_id)

    async def add_companion(self, user_id: int, guest_id: int) -> None:
        async with self._db.write() as conn:
            await sign_in_rows.add_companion(conn, guest_id, user_id)

    async def new_key(self, user_id: int, match_id: int, most: int) -> str | None:
        """A secret that lets anyone see the match. None if the user has made `most` of them."""
        key = new_secret()
        async with self._db.write() as conn:
            if await sign_in_rows.count_keys(conn, match_id, user_id) >= most:
                return None
            await sign_in_rows.add_key(
                self._db, conn, match_id=match_id, digest=digest_of(key), user_id=user_id
            )
        return key

    async def may_see(self, match_id: int, key: str | None, user_id: int | None) -> bool:
        """With that key, or with one that was made for that user."""
        return await self._key(match_id, key, user_id) is not None

    async def extend_key(
        self, match_id: int, key: str | None, user_id: int | None, sequel_id: int
    ) -> None:
        if row := await self._key(match_id, key, user_id):
            async with self._db.write() as conn:
                await sign_in_rows.add_key(self._db, conn, **dict(row) | {"match_id": sequel_id})

    async def _key(self, match_id: int, key: str | None, user_id: int | None) -> RowMapping | None:
        async with self._db.read() as conn:
            return await sign_in_rows.key(conn, match_id, digest_of(key) if key else None, user_id)
