"""What a crowd adds to a match's public message: its lobby, its board and its scorecard."""

from dataclasses import replace

from bot.boards.model import Board
from bot.chat.common import wording
from bot.chat.common.layout import Button, Menu, Part, Screen, Style, address
from bot.chat.crowds import proposals
from bot.clocks.controls import CLOCKS
from bot.crowds import games, rules, words
from bot.crowds.rules import Tally
from bot.i18n import _
from bot.matches import crowd_seats, invitations, lobby, timing
from bot.matches.model import Match
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Phase
from bot.services import Services
from rendering.marks import Marks

_AFTER_THE_SEATS = 3
"""A scorecard's parts begin with its heading, its picture and its seats."""


def vote_button(match_id: int, *, disabled: bool = False) -> Button:
    return Button(_("Vote"), address("vote", match_id), Style.primary, "🗳️", disabled)


async def voting(services: Services, board: Board, match: Match) -> list[Part]:
    """The board's lower part. Empty while a person is to move, who needs the usual buttons."""
    if not match.seats.crowds or board.user_id or (match.mover and not match.crowd):
        return []
    club_id, is_ours = board.place.club_id, board.serves_mover(match)
    tally = await services.crowds.votes.tally(match) if is_ours else Tally()
    seen = tally if rules.shows_proposals(match, club_id) else Tally()
    lines = [state_of_the_vote(match, tally), *proposals.lines(match, seen)]
    if is_ours:
        lines.append(f"-# {_advice(match, tally)}")
    marks = Marks(top=proposals.top_in(match, club_id))
    return [
        "\n".join(lines),
        await proposals.picture(match, seen, marks),
        proposals.buttons(match, seen),
        [vote_button(match.id, disabled=not is_ours)],
    ]


def state_of_the_vote(match: Match, tally: Tally) -> str:
    player, deadline = wording.seated_name(match, match.turn or 1), timing.deadline(match)
    if match.crowd is None:
        return _("{player} is thinking…").format(player=player)
    if deadline is None:
        return _("{player} to move. The clock is stopped.").format(player=player)
    text = _("{player} is voting. The vote closes {when}.")
    if match.crowd.phase is Phase.TIME_UP:
        text = _(
            "{player} has no move yet. The next vote starts the time. With none, it loses {when}."
        )
        text = _("{player} has voted.") if tally.proposals else text
    return text.format(player=player, when=wording.timestamp(deadline))


def _advice(match: Match, tally: Tally) -> str:
    if match.crowd and match.crowd.team:
        secret = _("Your first vote picks your team. Only that team sees its proposals.")
        return f"{words.turnout(tally)} · {secret}"
    return (
        words.turnout(tally) if tally.votes else _("Anyone here can vote, and change their vote.")
    )


def in_lobby(screen: Screen, match: Match) -> Screen:
    if match.result:
        return screen
    host = wording.name(match.player(lobby.host(match)))
    about = _("The whole channel takes the seat of {host}, and votes on each move.")
    added: list[Part] = [f"🗳️ {about.format(host=host)}"]
    if not lobby.is_full(match):
        added[0] = f"{added[0]} {_('Join to play against it, or let the host choose:')}"
        added.append(
            [
                Button(_("Two teams"), address("crowd-teams", match.id)),
                Button(_("The host"), address("crowd-host", match.id)),
                Button(_("Another server"), address("crowd-invite", match.id)),
            ]
        )
        if match.origin.invitation:
            line = _("Send this to another server. Typed there, it enters that channel:")
            added.append(f"{line}\n```/accept code:{invitations.code(match)}```")
    first, *rest = (_with_crowds_clocks(part, match) for part in screen.parts)
    return replace(screen, parts=[first, *added, *rest])


def _with_crowds_clocks(part: Part, match: Match) -> Part:
    if not (isinstance(part, Menu) and part.target == address("clock", match.id)):
        return part
    fitting = {name: it for name, it in part.choices.items() if crowd_seats.suits(CLOCKS[name])}
    return replace(part, choices=fitting)


async def on_scorecard(services: Services, screen: Screen, board: Board, match: Match) -> Screen:
    """Another server's voters are not named."""
    lines = []
    for seat, credits in (await services.crowds.credits.of(match)).items():
        if match.player(seat).way == board.place.club_id:
            lines += [
                f"{wording.emoji(seat)} {it}" for it in words.credit_lines(credits, wording.name)
            ]
    if match.origin.source is Source.STANDING:
        level = await services.crowds.standing.level_after(match)
        lines.append(f"🗳️ {words.what_follows(match, level)}")
    parts = [_for_voters(part, match) for part in screen.parts]
    parts.insert(_AFTER_THE_SEATS, "\n".join(lines))
    return replace(screen, parts=parts)


def _for_voters(part: Part, match: Match) -> Part:
    """Play again and Close, which otherwise take a seat of one's own."""
    close = address("dismiss", match.id)
    if not (isinstance(part, list) and any(button.target == close for button in part)):
        return part
    again = Button(_("Play again"), address("crowd-again", match.id), Style.primary)
    own = (
        replace(b, target=address("crowd-close", match.id)) if b.target == close else b
        for b in part
    )
    return [*[again] * games.may_play_again(match), *own]
