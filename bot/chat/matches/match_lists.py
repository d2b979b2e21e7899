"""`/games` and `/history`."""

from bot.boards.model import Trouble
from bot.chat.common import wording
from bot.chat.common.commands import command
from bot.chat.common.context import Context, NothingYet
from bot.chat.common.layout import Button, Card, Divider, Part, Screen, address
from bot.chat.common.paging import Page
from bot.chat.common.pictures import board_picture
from bot.chat.common.routes import route
from bot.chat.matches.screens import summary
from bot.chat.matches.screens.common import pictured_state, top_side
from bot.club.history import LISTED_AFTER_THE_END, Urgency, urgency
from bot.i18n import N_, _, ngettext
from bot.matches import timing
from bot.matches.model import Match
from rendering.board import MIN_SIZE
from rendering.marks import Marks

# With four long names in each, more would pass the 4,000 characters of a message.
_GAMES_ON_A_PAGE = 5
_HISTORY_ON_A_PAGE = 6

_STATES = {
    Urgency.TO_MOVE: ("🔔", N_("**Your turn**")),
    Urgency.CHALLENGED: ("⚔️", N_("**You are challenged**")),
    Urgency.WAITING: ("⏳", N_("{player} to move.")),
    Urgency.GATHERING: ("🪑", N_("Waiting for players")),
    Urgency.OUT: ("👀", N_("You are out of this match")),
}


@command("games", N_("List your matches, your turn first"))
@route("games")
async def games_page(ctx: Context, number: int = 0) -> None:
    history = ctx.services.history
    since = ctx.services.now() - LISTED_AFTER_THE_END
    still_open = await history.open_matches(ctx.user_id)
    count = len(still_open) + await history.count_past_matches(ctx.user_id, since=since)
    if not count:
        raise NothingYet(_("You have no open match."))
    await ctx.defer()
    page = Page.nearest(number, count, _GAMES_ON_A_PAGE)
    matches = page.of(still_open)
    if (room := page.size - len(matches)) and count > len(still_open):
        offset = max(0, page.offset - len(still_open))
        matches += await history.past_matches(ctx.user_id, room, offset, since=since)
    to_move = sum(match.is_turn_of(ctx.user_id) for match in still_open)
    facts = _("Open: {open} · Your turn: {to_move}").format(open=len(still_open), to_move=to_move)
    cards = [await _game_card(ctx, match) for match in matches]
    await _show_list(ctx, f"### {_('Your matches')}\n-# {facts}", cards, page.buttons("games"))


@command("history", N_("List your past matches"))
@route("history")
async def history_page(ctx: Context, number: int = 0) -> None:
    count = await ctx.services.history.count_past_matches(ctx.user_id)
    if not count:
        raise NothingYet(_("You have not finished a match yet."))
    page = Page.nearest(number, count, _HISTORY_ON_A_PAGE)
    matches = await ctx.services.history.past_matches(ctx.user_id, page.size, page.offset)
    facts = ngettext("{count} match", "{count} matches", count).format(count=count)
    cards = [await _history_card(ctx, match) for match in matches]
    await _show_list(ctx, f"### {_('Your history')}\n-# {facts}", cards, page.buttons("history"))


async def _show_list(ctx: Context, heading: str, cards: list[Card], paging: list[Button]) -> None:
    parts: list[Part] = [heading]
    for card in cards:
        parts += [Divider(), card]
    await ctx.show_privately(Screen([*parts, paging]))


async def _game_card(ctx: Context, match: Match) -> Card:
    match = await ctx.named(match)
    board = await ctx.services.boards.best_for(match.id, ctx.user_id)
    is_gone = board is not None and board.trouble is Trouble.GONE
    link = wording.linked_title(match, None if is_gone else board)
    if is_gone and match.turn:
        link += " · " + _("Its board is lost. `/board` brings it back.")
    if match.started_at is None:
        players = ", ".join(wording.as_text(wording.plain_name(p)) for p in match.players)
    else:
        players = summary.score_line(match, match.state.scores())
    lines = [_state(match, ctx.user_id), link, players, *(f"-# {when}" for when in _when(match))]
    marks = Marks(projected=False, top=top_side(match, ctx.user_id))
    thumbnail = await board_picture(pictured_state(match), marks, MIN_SIZE)
    return Card("\n".join(lines), thumbnail)


def _state(match: Match, user_id: int) -> str:
    if match.ended_at is not None:
        return summary.own_result(match, user_id)
    icon, words = _STATES[urgency(match, user_id)]
    return f"{icon} " + _(words).format(player=wording.name(match.player(match.turn or 1).acting))


def _when(match: Match) -> list[str]:
    if match.ended_at is not None:
        return [_("Ended {when}.").format(when=wording.timestamp(match.ended_at))]
    deadline = timing.deadline(match)
    words = _("Time runs out {when}.") if match.turn else _("Expires {when}.")
    return [words.format(when=wording.timestamp(deadline))] if deadline else []


async def _history_card(ctx: Context, match: Match) -> Card:
    match = await ctx.named(match)
    moves = len(match.moves)
    facts = (
        wording.title(match),
        wording.move_count(moves),
        wording.timestamp(match.ended_at or 0, "d"),
    )
    lines = [
        summary.own_result(match, ctx.user_id),
        summary.score_line(match, match.result.scores if match.result else ()),
        "-# " + " · ".join(facts),
    ]
    replay = Button(_("Replay"), address("replay", match.id), disabled=not moves)
    return Card("\n".join(lines), replay)
