"""The offers that wait for an answer, and what became of the last ones."""

from bot.chat.common import wording
from bot.chat.common.layout import Button, Menu, Part, Style, address, components_in
from bot.i18n import _
from bot.matches.model import Match
from bot.matches.parts.offers import Offer
from bot.wording.offers import answer_text, offer_text, subject


def with_offers(text: str, match: Match, room: int) -> list[Part]:
    """The text, and under it the offers, in at most `room` components."""
    answers = [f"💬 {answer_text(match, answer, wording.name)}" for answer in match.offers.answers]
    above = [text, *answers]
    parts: list[Part] = []
    for offer in match.offers.open:
        parts += [_lines(*above, _asking(match, offer)), _buttons(match, offer)]
        above = []
    if not match.offers.open:
        return [_lines(*above)]
    if components_in(parts) <= room:
        return parts
    asked = (_asking(match, offer) for offer in match.offers.open)
    return [_lines(text, *answers, *asked), _menu(match)]


def _lines(*lines: str) -> str:
    return "\n".join(line for line in lines if line)


def _asking(match: Match, offer: Offer) -> str:
    asking = f"🤝 {offer_text(match, offer, wording.name)}"
    names = ", ".join(wording.name(match.member(chair)) for chair in offer.waiting_for)
    return f"{asking} {_('Waiting for {players}.').format(players=names)}"


def _buttons(match: Match, offer: Offer) -> list[Button]:
    return [
        Button(_("Accept"), address("answer", match.id, offer.serial, 1), Style.success),
        Button(_("Decline"), address("answer", match.id, offer.serial, 0), Style.danger),
    ]


def _menu(match: Match) -> Menu:
    choices = {}
    for offer in match.offers.open:
        about = f"{subject(offer.kind)} ({wording.plain_name(match.member(offer.by))})"
        choices[f"{offer.serial}.1"] = f"{_('Accept')}: {about}"
        choices[f"{offer.serial}.0"] = f"{_('Decline')}: {about}"
    return Menu(address("answer-chosen", match.id), _("Answer an offer"), choices)
