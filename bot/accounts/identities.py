"""Accounts. A Discord user signs in to the one with their own id, and a guest gets a new one."""

import secrets
from dataclasses import dataclass

from bot.accounts import account_rows
from bot.accounts.id_ranges import GUESTS, is_guest
from bot.storage.database import Database
from bot.times import Now


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    """What every `user_id` holds."""
    name: str
    """The name that is the same in every server."""

    @property
    def is_guest(self) -> bool:
        return is_guest(self.id)


class Accounts:
    def __init__(self, db: Database, now: Now) -> None:
        self._db = db
        self._now = now

    async def get(self, user_id: int) -> Account | None:
        async with self._db.read() as conn:
            name = await account_rows.name_of(conn, user_id)
        return None if name is None else Account(user_id, name)

    async def of_discord_user(self, user_id: int, name: str) -> Account:
        """Made when they first take a seat or sign in, so that onlookers leave nothing behind."""
        account = Account(user_id, name)
        return account if await self.get(user_id) == account else await self.save(account)

    async def new_guest(self, name: str) -> Account:
        return await self.save(Account(-1 - secrets.randbelow(GUESTS), name))

    async def save(self, account: Account) -> Account:
        async with self._db.write() as conn:
            await account_rows.save(self._db, conn, account.id, account.name, self._now())
        return account
