"""What a match's message adds for players who share no channel: an invitation, and phrases."""

from dataclasses import replace

from bot.boards.model import Board
from bot.chat.common import wording
from bot.chat.common.layout import Button, Part, Screen, address
from bot.i18n import _
from bot.matches import invitations, lobby, phrases
from bot.matches.model import Match


def with_invitation(screen: Screen, board: Board, match: Match) -> Screen:
    """On a board that is one player's own, nobody else could tap Join or Accept."""
    if match.origin.invitation is None or match.result:
        return screen
    has_room = lobby.invitee(match) or not lobby.is_full(match)
    command = f"/accept code:{invitations.code(match)}"
    if board.user_id is None:
        line = "-# " + _("From anywhere else: `{command}`").format(command=command)
        return replace(screen, parts=[*screen.parts, line * bool(has_room)])
    line = _("Send this to a friend. They can type it wherever they can use my commands:")
    first, *rest = (_for_the_seated(part, match) for part in screen.parts)
    return replace(screen, parts=[first, f"{line}\n```{command}```" * bool(has_room), *rest])


def with_phrases(screen: Screen, board: Board, match: Match) -> Screen:
    said = [
        f"💬 {wording.name(match.member(each.seat))}: {_(phrases.PHRASES[each.phrase])}"
        for each in phrases.fresh(match)
    ]
    # In the heading, where it moves no button and takes none of the message's few components.
    heading, *rest = screen.parts
    parts: list[Part] = [f"{heading}\n{' · '.join(said)}".rstrip(), *rest]
    # A stranger's Close must not take away the only way to block them.
    if match.result and board.user_id and (match.origin.among_strangers or not match.dismissed):
        parts.append(talk_button(match))
    return replace(screen, parts=parts)


def talk_button(match: Match) -> list[Button]:
    has_company = len(match.seats.user_ids) > 1
    return [Button(_("Say or block"), address("talk", match.id), emoji="💬")] * has_company


def _for_the_seated(part: Part, match: Match) -> Part:
    if not isinstance(part, list):
        return part
    unusable = (address("join", match.id), address("accept", match.id))
    leave = Button(_("Leave"), address("leave", match.id))
    return [leave if b.target == leave.target else b for b in part if b.target not in unusable]
