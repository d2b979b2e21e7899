"""Editing a message without uploading again a picture that it has already."""

import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from urllib.parse import urlsplit

import discord
from cachetools import LRUCache

from bot.chat.common.failures import INVALID_FORM, code_of
from bot.chat.common.layout import Screen, build, dismantle

log = logging.getLogger(__name__)

_MESSAGES_REMEMBERED = 20_000
_REFUSALS_BORNE = 10


class Attachments:
    """A picture is named after its bytes, so a wrong belief here costs a request and no more."""

    def __init__(self) -> None:
        self._names: LRUCache[int, str] = LRUCache(_MESSAGES_REMEMBERED)
        self._refused_in_a_row = 0

    def sent(self, message_id: int, screen: Screen) -> None:
        if screen.pictures:
            self._names[message_id] = _joined(picture.name for picture in screen.pictures)
        else:
            self._names.pop(message_id, None)

    def seen(self, message: discord.Message) -> None:
        """A tap brings its message along, as it stands in Discord."""
        listed = (attachment.filename for attachment in message.attachments)
        if names := _joined((*listed, *_in_galleries(message.components))):
            self._names[message.id] = names

    def has(self, message_id: int | None, screen: Screen) -> bool:
        names = _joined(picture.name for picture in screen.pictures)
        is_worth_trying = self._refused_in_a_row < _REFUSALS_BORNE
        return is_worth_trying and self._names.get(message_id or 0) == names

    async def edit(
        self, message_id: int | None, screen: Screen, request: Callable[..., Awaitable[object]]
    ) -> None:
        """`request` is one of discord.py's ways to edit that message."""
        view, files = build(screen)
        if not (self.has(message_id, screen) and await self._kept(request(view=view))):
            await request(view=view, attachments=files)
            if message_id:
                self.sent(message_id, screen)
        dismantle(view)

    async def _kept(self, edit: Awaitable[object]) -> bool:
        """An edit that lists no attachments keeps them all."""
        try:
            await edit
        except discord.HTTPException as error:
            if code_of(error) != INVALID_FORM:
                raise
            self._refused_in_a_row += 1
            log.info("a picture could not be kept, and is sent again: %s", error)
            return False
        self._refused_in_a_row = 0
        return True


def _joined(names: Iterable[str]) -> str:
    return " ".join(sorted(set(names)))


def _in_galleries(components: Iterable[object]) -> Iterator[str]:
    """Discord does not list an attachment that a component shows."""
    for component in components:
        if isinstance(component, discord.Container):
            yield from _in_galleries(component.children)
        elif isinstance(component, discord.MediaGalleryComponent):
            for item in component.items:
                yield urlsplit(item.media.url).path.rpartition("/")[2]
