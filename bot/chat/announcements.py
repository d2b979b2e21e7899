"""News that needs a message of its own, since editing a board pings nobody."""

import zlib
from contextlib import suppress

import discord

from bot.accounts.preferences import Notices, Preferences
from bot.boards.model import Board, Reach
from bot.chat import wording
from bot.chat.failures import DISCORD_FAILURES
from bot.chat.screens.match import board_language
from bot.chat.token_boards import TokenBoards
from bot.i18n import _, speaking
from bot.matches import clocks, lobby
from bot.matches.model import Match, News, NewsKind, Status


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
        self, client: discord.Client, preferences: Preferences, tokens: TokenBoards
    ) -> None:
        self._tokens = tokens
        self._client = client
        self._preferences = preferences

    async def announce(self, board: Board, match: Match, news: News) -> None:
        user_id = match.player(news.seat).user_id
        if user_id is None or not board.serves(user_id):
            return
        if news.kind not in (
            NewsKind.YOUR_TURN,
            NewsKind.OUT_OF_TIME,
            NewsKind.MOVED_FOR,
            NewsKind.OPPONENT_FOUND,
        ):
            return
        chosen = await self._preferences.of_player(user_id)
        is_notice = news.kind is NewsKind.YOUR_TURN
        if is_notice and (chosen.notices is Notices.OFF or match.turn != news.seat):
            return
        language = await board_language(self._preferences, board)
        if is_notice and chosen.notices is Notices.DIRECT:
            # Closed direct messages fall through to the channel.
            with suppress(*DISCORD_FAILURES), speaking(chosen.language or language):
                await self._tell_directly(user_id, _news_text(board, match, news))
                return
        with speaking(language):
            if board.reach is not Reach.CHANNEL:
                await self._tokens.say(board, _news_text(board, match, news), pinging(user_id))
                return
            await self._client.get_partial_messageable(board.channel_id).send(
                _news_text(board, match, news),
                nonce=nonce(board.id, news.serial),
                allowed_mentions=pinging(None if chosen.notices is Notices.OFF else user_id),
            )

    async def point_elsewhere(self, board: Board, match: Match) -> None:
        """In the channel above a thread, and by direct message to those who asked for these."""
        everyone = (match.player(seat).user_id for seat in match.people)
        users = [user_id for user_id in everyone if user_id and board.serves(user_id)]
        language = await board_language(self._preferences, board)
        for user_id in users:
            chosen = await self._preferences.of_player(user_id)
            if chosen.notices is Notices.DIRECT:
                with suppress(*DISCORD_FAILURES), speaking(chosen.language or language):
                    await self._tell_directly(user_id, _stuck_text(match))
        channel = self._client.get_channel(board.channel_id)
        parent_id = channel.parent_id if isinstance(channel, discord.Thread) else board.parent_id
        with suppress(*DISCORD_FAILURES), speaking(language):
            if parent_id is None and board.guild_id:
                # A thread is dropped from the cache when it is archived.
                found = channel or await self._client.fetch_channel(board.channel_id)
                parent_id = found.parent_id if isinstance(found, discord.Thread) else None
            if parent_id:
                await self._client.get_partial_messageable(parent_id).send(
                    " ".join([*(f"<@{user_id}>" for user_id in users), _stuck_text(match)]),
                    nonce=nonce(board.id, match.position, "stuck"),
                    allowed_mentions=pinging(*users),
                )

    async def _tell_directly(self, user_id: int, text: str) -> None:
        await (await self._client.create_dm(discord.Object(user_id))).send(text)


def _stuck_text(match: Match) -> str:
    return "⏸️ " + _(
        "The board of {match} cannot be used where it is, so the clock is stopped. "
        "Type `/board` in another channel to go on there."
    ).format(match=wording.title(match))


def _news_text(board: Board, match: Match, news: News) -> str:
    link = f"[{wording.title(match)}]({wording.board_link(board)})"
    facts = {"player": f"<@{match.player(news.seat).user_id}>", "match": link}
    if news.kind is NewsKind.OPPONENT_FOUND:
        return "🔔 " + _("{player}, an opponent is ready for {match}.").format(**facts)
    if news.kind is NewsKind.OUT_OF_TIME:
        return "⏰ " + _("{player} ran out of time in {match}.").format(**facts)
    if news.kind is NewsKind.MOVED_FOR:
        return "⏰ " + _(
            "{player} was late in {match}, and got a random move. The third in a row loses."
        ).format(**facts)
    text = _("{player}, it is your turn in {match}.").format(**facts)
    if match.options.clock and (deadline := clocks.deadline(match)):
        text += " " + _("Time runs out {when}.").format(when=wording.timestamp(deadline))
    return text
