"""The message of a match as it stands, in its server's language and with its players' names."""

from bot.accounts.preferences import Preferences
from bot.boards.model import Board, Reach
from bot.chat.common import wording
from bot.chat.common.layout import Screen
from bot.chat.crowds import screens as crowds
from bot.chat.matches.games.base import Looks
from bot.chat.matches.screens.board import Viewing, board_screen
from bot.chat.matches.screens.common import top_side
from bot.chat.matches.screens.lobby import lobby_screen
from bot.chat.matches.screens.news import turn_text
from bot.chat.matches.screens.scorecard import scorecard_screen
from bot.chat.matches.screens.separate_boards import with_invitation, with_phrases
from bot.chat.seeks.screen import seek_screen
from bot.i18n import _, speaking
from bot.matches import partners, timing
from bot.matches.model import Match
from bot.matches.names import with_display_names
from bot.matches.parts.options import SideKind
from bot.matches.parts.seats import Chair
from bot.services import Services
from bot.wording.endings import lost_board_note
from bot.wording.rated import thinking_less
from bot.wording.words import AI_IS_BUSY


async def match_screen(services: Services, board: Board, match: Match, step: str = "") -> Screen:
    preferences = services.preferences
    match = await with_display_names(preferences, match)
    with speaking(await board_language(preferences, board)):
        if match.seek:
            return seek_screen(
                board, match, match.seek, await preferences.of_server(match.club_id, strict=False)
            )
        if match.started_at is None:
            lobby = lobby_screen(match, services.matches.engines_for(match))
            if match.options.side is SideKind.CROWD:
                return crowds.in_lobby(lobby, match)
            return with_invitation(lobby, board, match)
        if match.result:
            screen = await scorecard_screen(match, match.result, top_side(match, board.user_id))
            if match.seats.crowds:
                screen = await crowds.on_scorecard(services, screen, board, match)
        else:
            screen = await board_screen(match, await _viewing(services, board, match), step)
        return with_phrases(screen, board, match)


async def _viewing(services: Services, board: Board, match: Match) -> Viewing:
    """A shared board is drawn as the next person to move likes it."""
    turn, players = match.turn or 1, len(match.players)
    seats = match.seats

    def turns_until(chair: Chair) -> tuple[bool, int]:
        seat = seats.seat_at(chair)
        return chair != seats.acting_at(seat), (seat - turn) % players

    chair = match.chair_of(board.user_id) if board.user_id else None
    chair = chair or min(seats.in_play, key=turns_until)
    chosen = await services.preferences.of_player(match.member(chair).user_id)
    return Viewing(
        chair,
        Looks(chosen.marks, chosen.projected, top_side(match, board.user_id)),
        as_text=chosen.text_board,
        touch_board=bool(services.settings.public_url),
        note=await _note(services, board, match, chair),
        vote=await crowds.voting(services, board, match),
    )


async def _note(services: Services, board: Board, match: Match, chair: Chair) -> str:
    """A copy opens with the notice that it stands for, which is what a phone's alert shows."""
    if note := thinking_less(match):
        return f"-# ⏳ {note}"
    if services.ai_seats.keeps_waiting(match):
        return f"-# ⏳ {_(AI_IS_BUSY)}"
    # A shared board is drawn for the one to move, but their partner has to read this there.
    is_for_others = match.chair_to_move != chair or partners.partner_of(match, chair)
    if is_for_others and (note := lost_board_note(match, wording.name)):
        return f"-# ⏸️ {note}"
    if not board.is_copy:
        return _sleep_note(board, match)
    boards = await services.boards.of_match(match.id)
    original = next((b for b in boards if not b.is_copy and b.serves(board.user_id)), board)
    if match.chair_to_move != chair:
        return f"-# [{_('Go to the board')}]({wording.board_link(original)})"
    is_last = match.feed.warned_position == match.position
    return turn_text(original, match, is_last=is_last)


def _sleep_note(board: Board, match: Match) -> str:
    clock = match.options.clock
    has_long_turns = clock is None or clock.seconds >= timing.IDLE_AFTER
    if board.reach is Reach.FULL or len(match.seats.in_play) < 2 or not has_long_turns:
        return ""
    return "-# 💤 " + _("This board sleeps 15 minutes after the last tap. Any tap wakes it.")


async def board_language(preferences: Preferences, board: Board) -> str | None:
    """What a whole server sees is in its language, even on one player's own board."""
    if board.user_id is None or (board.is_public and board.place.club_id):
        chosen = (await preferences.of_server(board.place.club_id, strict=False)).language
    else:
        chosen = (await preferences.of_player(board.user_id)).language
    return chosen or board.language
