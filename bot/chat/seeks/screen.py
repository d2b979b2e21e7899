"""A seek, while it waits and after it has closed."""

from bot.accounts.preferences import ServerPreferences
from bot.boards.model import Board
from bot.chat.common import wording
from bot.chat.common.layout import Button, Screen, Style, address
from bot.i18n import _
from bot.matches import timing
from bot.matches.model import Match
from bot.matches.parts.origin import Seek
from bot.matches.parts.result import MatchEnding


def seek_screen(board: Board, match: Match, seek: Seek, server: ServerPreferences) -> Screen:
    names = {"player": wording.name(match.player(1)), "game": wording.game_title(match.setup.game)}
    if match.result:
        return _closed(match, names)
    where = _("Any server") if seek.anywhere else _("This server")
    terms = f"{wording.clock(match.options.clock)} · {where} · " + _("Rating {rating}").format(
        rating=seek.rating
    )
    cancel = Button(_("Cancel"), address("cancel-seek", match.id))
    if seek.confirm_by is not None:
        title = _("{player}, an opponent is ready").format(**names)
        hurry = _("Confirm {when}, and the game begins.").format(
            when=wording.timestamp(seek.confirm_by)
        )
        here = Button(_("I am here"), address("confirm-seek", match.id), Style.success)
        return Screen([f"### 🔔 {title}\n{names['game']} · {terms}\n{hurry}", [here, cancel]])
    title = "### 🔎 " + _("{player} is looking for a game of {game}").format(**names)
    if seek.partner_id is not None:
        waiting = _("An opponent was found, and has been asked to confirm.")
        return Screen([f"{title}\n{terms}\n{waiting}", [cancel]])
    others_see_it = board.is_public and not board.in_bots_dm
    take = [Button(_("Take this game"), address("take-seek", match.id), Style.success)]
    role = [Button(_("Ping me for games"), address("seek-role"), emoji="🔔")]
    widen = [Button(_("Look on any server"), address("widen-seek", match.id), emoji="🌍")]
    expires = _("Expires {when}.").format(when=wording.timestamp(timing.deadline(match) or 0))
    called = f" <@&{seek.called_role_id}>" if seek.called_role_id else ""
    return Screen(
        [
            f"{title}\n{terms}",
            take * others_see_it,
            [Button(_("Play the AI meanwhile"), address("seek-ai", match.id)), cancel],
            widen * (server.plays_anywhere and not seek.anywhere),
            role * (server.seek_role_id is not None),
            f"-# {expires}{called}",
        ]
    )


def _closed(match: Match, names: dict[str, str]) -> Screen:
    if match.result and match.result.ending is MatchEnding.EXPIRED:
        text = _("{player} found no game of {game} in time. `/play` looks again.")
    else:
        text = _("{player} is no longer looking for a game of {game}.")
    return Screen([f"-# {text.format(**names)}"])
