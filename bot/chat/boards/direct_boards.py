"""A notice by direct message is a copy of the board, on which the player can answer at once."""

import logging
from contextlib import suppress
from dataclasses import replace

import discord

from bot.boards.access import as_seen
from bot.boards.model import Board, Reach, Trouble
from bot.boards.surface import BoardFailed, Surface
from bot.chat.common.failures import DISCORD_FAILURES
from bot.matches import timing
from bot.matches.model import Match
from bot.places import Place
from bot.services import Services

log = logging.getLogger(__name__)


class DirectBoards:
    def __init__(self, client: discord.Client, services: Services, surface: Surface) -> None:
        self._client = client
        self._services = services
        self._surface = surface

    async def send(
        self, user_id: int, match: Match, language: str | None, *, is_copy: bool = True
    ) -> bool:
        """Post the board anew, since an edit alerts nobody. False if they take no messages."""
        with suppress(*DISCORD_FAILURES):
            channel = await self._client.create_dm(discord.Object(user_id))
            place = Board(
                place=Place(None, channel.id),
                user_id=user_id,
                language=language,
                is_copy=is_copy,
            )
            return await self._post(await self._copy_in(place, match), match)
        return False

    async def _copy_in(self, place: Board, match: Match) -> Board:
        boards = self._services.boards
        for board in await boards.of_match(match.id):
            if board.place.id == place.place.id:
                return await boards.save(board, is_copy=board.is_copy and place.is_copy)
        return await boards.add_to(match, place)

    async def _post(self, copy: Board, match: Match) -> bool:
        services, now = self._services, self._services.now()
        try:
            fresh = replace(copy, message_id=None, reach=Reach.FULL)
            drawn = as_seen(match, now) if copy.serves_mover(match) else match
            message_id = await self._surface.show(fresh, drawn)
        except BoardFailed as failure:
            log.info("match %s: a direct message was refused: %s", match.id, failure)
            if copy.message_id is None:
                await services.boards.save(copy, trouble=Trouble.GONE)
            return False
        # It is looked at once more, in case the match has moved on while it was being posted.
        await services.boards.owe(
            copy,
            message_id=message_id,
            reach=Reach.FULL,
            shown=match.revision,
            position=match.position,
            worked_at=now,
            deadline=timing.shown_deadline(drawn),
            trouble=None,
        )
        if copy.message_id not in (None, message_id):
            await self._surface.remove(fresh, copy.message_id or 0)
        if copy.serves_mover(match):
            await services.access.start(match, now)
        return True
