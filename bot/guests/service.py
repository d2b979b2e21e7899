"""A guest either stays away and is forgotten, or signs in and brings their games along."""

from contextlib import suppress
from functools import partial

from bot.accounts.blocks import Blocks
from bot.accounts.identities import Account, Accounts
from bot.accounts.sign_ins import GUEST_SECONDS
from bot.forgetting.service import Forgetting
from bot.guests import guest_rows
from bot.matches import lobby
from bot.matches.model import Match, Status
from bot.matches.store import MatchStore
from bot.refusals import Refused
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.documents import UnreadableDocument
from bot.times import DAY

WITHOUT_GAMES_SECONDS = 30 * DAY
EXPIRY = Kind("guests")
_BATCH = 50


class Guests:
    def __init__(
        self,
        store: MatchStore,
        accounts: Accounts,
        blocks: Blocks,
        forgetting: Forgetting,
        scheduler: Scheduler,
    ) -> None:
        self._store = store
        self._db = store.db
        self._accounts = accounts
        self._blocks = blocks
        self._forgetting = forgetting
        self._scheduler = scheduler
        scheduler.register(EXPIRY, self._expire)

    async def welcome(self, name: str) -> Account:
        owed = self._scheduler.owing(EXPIRY, "", self._store.now() + DAY, anew=False)
        await self._db.commit(owed, durable=False)
        return await self._accounts.new_guest(name)

    async def bring_along(self, guest_id: int, user_id: int) -> None:
        """Give the guest's seats and rows to the account. If cut short, it can be done again.

        A seat that cannot be given, as in a match against that very account, stays the guest's,
        who becomes a friend on the account's devices.
        """
        # Or a guest's seat would be a way past a block, into a match that is then rated.
        for waiting in await self._store.of_user(guest_id, [Status.LOBBY]):
            if await self._blocks.between(user_id, waiting.seats.user_ids):
                with suppress(Refused):
                    await self._store.change(waiting.id, lambda m, t: lobby.leave(m, guest_id, t))
        async with self._db.read() as conn:
            match_ids = await guest_rows.match_ids(conn, guest_id)
            rated = await guest_rows.practised_games(conn, user_id)
        for match_id in match_ids:
            with suppress(Refused, UnreadableDocument):
                change = partial(_reseated, guest_id, user_id, rated)
                await self._store.change(match_id, change, quietly=True)
        async with self._db.write() as conn:
            await guest_rows.move_rows(conn, guest_id, user_id)
            if await guest_rows.match_ids(conn, guest_id):
                await guest_rows.keep_as_companion(conn, guest_id, user_id)
                return
        await self._forgetting.forget(guest_id)

    async def _expire(self, _job: Job) -> float:
        now = self._store.now()
        async with self._db.read() as conn:
            gone = await guest_rows.gone(
                conn,
                # Earlier releases noted a visit only once a day.
                without_games=now - WITHOUT_GAMES_SECONDS - DAY,
                with_games=now - GUEST_SECONDS,
                limit=_BATCH,
            )
        for guest_id in gone:
            await self._forgetting.forget(guest_id)
        return now if len(gone) == _BATCH else now + DAY


def _reseated(guest_id: int, user_id: int, rated: set[str], match: Match, _now: float) -> Match:
    chair = match.chair_of(guest_id)
    if chair is None or match.seat_of(user_id):
        return match
    match = match.with_member(chair, match.member(chair).with_side(user_id=user_id))
    # Or anyone could try games as a guest, and bring along only those that they win.
    if not (match.seats.alone_against_ai and match.setup.game in rated):
        return match
    if match.status is Status.PLAYING:
        return match.with_stakes(as_guest=True)
    if match.result and match.result.winners == {chair}:
        return match.with_stakes(as_guest=True).with_result(practice=None)
    return match
