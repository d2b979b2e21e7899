"""A code that seats whoever brings it, for friends who share no place with the bot."""

import re
import secrets
import unicodedata
from dataclasses import replace

from bot.matches import lobby
from bot.matches.model import Match
from bot.matches.parts.seats import Player
from bot.matches.reasons import Reason
from bot.refusals import Refused

_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ"
"""Without I, L and O, which people read as digits."""
_LENGTH = 8
_CODE = re.compile(rf"(?<![0-9])([0-9]{{1,15}})[\W_]*([A-Z]{{{_LENGTH}}})(?![A-Z])")


def with_code(match: Match) -> Match:
    secret = "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))
    return replace(match, origin=replace(match.origin, invitation=secret))


def code(match: Match) -> str:
    return f"{match.id}-{match.origin.invitation}"


def read(text: str) -> tuple[int, str]:
    """The match and the secret in a code, which may come pasted with the sentence around it."""
    found = _CODE.findall(unicodedata.normalize("NFKC", text).upper())
    if not found:
        raise Refused(Reason.NOT_A_CODE)
    return int(found[-1][0]), found[-1][1]


def check(match: Match, secret: str) -> None:
    if not (match.origin.invitation and secrets.compare_digest(match.origin.invitation, secret)):
        raise Refused(Reason.NO_SUCH_INVITATION)


def use(match: Match, secret: str, player: Player, now: float) -> Match:
    check(match, secret)
    if lobby.invitee(match):
        return lobby.accept(match, player, now)
    return lobby.join(match, player, now)
