"""News for a player of the touch board who has no board in Discord to hear it from."""

from collections.abc import Iterator
from typing import Protocol

from sqlalchemy import select, true

from bot.accounts.id_ranges import is_guest
from bot.accounts.preferences import Notices, Preferences
from bot.accounts.tables import accounts
from bot.boards.model import Trouble
from bot.boards.store import BoardStore
from bot.boards.tables import inboxes
from bot.clocks.presence import Presence
from bot.clocks.scopes import TOUCH_BOARD
from bot.matches import reminders
from bot.matches.model import Match
from bot.matches.parts.news import News, NewsKind
from bot.matches.store import MatchStore
from bot.refusals import Refused
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.hot_statement import Query
from bot.times import HOUR, MINUTE

NOTICE = Kind("direct notice", first_pause=20, give_up_after=HOUR)
FIRST_MESSAGES = Kind("first direct messages", first_pause=20, give_up_after=HOUR)
LOOK_AGAIN_SECONDS = 2 * MINUTE


class Messenger(Protocol):
    """Each returns False if that person takes no messages from the bot, or raises `TryLater`."""

    async def greet(self, user_id: int) -> bool: ...

    async def tell(self, user_id: int, match: Match, news: News) -> bool: ...


class DirectNotices:
    _messenger: Messenger

    def __init__(
        self,
        store: MatchStore,
        boards: BoardStore,
        preferences: Preferences,
        presence: Presence,
        scheduler: Scheduler,
    ) -> None:
        self._store = store
        self._db = store.db
        self._boards = boards
        self._preferences = preferences
        self._presence = presence
        self._scheduler = scheduler

    def attach(self, messenger: Messenger) -> None:
        self._messenger = messenger
        self._scheduler.register(NOTICE, self._tell)
        self._scheduler.register(FIRST_MESSAGES, self._greet)

    async def ask_for(self, user_id: int) -> None:
        """A first message is sent at once, to learn whether any arrive."""
        await self._preferences.change_player(user_id, notices=Notices.DIRECT)
        async with self._db.write() as conn:
            await conn.execute(inboxes.delete().filter_by(user_id=user_id))
            untried = self._db.insert(inboxes).values(user_id=user_id, is_closed=False)
            await conn.execute(untried.on_conflict_do_nothing())
            await self._db.run(conn, self._scheduler.owing(FIRST_MESSAGES, ""))

    async def can_reach(self, user_id: int) -> bool | None:
        """None until the first message has been tried."""
        async with self._db.read() as conn:
            is_closed = await conn.scalar(select(inboxes.c.is_closed).filter_by(user_id=user_id))
        return {None: True, True: False, False: None}[is_closed]

    def follow(self, old: Match | None, new: Match, _quietly: bool) -> Iterator[Query]:
        if old is None or new.feed.news == old.feed.news:
            return
        for news in (news for news in new.feed.news if news not in old.feed.news):
            player = new.member(news.seat) if news.seat <= len(new.seats.members) else None
            if player and player.way == TOUCH_BOARD and not is_guest(player.user_id or -1):
                yield self._scheduler.owing(NOTICE, _key(new, news, is_put_off=False))

    async def put_off(self, match: Match, news: News) -> None:
        """A board's notice that would come while they look at the page. It waits until they go."""
        key, at = _key(match, news, is_put_off=True), self._store.now() + LOOK_AGAIN_SECONDS
        await self._db.commit(self._scheduler.owing(NOTICE, key, at))

    async def _tell(self, job: Job) -> float | None:
        match_id, serial, position, is_put_off = map(int, job.key.split(":"))
        try:
            match = await self._store.load(match_id)
        except Refused:
            return None
        news = next((news for news in match.feed.news if news.serial == serial), None)
        if news is None or reminders.is_spent(news, position, match):
            return None
        is_seated = news.seat <= len(match.seats.members)
        user_id = match.member(news.seat).user_id if is_seated else None
        if user_id is None or not await self._is_wanted(user_id):
            return None
        if not is_put_off and await self._has_board(match, user_id):
            return None
        # A page in sight may be a forgotten one, so it does not hold back the last warning.
        is_urgent = news.kind is NewsKind.LAST_WARNING
        if not is_urgent and await self._presence.is_looking(match_id, user_id):
            is_waiting = news.kind is NewsKind.YOUR_TURN
            return self._store.now() + LOOK_AGAIN_SECONDS if is_waiting else None
        await self._note(user_id, await self._messenger.tell(user_id, match, news))
        return None

    async def _is_wanted(self, user_id: int) -> bool:
        self._preferences.drop_cached(user_id)  # They may just have asked, in another process.
        return (await self._preferences.of_player(user_id)).notices is Notices.DIRECT

    async def _has_board(self, match: Match, user_id: int) -> bool:
        return any(
            board.serves(user_id) and not board.is_copy and board.trouble is not Trouble.GONE
            for board in await self._boards.of_match(match.id)
        )

    async def _greet(self, _job: Job) -> None:
        async with self._db.read() as conn:
            waiting = list(await conn.scalars(select(inboxes.c.user_id).filter_by(is_closed=False)))
        for user_id in waiting:
            await self._note(user_id, await self._messenger.greet(user_id))

    async def _note(self, user_id: int, has_arrived: bool) -> None:
        # Nothing is written about someone who was forgotten while Discord was asked.
        known = select(accounts.c.user_id, true()).where(accounts.c.user_id == user_id)
        closed = self._db.insert(inboxes).from_select(["user_id", "is_closed"], known)
        async with self._db.write() as conn:
            await conn.execute(inboxes.delete().filter_by(user_id=user_id))
            if not has_arrived:
                await conn.execute(closed.on_conflict_do_nothing())


def _key(match: Match, news: News, *, is_put_off: bool) -> str:
    return f"{match.id}:{news.serial}:{match.position}:{is_put_off:d}"
