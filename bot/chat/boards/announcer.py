"""News that needs a message of its own, since editing a board pings nobody."""

import zlib
from contextlib import suppress

import discord

from bot.accounts.id_ranges import is_guest
from bot.accounts.preferences import Notices
from bot.boards.model import Board, Reach
from bot.boards.turn_notices import Notice
from bot.chat.boards import members
from bot.chat.boards.direct_boards import DirectBoards
from bot.chat.boards.token_boards import TokenBoards
from bot.chat.common import wording
from bot.chat.common.failures import DISCORD_FAILURES
from bot.chat.matches.screens.match import board_language
from bot.chat.matches.screens.news import MOST_NAMED, also_waiting, news_text
from bot.i18n import _, speaking
from bot.matches import lobby
from bot.matches.model import Match, Status
from bot.matches.names import with_display_names
from bot.matches.parts.news import News, NewsKind
from bot.places import Place
from bot.services import Services

_SHOWN_AT_ONCE = (NewsKind.OFFERED, NewsKind.ANSWERED, NewsKind.ENDED)
"""An open touch board has told its player of these already."""
_FOR_THE_ABSENT = (
    NewsKind.YOUR_TURN,
    NewsKind.LAST_WARNING,
    NewsKind.LOBBY_READY,
    NewsKind.MAY_CLAIM,
    NewsKind.ROLL_CALL,
    NewsKind.LEFT_BEHIND,
    *_SHOWN_AT_ONCE,
)


def pinging(*user_ids: int | None) -> discord.AllowedMentions:
    users = [discord.Object(user_id) for user_id in user_ids if user_id]
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def called_by_first_post(board: Board, match: Match) -> discord.AllowedMentions:
    """Whoever is challenged, or the role that hears of seeks."""
    seat, mentions = lobby.invitee(match), pinging()
    if match.status is not Status.LOBBY or board.message_id is not None:
        return mentions
    if match.seek and match.seek.called_role_id:
        mentions.roles = [discord.Object(match.seek.called_role_id)]
    return pinging(match.player(seat).user_id) if seat else mentions


def nonce(*facts: object) -> int:
    """Discord drops a repeat of the same nonce, as after a retry or from a second process."""
    return zlib.crc32(repr(facts).encode())


