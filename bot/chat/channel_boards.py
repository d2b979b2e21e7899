"""Boards and announcements, sent through the channel: nothing here needs an interaction's token."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.accounts.preferences import Notices, Preferences
from bot.boards.surface import StageGone, StageUnavailable
from bot.chat import failures, wording
from bot.chat.failures import DISCORD_FAILURES, code_of
from bot.chat.layout import Screen, build
from bot.chat.screens.match import board_language, match_screen, with_display_names
from bot.i18n import _, speaking
from bot.lru import Lru
from bot.matches import clocks, lobby
from bot.matches.model import Match, News, NewsKind, Status

BURIED_UNDER = 8
"""This many messages push a board off a phone's screen."""
_CHANNELS_WATCHED = 20_000
_LONGEST_THREAD_NAME = 100
_NEEDS_NEW_MESSAGE = (
    failures.UNKNOWN_MESSAGE,
    failures.TOO_MANY_OLD_EDITS,
    failures.THREAD_ARCHIVED,
)


def pinging(user_id: int | None) -> discord.AllowedMentions:
    users = [discord.Object(user_id)] if user_id else []
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)


def who_is_challenged(match: Match) -> int | None:
    """The person to ping when this match's message is first posted."""
    seat = lobby.invitee(match)
    is_new = match.status is Status.LOBBY and match.message_id is None
    return match.player(seat).user_id if seat and is_new else None


class DiscordStage:
    def __init__(self, client: discord.Client, preferences: Preferences) -> None:
        self._client = client
        self._preferences = preferences
        self._latest_talk: Lru[int, tuple[int, ...]] = Lru(_CHANNELS_WATCHED)

    def heard(self, message: discord.Message) -> None:
        latest = self._latest_talk.get(message.channel.id) or ()
        self._latest_talk.put(message.channel.id, (*latest, message.id)[-BURIED_UNDER:])

    def is_buried(self, match: Match) -> bool:
        if not _is_news(match):
            return False
        latest = self._latest_talk.get(match.channel_id) or ()
        return len(latest) == BURIED_UNDER and latest[0] > (match.message_id or 0)

    async def show(self, match: Match) -> int:
        screen = await match_screen(self._preferences, match)
        channel = self._client.get_partial_messageable(match.channel_id)
        with self._reported(match):
            # A thread has the id of the message that it grew from, which stays outside it.
            has_board = match.message_id not in (None, match.channel_id)
            if match.message_id and has_board and not self.is_buried(match):
                view, files = build(screen)
                try:
                    await channel.get_partial_message(match.message_id).edit(
                        view=view, attachments=files
                    )
                    return match.message_id
                except (discord.HTTPException, discord.RateLimited) as error:
                    # With a long wait, discord.py reports the cap on old edits without its code.
                    if code_of(error) not in (None, *_NEEDS_NEW_MESSAGE):
                        raise
                    if not _is_news(match):
                        return match.message_id
            view, files = build(screen)
            nonce = _nonce(match.id, match.revision, match.message_id)
            mentions = pinging(who_is_challenged(match))
            return (
                await channel.send(view=view, files=files, nonce=nonce, allowed_mentions=mentions)
            ).id

    async def remove(self, channel_id: int, message_id: int) -> None:
        if message_id != channel_id:
            with suppress(*DISCORD_FAILURES):
                await self._message(channel_id, message_id).delete()

    async def open_thread(self, match: Match) -> int | None:
        if match.message_id is None:
            return None
        named = await with_display_names(self._preferences, match)
        with speaking(await board_language(self._preferences, match)):
            title = wording.versus(named)
            signpost = _("This match is played in {thread}.").format(
                thread=f"<#{match.message_id}>"
            )
        try:
            await self._client.http.start_thread_with_message(
                match.channel_id,
                match.message_id,
                name=title[:_LONGEST_THREAD_NAME],
                auto_archive_duration=4320,
            )
        except DISCORD_FAILURES as error:
            if code_of(error) != failures.THREAD_EXISTS:
                return None
        view, _files = build(Screen([signpost]))
        with suppress(*DISCORD_FAILURES):
            await self._message(match.channel_id, match.message_id).edit(view=view, attachments=[])
        return match.message_id

    async def announce(self, match: Match, news: News) -> None:
        user_id = match.player(news.seat).user_id
        chosen = await self._preferences.of_player(user_id)
        is_notice = news.kind is NewsKind.YOUR_TURN
        if user_id is None or (
            is_notice and (chosen.notices is Notices.OFF or match.turn != news.seat)
        ):
            return
        language = await board_language(self._preferences, match)
        if is_notice and chosen.notices is Notices.DIRECT:
            # Closed direct messages fall through to the channel.
            with suppress(*DISCORD_FAILURES), speaking(chosen.language or language):
                direct = await self._client.create_dm(discord.Object(user_id))
                await direct.send(_news_text(match, news))
                return
        with speaking(language), self._reported(match):
            mentions = pinging(None if chosen.notices is Notices.OFF else user_id)
            channel = self._client.get_partial_messageable(match.channel_id)
            nonce = _nonce(match.id, match.position, news.kind, news.seat)
            await channel.send(_news_text(match, news), nonce=nonce, allowed_mentions=mentions)

    async def check(self, match: Match) -> None:
        with self._reported(match):
            await self._client.http.get_channel(match.channel_id)

    def _message(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel_id).get_partial_message(message_id)

    @contextmanager
    def _reported(self, match: Match) -> Iterator[None]:
        try:
            yield
        except DISCORD_FAILURES as error:
            removed = (
                code_of(error) == failures.MISSING_ACCESS
                and match.guild_id is not None
                and self._client.is_ready()
                and self._client.get_guild(match.guild_id) is None
            )
            gone = removed or code_of(error) == failures.UNKNOWN_CHANNEL
            raise (StageGone if gone else StageUnavailable)(str(error)) from error


def _is_news(match: Match) -> bool:
    """A closed lobby or scorecard is neither moved down nor posted again."""
    return match.status is Status.LOBBY or (match.started_at is not None and not match.dismissed)


def _nonce(*facts: object) -> int:
    """Discord drops a repeat of the same nonce, as after a retry or from a second process."""
    return zlib.crc32(repr(facts).encode())


def _news_text(match: Match, news: News) -> str:
    link = f"[{wording.title(match)}]({wording.board_link(match)})"
    facts = {"player": f"<@{match.player(news.seat).user_id}>", "match": link}
    if news.kind is NewsKind.OUT_OF_TIME:
        return "⏰ " + _("{player} ran out of time in {match}.").format(**facts)
    text = _("{player}, it is your turn in {match}.").format(**facts)
    if match.options.clock and (deadline := clocks.deadline(match)):
        text += " " + _("Time runs out {when}.").format(when=wording.timestamp(deadline))
    return text
