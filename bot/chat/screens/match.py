"""The message of a match as it stands, in its server's language and with its players' names."""

from bot.accounts.names import with_display_names
from bot.accounts.preferences import Preferences
from bot.boards.model import Board
from bot.chat.layout import Screen
from bot.chat.screens.apart import with_invitation, with_phrases
from bot.chat.screens.board import board_screen
from bot.chat.screens.lobby import lobby_screen
from bot.chat.screens.scorecard import scorecard_screen
from bot.chat.screens.seek import seek_screen
from bot.i18n import speaking
from bot.matches.model import Match


async def match_screen(
    preferences: Preferences, board: Board, match: Match, step: str = ""
) -> Screen:
    match = await with_display_names(preferences, match)
    with speaking(await board_language(preferences, board)):
        if match.seek:
            has_role = (await preferences.of_server(match.guild_id)).seek_role_id is not None
            return seek_screen(board, match, match.seek, has_role=has_role)
        if match.started_at is None:
            return with_invitation(lobby_screen(match), board, match)
        if match.result:
            return with_phrases(await scorecard_screen(match, match.result), board, match)
        # While an AI thinks, the picture keeps the look of the person who waits for it.
        viewer = match.people[0] if match.ai_to_move else match.turn or 1
        screen = await board_screen(
            match, await preferences.of_player(match.player(viewer).user_id), step
        )
        return with_phrases(screen, board, match)


async def board_language(preferences: Preferences, board: Board) -> str | None:
    if board.user_id is None:
        chosen = (await preferences.of_server(board.guild_id)).language
    else:
        chosen = (await preferences.of_player(board.user_id)).language
    return chosen or board.language
