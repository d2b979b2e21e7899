"""The sentence for each kind of news. It mentions the one player whom it is for."""

from collections.abc import Sequence

from bot.boards.model import Board
from bot.chat.common import wording
from bot.chat.matches.screens import scorecard
from bot.i18n import N_, _, ngettext
from bot.matches import roll_call, timing
from bot.matches.model import Match
from bot.matches.parts.news import News, NewsKind
from bot.matches.parts.offers import Answer, Offer
from bot.matches.parts.seats import Chair, Departure
from bot.wording.offers import answer_text, offer_text

MOST_NAMED = 10
"""With a link for each, more would pass a message's 2,000 characters."""
_SENTENCES = {
    NewsKind.OPPONENT_FOUND: ("🔔", N_("{player}, an opponent is ready for {match}.")),
    NewsKind.LOBBY_READY: ("🪑", N_("{player}, {match} has enough players to start.")),
    NewsKind.OUT_OF_TIME: ("⏰", N_("{player} ran out of time in {match}.")),
    NewsKind.MOVED_FOR: (
        "⏰",
        N_("{player} was late in {match}, and got a random move. The third in a row loses."),
    ),
    NewsKind.MAY_CLAIM: (
        "⏸️",
        N_("{player}, you need not wait any longer in {match}. Its board lets you end it."),
    ),
    NewsKind.ROLL_CALL: (
        "🔔",
        N_("{player}, {match} was forfeited. To score, tap **I am here** on its board."),
    ),
    NewsKind.LEFT_BEHIND: (
        "👥",
        N_("{player}, your partner goes on alone in {match}. To come back: **More**, **Rejoin**."),
    ),
    NewsKind.ENDED: ("🏁", N_("{player}, {match} is over.")),
}


def news_text(board: Board | None, match: Match, news: News) -> str:
    if news.kind in (NewsKind.YOUR_TURN, NewsKind.LAST_WARNING):
        return turn_text(board, match, is_last=news.kind is NewsKind.LAST_WARNING)
    facts = _facts(board, match, news.seat)
    if isinstance(news.about, Offer):
        return (
            f"🤝 {facts['player']} {facts['match']}: {offer_text(match, news.about, wording.name)}"
        )
    if isinstance(news.about, Answer):
        return (
            f"💬 {facts['player']} {facts['match']}: {answer_text(match, news.about, wording.name)}"
        )
    icon, sentence = _SENTENCES[news.kind]
    words = [icon, _(sentence).format(**facts)]
    if news.kind is NewsKind.ROLL_CALL:
        when = wording.timestamp(roll_call.deadline(match))
        words.append(_("Time runs out {when}.").format(when=when))
    if news.kind is NewsKind.ENDED and match.result:
        # A loss on time has had its own message.
        if not any(player.departure is Departure.OUT_OF_TIME for player in match.players):
            words.append(scorecard.ending_text(match, match.result))
        words += [scorecard.headline(match, match.result)] * bool(match.result.winners)
    return " ".join(words)


def turn_text(board: Board | None, match: Match, *, is_last: bool) -> str:
    text = _("{player}, it is your turn in {match}.").format(
        **_facts(board, match, match.chair_to_move or 1)
    )
    if (is_last or match.options.clock) and (deadline := timing.deadline(match)):
        text += " " + _("Time runs out {when}.").format(when=wording.timestamp(deadline))
    return f"⏳ **{_('Last warning!')}** {text}" if is_last else text


def also_waiting(named: Sequence[tuple[Match, Board | None]], count: int) -> str:
    """The lines under a turn notice, about that many other games."""
    lines = [_("Also waiting for your move:")] if named else []
    for match, board in named:
        deadline = timing.deadline(match) if match.options.clock else None
        when = f" · {wording.timestamp(deadline)}" if deadline else ""
        lines.append(f"- {wording.linked_title(match, board)}{when}")
    if more := count - len(named):
        text = ngettext(
            "{count} more game waits for you: see `/games`.",
            "{count} more games wait for you: see `/games`.",
            more,
        )
        lines.append(text.format(count=more))
    return "".join(f"\n{line}" for line in lines)


def _facts(board: Board | None, match: Match, chair: Chair) -> dict[str, str]:
    link = wording.linked_title(match, board)
    return {"player": f"<@{match.member(chair).user_id}>", "match": link}
