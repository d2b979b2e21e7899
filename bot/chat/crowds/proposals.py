"""The leading proposals as lines, buttons and a picture. Voters share each picture."""

from cachetools import LRUCache

from bot.chat.common.layout import Button, Picture, address
from bot.chat.common.pictures import alt_text, painter
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.screens.common import pictured_state, top_side
from bot.crowds import words
from bot.crowds.rules import Tally
from bot.i18n import _, spoken
from bot.matches.model import Match
from engine.grid import Side
from rendering.marks import Marks
from rendering.proposals import INKS, Shown, render_proposals
from rendering.view import top_for

_PICTURE_BYTES = 3_000_000
_pictures: LRUCache[object, Picture] = LRUCache(_PICTURE_BYTES, lambda it: len(it.data))


def top_in(match: Match, club_id: int | None) -> Side:
    """Of two servers, each sees the board from its own side."""
    own = [seat for seat in match.seats.crowds if match.player(seat).way == club_id]
    is_apart = len(own) < len(match.seats.crowds)
    return top_for(match.setup, own[0]) if own and is_apart else top_side(match, None)


def described(match: Match, move: str) -> str:
    return f"`{move}` {INTERFACES[match.setup.game].describe_move(match.state.parse_move(move))}"


def lines(match: Match, tally: Tally) -> list[str]:
    found = []
    for proposal, (_colour, emoji) in zip(tally.shown, INKS, strict=False):
        votes = words.vote_count(proposal.votes)
        if proposal == tally.ranked[0]:
            votes = f"**{_('{votes}, leading').format(votes=votes)}**"
        found.append(f"{emoji} **{proposal.number}** {described(match, proposal.move)} · {votes}")
    return found + [f"🏳️ {words.resigning(tally)}"] * bool(tally.resigning)


def buttons(match: Match, tally: Tally) -> list[Button]:
    return [
        Button(
            f"{proposal.number} · {proposal.move}",
            address("ballot", match.id, match.position, PLAY + proposal.move),
            emoji=emoji,
        )
        for proposal, (_colour, emoji) in zip(tally.shown, INKS, strict=False)
    ]


async def picture(match: Match, tally: Tally, marks: Marks) -> Picture:
    state = pictured_state(match)
    key = state, tuple(tally.shown), marks, spoken()

    def draw() -> Picture:
        """Of the voters who wait for one picture, only the first has it drawn."""
        if key not in _pictures:
            shown = [Shown(state.parse_move(it.move), it.number, it.votes) for it in tally.shown]
            _pictures[key] = Picture(render_proposals(state, shown, marks), alt_text(state))
        return _pictures[key]

    return _pictures.get(key) or await painter.draw(draw)
