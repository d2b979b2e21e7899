"""`/watch`: the matches under way that the caller may see."""

from bot.chat.common import wording
from bot.chat.common.commands import command
from bot.chat.common.context import Context, NothingYet
from bot.chat.common.layout import Button, Card, Divider, Part, Screen, address
from bot.chat.common.paging import Page
from bot.chat.common.pictures import board_picture
from bot.chat.common.routes import route
from bot.chat.matches.past_matches import can_see
from bot.chat.matches.screens import summary
from bot.chat.matches.screens.common import pictured_state
from bot.i18n import N_, _
from bot.matches.model import Match
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.wording.endings import ending_text
from rendering.marks import Marks

_ON_A_PAGE = 5
_MOST_LISTED = 50


@command("watch", N_("List the matches under way"))
@route("watchable")
async def watch_page(ctx: Context, number: int = 0) -> None:
    links = await _links_in_this_server(ctx)
    matches = [match for match, _link in links.values()]
    for match in await ctx.services.store.running_among_strangers(_MOST_LISTED):
        if match.id not in links and await _may_follow(ctx, match):
            matches.append(match)
    if not matches:
        raise NothingYet(_("No match is under way."))
    page = Page.nearest(number, len(matches), _ON_A_PAGE)
    cards: list[Part] = []
    for match in page.of(matches):
        target = links[match.id][1] if match.id in links else address("watch", match.id)
        cards += [Divider(), Card(await _caption(ctx, match), Button(_("Watch"), target))]
    await ctx.show_privately(Screen([f"### {_('Under way')}", *cards, page.buttons("watchable")]))


@route("watch")
async def watch(ctx: Context, match_id: int) -> None:
    """A private look at a match that is played elsewhere."""
    match = await ctx.services.store.load(match_id)
    if not await _may_follow(ctx, match):
        raise Refused(Reason.NO_SUCH_MATCH)
    picture = await board_picture(pictured_state(match), Marks(projected=ctx.preferences.projected))
    refresh = [Button(_("Refresh"), address("watch", match_id), emoji="🔄")] * (not match.result)
    back = Button(_("Back"), address("watchable", 0))
    await ctx.show_privately(Screen([await _caption(ctx, match), picture, [*refresh, back]]))


async def _links_in_this_server(ctx: Context) -> dict[int, tuple[Match, str]]:
    """By match, latest first."""
    services, links = ctx.services, dict[int, str]()
    if ctx.club_id is None:
        boards = await services.boards.open_boards(place_id=ctx.channel_id)
    else:
        boards = await services.boards.open_boards(club_id=ctx.club_id)
    for board in reversed(boards):
        if len(links) < _MOST_LISTED and await can_see(ctx.interaction, board):
            links[board.match_id] = wording.board_link(board)
    return {m.id: (m, links[m.id]) for m in await services.store.load_readable(*links) if m.turn}


async def _may_follow(ctx: Context, match: Match) -> bool:
    server = await ctx.services.preferences.of_server(ctx.club_id)
    is_open = (
        match.origin.among_strangers and match.started_at is not None and server.plays_anywhere
    )
    return is_open and not await ctx.services.blocks.between(ctx.user_id, match.seats.user_ids)


async def _caption(ctx: Context, match: Match) -> str:
    match = await ctx.named(match)
    facts = (
        wording.title(match),
        wording.clock(match.options.clock),
        wording.move_count(len(match.moves)),
    )
    ending = f"\n{ending_text(match, match.result, wording.name)}" if match.result else ""
    return f"{summary.score_line(match, match.state.scores())}\n-# {' · '.join(facts)}{ending}"
