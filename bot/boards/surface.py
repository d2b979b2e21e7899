"""What the match flow needs from the place where matches are seen."""

from typing import Protocol

from bot.matches.model import Match, News


class StageUnavailable(Exception):
    """It did not work this time, and may later."""


class StageGone(Exception):
    """The channel no longer exists, or the bot has left its server."""


class Stage(Protocol):
    async def show(self, match: Match) -> int:
        """Bring the board up to date. Returns its message, which is new if it had to move."""

    async def remove(self, channel_id: int, message_id: int) -> None:
        """Take an old board away, if that can be done."""

    async def open_thread(self, match: Match) -> int | None:
        """Start a thread on the board. Returns it, or None if the match has to stay."""

    async def announce(self, match: Match, news: News) -> None: ...

    async def check(self, match: Match) -> None:
        """Raise unless the board's channel can be reached."""