class Announcer:
    def __init__(
        self, client: discord.Client, services: Services, tokens: TokenBoards, direct: DirectBoards
    ) -> None:
        self._client = client
        self._preferences = services.preferences
        self._presence = services.presence
        self._direct_notices = services.direct_notices
        self._turn_notices = services.turn_notices
        self._boards = services.boards
        self._tokens = tokens
        self._direct = direct

    async def announce(self, board: Board, match: Match, news: News) -> int | None:
        user_id = match.member(news.seat).user_id
        if user_id is None or is_guest(user_id) or not board.serves(user_id):
            return None
        chosen = await self._preferences.of_player(user_id)
        is_muted, is_notice = chosen.notices is Notices.OFF, news.kind in _FOR_THE_ABSENT
        sees_it = news.kind in _SHOWN_AT_ONCE and await self._presence.is_looking(match.id, user_id)
        if is_notice and (is_muted or sees_it):
            return None
        is_direct_turn = chosen.notices is Notices.DIRECT and news.kind is NewsKind.YOUR_TURN
        if is_direct_turn and await self._presence.is_looking(match.id, user_id):
            await self._direct_notices.put_off(match, news)
            return None
        async with self._turn_notices.giving(user_id, match, news) as notice:
            if notice.is_due:
                return await self._send(board, news, notice, user_id, chosen.notices)
        with suppress(*DISCORD_FAILURES):
            await self._amend(notice, news, user_id)
        return None

    async def _send(
        self, board: Board, news: News, notice: Notice, user_id: int, way: Notices
    ) -> int | None:
        match, language = notice.about, await board_language(self._preferences, board)
        wants_a_copy = way is Notices.DIRECT and not board.in_bots_dm
        # Closed direct messages fall through to the channel.
        is_for_a_copy = (
            news.kind in _FOR_THE_ABSENT and wants_a_copy and match.started_at is not None
        )
        if is_for_a_copy and await self._direct.send(user_id, match, language):
            with suppress(*DISCORD_FAILURES), speaking(language):
                if others := await self._others(notice, user_id, None):
                    direct = await self._client.create_dm(discord.Object(user_id))
                    await direct.send(others.strip(), silent=True)
            return None
        with speaking(language):
            text = news_text(board, await with_display_names(self._preferences, match), news)
            text += await self._others(notice, user_id, board)
        if board.reach is not Reach.FULL:
            await self._tokens.say(board, text, pinging(user_id))
            return None
        sent = await self._client.get_partial_messageable(board.place.id).send(
            text,
            nonce=nonce(board.id, news.serial),
            allowed_mentions=pinging(None if way is Notices.OFF else user_id),
        )
        if board.place.club_id:
            notice.message = board.place.id, sent.id
        return sent.id

    async def _amend(self, notice: Notice, news: News, user_id: int) -> None:
        """Have the notice that stands name every game that waits by now."""
        place_id, message_id = notice.message or (0, 0)
        boards = await self._boards.of_match(notice.about.id) if notice.message else []
        if board := next((board for board in boards if board.place.id == place_id), None):
            with speaking(await board_language(self._preferences, board)):
                text = news_text(board, notice.about, news)
                text += await self._others(notice, user_id, board)
            message = self._client.get_partial_messageable(place_id).get_partial_message(message_id)
            await message.edit(content=text, allowed_mentions=pinging(user_id))

    async def _others(self, notice: Notice, user_id: int, beside: Board | None) -> str:
        """Where others read along, games of any other server or chat are only counted."""
        named = []
        for match in notice.others[:MOST_NAMED]:
            board = await self._boards.best_for(match.id, user_id)
            club_id = board and board.place.club_id
            if beside is None or beside.in_bots_dm or (club_id and club_id == beside.place.club_id):
                named.append((match, board))
        return also_waiting(named, len(notice.others))

    async def point_elsewhere(self, board: Board, match: Match) -> set[int]:
        """In the channel above a thread, or else by direct message. Returns who was told."""
        everyone = (match.member(chair).user_id for chair in match.seats.in_play)
        users = [u for u in everyone if u and board.serves(u) and not is_guest(u)]
        language, told = await board_language(self._preferences, board), set[int]()
        with suppress(*DISCORD_FAILURES), speaking(language):
            told = await self._tell_above(board, match, users)
        for user_id in users:
            chosen = await self._preferences.of_player(user_id)
            # Only the player whose game is at stake gets a message that they did not ask for.
            is_needed = user_id not in told and match.is_turn_of(user_id)
            if chosen.notices is Notices.DIRECT or (
                is_needed and chosen.notices is not Notices.OFF
            ):
                with suppress(*DISCORD_FAILURES), speaking(chosen.language or language):
                    direct = await self._client.create_dm(discord.Object(user_id))
                    await direct.send(_stuck_text(match))
                    told.add(user_id)
        return told

    async def _tell_above(self, board: Board, match: Match, users: list[int]) -> set[int]:
        place, parent_id = board.place, board.place.parent_id
        if parent_id is None and place.club_id:
            # A thread is dropped from the cache when it is archived.
            found = self._client.get_channel(place.id) or await self._client.fetch_channel(place.id)
            parent_id = found.parent_id if isinstance(found, discord.Thread) else None
        if parent_id is None:
            return set()
        await self._client.get_partial_messageable(parent_id).send(
            " ".join([*(f"<@{user_id}>" for user_id in users), _stuck_text(match)]),
            nonce=nonce(board.id, match.revision, "stuck"),
            allowed_mentions=pinging(*users),
        )
        above = Place(place.club_id, parent_id)
        return {user for user in users if await members.can_play_in(self._client, above, user)}


def _stuck_text(match: Match) -> str:
    return "⏸️ " + _(
        "The board of {match} cannot be used where it is, so the clock is stopped. "
        "Type `/board` in another channel to go on there."
    ).format(match=wording.title(match))
