"""Who is at a browser, which seats they play, and which matches they may see."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from bot.accounts.devices import Device, device_of
from bot.accounts.identities import Account
from bot.accounts.sign_ins import Browser, mark_of
from bot.clocks.scopes import TOUCH_BOARD
from bot.matches import one_device
from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from bot.matches.reasons import Reason
from bot.matches.service import Caller
from bot.refusals import Refused
from bot.services import Services
from bot.storage.errors import StorageError
from bot.tournaments.model import Tournament
from bot.web.common import limits
from bot.web.common.refusals import WebRefusal
from bot.web.common.site import secrets_in


@dataclass(frozen=True, slots=True)
class Visitor:
    browser: Browser
    companions: tuple[int, ...] = ()
    """The guests who play on this account's devices."""

    @property
    def account(self) -> Account:
        return self.browser.account

    @property
    def mark(self) -> str:
        """By which a page tells that the browser has become someone else."""
        return mark_of(str(self.account.id))

    def chairs(self, match: Match) -> tuple[Chair, ...]:
        """Their own first."""
        return one_device.chairs_of(match, (self.account.id, *self.companions))

    def speaker(self, match: Match) -> int:
        """The account that acts for everyone at this device."""
        chairs = self.chairs(match)
        seated = match.member(one_device.speaker(match, chairs)).user_id if chairs else None
        return seated or self.account.id

    def caller(self, nonce: int, user_id: int | None = None, name: str = "") -> Caller:
        """The page numbers its requests, so one that it sends again is acted on once."""
        user_id = user_id or self.account.id
        seed = hashlib.blake2b(f"{self.account.id}:{nonce}".encode(), digest_size=7)
        beside = tuple(other for other in (self.account.id, *self.companions) if other != user_id)
        return Caller(user_id, name, int.from_bytes(seed.digest()), TOUCH_BOARD, beside=beside)


class Visitors:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._sign_ins = services.sign_ins

    async def of(self, request: web.Request) -> Visitor | None:
        digests = secrets_in(request)
        return await self.find(*digests) if digests else None

    async def note_visit(self, visitor: Visitor, request: web.Request) -> None:
        with suppress(StorageError):  # A full disk keeps nobody from looking.
            await self._sign_ins.note_visit(visitor.browser, device_at(request))

    def note_household(self, visitor: Visitor, address: int) -> None:
        """So that all at this device, or all guests at this address, hold one place in a queue."""
        account = visitor.account
        head = address if account.is_guest else account.id
        self._services.worker.households.join((account.id, *visitor.companions), head)

    async def find(self, *digests: str) -> Visitor | None:
        if (browser := await self._sign_ins.browser(*digests)) is None:
            return None
        return Visitor(browser, tuple(await self._sign_ins.companions(browser.account.id)))

    async def spare_companion(self, visitor: Visitor, match: Match, name: str) -> Account:
        """One with no seat in the match. They are used again, so an account has at most three."""
        known = await self._sign_ins.companions(visitor.account.id)
        if spare := next((guest for guest in known if not match.seat_of(guest)), None):
            return Account(spare, name)
        guest = await self._services.accounts.new_guest("")
        await self._sign_ins.add_companion(visitor.account.id, guest.id)
        return Account(guest.id, name)

    async def visible_match(self, visitor: Visitor | None, match_id: int, key: str | None) -> Match:
        """The refusal is the same whether or not the match exists."""
        try:
            match = await self._services.store.load(match_id)
        except Refused as refused:
            if refused.reason is not Reason.NO_SUCH_MATCH:
                raise
        else:
            plays = visitor and visitor.chairs(match)
            if plays or await self._sign_ins.may_see(match_id, key, _id_of(visitor)):
                return match
            if (number := match.origin.tournament_id) and await self._shown(visitor, number):
                return match
        raise Refused(WebRefusal.NO_ACCESS)

    async def visible_tournament(self, visitor: Visitor | None, tournament_id: int) -> Tournament:
        """The refusal is the same whether or not it exists."""
        if tournament := await self._shown(visitor, tournament_id):
            return tournament
        raise Refused(WebRefusal.NO_TOURNAMENT)

    async def _shown(self, visitor: Visitor | None, tournament_id: int) -> Tournament | None:
        service = self._services.tournaments
        if not (visitor and await service.may_see(visitor.account.id, tournament_id)):
            return None
        tournament = await service.store.load(tournament_id)
        is_shut = await self._services.directory.shuts_out(tournament.place, visitor.account.id)
        return None if is_shut else tournament

    async def new_key(self, user_id: int, match_id: int) -> str:
        if key := await self._sign_ins.new_key(user_id, match_id, limits.KEYS_PER_PLAYER):
            return key
        raise Refused(WebRefusal.TOO_MANY_KEYS, limit=limits.KEYS_PER_PLAYER)

    async def admit(self, user_id: int, match_id: int) -> None:
        """For someone who saw the match's board in Discord."""
        if not await self._sign_ins.may_see(match_id, None, user_id):
            await self.new_key(user_id, match_id)

    async def admit_to_sequel(self, visitor: Visitor | None, match: Match, key: str | None) -> None:
        """What let an onlooker see a match lets them see the rematch."""
        if match.sequel_id:
            await self._sign_ins.extend_key(match.id, key, _id_of(visitor), match.sequel_id)


def device_at(request: web.Request) -> Device:
    return device_of(request.headers.get("User-Agent", ""))


def _id_of(visitor: Visitor | None) -> int | None:
    return visitor.account.id if visitor else None
