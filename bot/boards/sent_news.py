"""The messages that a board's news went out in. Each is a line of `Board.notices`."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from bot.boards import board_rows
from bot.boards.model import Board
from bot.matches import reminders
from bot.matches.model import Match
from bot.matches.parts.news import News
from bot.storage.database import Database


@dataclass(frozen=True, slots=True)
class _Notice:
    message_id: int
    position: int
    news: News


_ADAPTER = TypeAdapter(_Notice)


async def keep(db: Database, board: Board, match: Match, news: News, message_id: int) -> None:
    line = _ADAPTER.dump_json(_Notice(message_id, match.position, news)).decode()
    await db.commit(board_rows.adding_notice(board.id, line))


async def take_spent(db: Database, board: Board, match: Match) -> list[int]:
    """Forget the notices that have nothing more to say, and return their messages."""
    spent = []
    for line in board.notices.splitlines():
        notice = _ADAPTER.validate_json(line)
        # A tap's answer may show an older match than the one that the notice was about.
        is_known = any(news.serial >= notice.news.serial for news in match.feed.news)
        if is_known and reminders.is_spent(notice.news, notice.position, match):
            await db.commit(board_rows.dropping_notice(board.id, line))
            spent.append(notice.message_id)
    return spent
