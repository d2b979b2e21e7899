"""What there is to join. Each kind has a source here, and `open_games` does the rest."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.boards.model import Board, Reach
from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.chat.common.layout import Button, Part
from bot.chat.seeks.seeking import seek
from bot.chat.tournaments import screens, words
from bot.chat.tournaments.looks import look_of
from bot.crowds import rules as voting
from bot.i18n import _, ngettext
from bot.matches import lobby
from bot.matches.model import Match
from bot.matches.parts.seats import Player
from bot.seeks import rules
from bot.tournaments.model import Stage, Tournament
from bot.wording.words import side_words


@dataclass(frozen=True, slots=True, kw_only=True)
class Opening:
    number: int
    """Among those of its source."""
    place_id: int | None
    """Only those who can see that place get it. None is for everyone."""
    describe: Callable[[], Awaitable[str]]
    join: Callable[[], Awaitable[Sequence[Part]]]
    """Gives what to tell the caller, or nothing if it has answered. May raise `Refused`."""
    is_joined: bool = False
    """Then it is not listed, and `join` only tells a second tap what the first was told."""
    otherwise: "Opening | None" = None
    """For those who cannot see its place."""


Source = Callable[[Context], Awaitable[list[Opening]]]
"""It leaves out what a block, a bar or a limit would refuse the caller."""


async def _seeks(ctx: Context) -> list[Opening]:
    offered = await ctx.services.open_games.seeks(ctx.user_id, ctx.club_id)
    boards, found = await _boards_of(ctx, offered), []
    for match in offered:
        opening = None
        if rules.seek_of(match).anywhere and (ctx.reach is Reach.FULL or rules.is_live(match)):
            opening = _seek(ctx, match, None)
        if board := boards.get(match.id):
            opening = replace(_seek(ctx, match, board), otherwise=opening)
        if opening:
            found.append(opening)
    return sorted(found, key=lambda opening: opening.place_id is None)


def _seek(ctx: Context, match: Match, board: Board | None) -> Opening:
    """Without its board, it tells only what a stranger may know."""
    wanted = rules.seek_of(match)

    async def describe() -> str:
        stranger = Player.person(rules.seeker(match), wanted.public_name)
        title = _("{player} is looking for a game of {game}").format(
            player=wording.name((await ctx.named(match)).player(1) if board else stranger),
            game=wording.game_title(match.setup.game),
        )
        rating = _("Rating {rating}").format(rating=wanted.rating)
        where = f"<#{board.place.id}>" if board else _("Any server")
        return _card(f"🔎 {title}", wording.clock(match.options.clock), rating, where)

    async def take() -> list[Part]:
        taking = partial(ctx.services.seeks.take, ctx.caller, match.id)
        await seek(ctx, partial(taking, from_afar=board is None, club_id=ctx.club_id))
        return []

    place_id = board.place.id if board else None
    return Opening(number=match.id, place_id=place_id, describe=describe, join=take)


async def _lobbies(ctx: Context) -> list[Opening]:
    found = await ctx.services.open_games.lobbies(ctx.user_id, ctx.club_id) if ctx.club_id else []
    boards = await _boards_of(ctx, found)
    return [_lobby(ctx, match, boards[match.id]) for match in found if match.id in boards]


def _lobby(ctx: Context, match: Match, board: Board) -> Opening:
    is_joined = match.seat_of(ctx.user_id) is not None

    async def describe() -> str:
        host = wording.name((await ctx.named(match)).player(lobby.host(match)))
        title = _("{game} lobby").format(game=wording.game_title(match.setup.game))
        seats = f"👤 {len(match.players)}/{lobby.capacity(match)}"
        clock = wording.clock(match.options.clock)
        return _card(
            f"👥 {title} · {host}", *side_words(match), clock, seats, f"<#{board.place.id}>"
        )

    async def join() -> list[Part]:
        if not is_joined:
            await ctx.services.matches.join(ctx.caller, match.id)
            await ctx.sign_in()
        return ["✅ " + _("You have a seat in the lobby."), wording.way_to(board)]

    return Opening(
        number=match.id, place_id=board.place.id, describe=describe, join=join, is_joined=is_joined
    )


async def _votes(ctx: Context) -> list[Opening]:
    votes, found = ctx.services.crowds.votes, []
    running = await ctx.services.store.load_readable(*await votes.running_in(ctx.club_id))
    for match in running:
        side = await votes.side_of(match, ctx.user_id)
        if not voting.objection(match, ctx.user_id, ctx.club_id, side):
            boards = await ctx.services.boards.of_match(match.id)
            found += [_vote(ctx, match, board) for board in boards if board.serves_mover(match)][:1]
    return found


def _vote(ctx: Context, match: Match, board: Board) -> Opening:
    async def describe() -> str:
        title = _("A vote in {match}").format(
            match=wording.as_text(wording.versus(await ctx.named(match)))
        )
        return _card(f"🗳️ {title}", wording.clock(match.options.clock), f"<#{board.place.id}>")

    async def join() -> list[Part]:
        return ["✅ " + _("Vote on its board: you need no seat."), wording.way_to(board)]

    return Opening(number=match.id, place_id=board.place.id, describe=describe, join=join)


async def _tournaments(ctx: Context) -> list[Opening]:
    if ctx.club_id is None:
        return []
    service = ctx.services.tournaments
    joinable = {each.id for each in await service.joinable(ctx.club_id, ctx.user_id)}
    found = [
        _tournament(ctx, each, is_joined=each.id not in joinable)
        for each in await service.open_in(ctx.club_id)
        if each.id in joinable or ((own := each.entrant_of(ctx.user_id)) and own.is_in)
    ]
    return found[::-1]


def _tournament(ctx: Context, tournament: Tournament, *, is_joined: bool) -> Opening:
    async def describe() -> str:
        count = len(tournament.present)
        players = ngettext("{count} player", "{count} players", count).format(count=count)
        status = screens.status(tournament)
        uncounted = [] if players in status else [players]
        facts = [*words.terms(tournament), *uncounted, f"<#{tournament.place_id}>"]
        return _card(f"🏆 **{words.title(tournament)}**\n{status}", *facts)

    async def join() -> list[Part]:
        joined = tournament
        if not is_joined:
            await ctx.sign_in()
            joined = await ctx.services.tournaments.join(ctx.caller, tournament.id)
        welcome = _("You are in. You will be pinged at your table.")
        if joined.stage is Stage.RUNNING and (entrant := joined.entrant_of(ctx.user_id)):
            welcome = look_of(joined).welcome(joined, entrant)
        return [f"✅ {welcome}", [Button(words.plain_title(joined), words.link(joined))]]

    return Opening(
        number=tournament.id,
        place_id=tournament.place_id,
        describe=describe,
        join=join,
        is_joined=is_joined,
    )


async def _boards_of(ctx: Context, matches: Sequence[Match]) -> dict[int, Board]:
    """By match, those that stand in this server."""
    own = {match.id for match in matches if ctx.club_id and match.club_id == ctx.club_id}
    boards = await ctx.services.boards.of_matches(own) if own else []
    return {
        board.match_id: board
        for board in boards
        if board.match_id in own and board.reach is Reach.FULL and not board.is_lost
    }


def _card(title: str, *facts: str) -> str:
    return f"{title}\n-# {' · '.join(facts)}"


SOURCES: dict[str, Source] = {
    "tournament": _tournaments,
    "lobby": _lobbies,
    "seek": _seeks,
    "vote": _votes,
}
"""By a name that buttons carry."""
