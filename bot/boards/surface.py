"""What boards need from the front end that shows them."""

from typing import Protocol

from bot.boards.model import Board
from bot.matches.model import Match
from bot.matches.parts.news import News


class BoardFailed(Exception):
    """It did not work this time, and may later."""


class BoardAsleep(BoardFailed):
    """Nothing can be sent until the next tap there. What the board shows may still be usable."""


class BoardUnusable(BoardFailed):
    """Nobody can use the board for now, as during a server's outage."""


class BoardMissing(BoardUnusable):
    """Nobody can use the board, but showing it afresh will mend that."""


class BoardDeleted(BoardMissing):
    pass


class BoardBarred(BoardUnusable):
    """Its place lets nobody use the board until something changes, such as a lock."""


class BoardGone(BoardBarred):
    """The place no longer exists, or the bot has left its club."""


class Surface(Protocol):
    async def show(self, board: Board, match: Match) -> int:
        """Bring the board up to date. Returns its message, which is new if it had to move."""

    async def remove(self, board: Board, message_id: int) -> None:
        """Take an old message of the board away, if that can be done."""

    async def open_thread(self, board: Board, match: Match) -> int | None:
        """Start a thread on the board. Returns it, or None if the match has to stay."""

    async def announce(self, board: Board, match: Match, news: News) -> int | None:
        """Returns the message, if it is one beside the board that `remove` can take away."""

    async def sign_off(self, board: Board, match: Match) -> None:
        """Give the result in the place that the board's branched from, if that can be done."""

    async def check(self, board: Board) -> None:
        """Raise unless a player can use the board."""

    async def lets_in(self, board: Board, user_id: int) -> bool:
        """Whether that person can see the board's place, and act there."""

    async def is_ruled_by(self, board: Board, user_id: int) -> bool | None:
        """Whether that person could take the board's place away. None if that cannot be told."""

    async def point_elsewhere(self, board: Board, match: Match) -> set[int]:
        """Tell the players of a lost board how to go on. Returns those who could be told."""
