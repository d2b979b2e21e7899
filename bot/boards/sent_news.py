"""The messages that a board's news went out in. Each is a line of `Board.sent_news`."""

import logging
from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.boards import board_rows
from bot.boards.model import Board
from bot.matches import reminders
from bot.matches.model import Match
from bot.matches.parts.news import News
from bot.storage.database import Database
from bot.storage.documents import DocumentError, Format

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Sent:
    message_id: int
    position: int
    news: News


FORMAT = Format("a board's sent news")
_ADAPTER = TypeAdapter(_Sent)


async def keep(db: Database, board: Board, match: Match, news: News, message_id: int) -> None:
    line = FORMAT.write(_ADAPTER.dump_json(_Sent(message_id, match.position, news)))
    await db.commit(board_rows.adding_sent_news(board.id, line))


async def take_spent(db: Database, board: Board, match: Match) -> list[int]:
    """Forget the news that has nothing more to say, and return its messages."""
    spent = []
    for line in board.sent_news.splitlines():
        try:
            sent = FORMAT.load(line, _ADAPTER.validate_python, f"board {board.id}")
        except DocumentError as error:
            log.warning("%s", error)
            continue
        # A tap's answer may show an older match than the one that the news was about.
        is_known = any(news.serial >= sent.news.serial for news in match.feed.news)
        if is_known and reminders.is_spent(sent.news, sent.position, match):
            await db.commit(board_rows.dropping_sent_news(board.id, line))
            spent.append(sent.message_id)
    return spent
