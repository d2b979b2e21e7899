"""How a vote stands, and whom a scorecard names, for both front ends."""

from collections.abc import Callable, Sequence

from bot.crowds import standing
from bot.crowds.credits import Credit, Credits
from bot.crowds.rules import Tally
from bot.i18n import _, ngettext
from bot.matches.model import Match
from bot.wording.words import Naming, ai_name, plain_name
from engine.search.levels import Level


def vote_count(count: int) -> str:
    return ngettext("{count} vote", "{count} votes", count).format(count=count)


def turnout(tally: Tally) -> str:
    words = [vote_count(tally.votes)]
    if tally.may_close_early:
        regulars = _("{voted} of {total} regulars have voted")
        words.append(regulars.format(voted=tally.regulars.voted, total=tally.regulars.total))
    return " · ".join(words)


def resigning(tally: Tally) -> str:
    given, needed = tally.to_resign
    words = _("Resigning has {given} of the {needed} regulars' votes that it needs.")
    return words.format(given=given, needed=needed) if tally.resigning else ""


def credit_lines(credits: Credits, name: Naming = plain_name) -> list[str]:
    def listed(named: Sequence[Credit], figure: Callable[[int], str]) -> str:
        return ", ".join(f"{name(each.player)} ({figure(each.figure)})" for each in named)

    voters = ngettext("{count} voter", "{count} voters", credits.voters)
    lines = [_("Voted most: {players}").format(players=listed(credits.busiest, str))]
    lines[0] += f" · {voters.format(count=credits.voters)}"
    if credits.best:
        best = _("The AI liked these votes best: {players}")
        lines.append(best.format(players=listed(credits.best, "{}%".format)))
    return lines


def what_follows(match: Match, level: Level | None) -> str:
    """After a match of a standing game."""
    if level:
        return _("The standing game goes on against {level}.").format(level=ai_name(level))
    if standing.was_deserted(match):
        return _("Nobody voted, so the standing game has stopped. `/manage` starts it again.")
    return _("The standing game has stopped. `/manage` starts it again.")
