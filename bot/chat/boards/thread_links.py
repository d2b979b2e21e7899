"""The message in a channel that leads to a match's thread, and later gives its result."""

from contextlib import suppress

import discord

from bot.boards.model import Board
from bot.chat.boards.announcer import nonce
from bot.chat.common import failures, wording
from bot.chat.common.failures import DISCORD_FAILURES, code_of
from bot.chat.common.layout import Screen, build
from bot.chat.matches.screens import scorecard, summary
from bot.i18n import _
from bot.matches.model import Match


def link_screen(match: Match, thread_id: int) -> Screen:
    thread = f"<#{thread_id}>"
    if match.result is None:
        return Screen([_("This match is played in {thread}.").format(thread=thread)])
    lines = [
        f"-# {wording.title(match)} · {thread}",
        f"{scorecard.headline(match, match.result)} {scorecard.ending_text(match, match.result)}",
        summary.score_line(match, match.result.scores),
    ]
    return Screen(["\n".join(lines)])


async def put_up(client: discord.Client, board: Board, screen: Screen) -> None:
    """A thread has the id of the message that it grew from. One with none gets no link to it."""
    parent = client.get_partial_messageable(board.place.parent_id or 0)
    view, _files = build(screen)
    with suppress(*DISCORD_FAILURES):
        try:
            await parent.get_partial_message(board.place.id).edit(view=view)
        except (discord.HTTPException, discord.RateLimited) as error:
            if code_of(error) not in (None, failures.TOO_MANY_OLD_EDITS):
                raise
            await parent.send(view=view, nonce=nonce(board.id, "result"))
