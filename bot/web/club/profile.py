"""`/profile`: the visitor's ratings, results and rivals, and the leaderboards of their servers."""

import asyncio
from typing import Annotated

from pydantic import Field

from bot.club import pools
from bot.club.practice import Progress
from bot.club.standings import Rung
from bot.club.stats import PlayerFigures, Rival, Tally
from bot.i18n import _
from bot.matches.codec import DRAW, LOSS, WIN
from bot.matches.parts.seats import Player
from bot.puzzles import wording as puzzle_wording
from bot.refusals import Refused
from bot.services import Services
from bot.web.coach.insights import insights_view
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json
from bot.web.common.refusals import WebRefusal
from bot.wording import scale, words
from engine.registry import GAMES, make_setup
from engine.search.levels import LEVELS

CHARTED = 100
_SERVERS_SHOWN = 12
_ON_A_PAGE = 10


class Table(messages.Message, frozen=True):
    club: Annotated[str, Field(pattern=r"^[0-9]{1,19}$")]
    """As text, since a script's numbers are too short for it."""
    game: messages.Word
    page: Annotated[int, Field(ge=0, lt=10**6)] = 0


@post("profile")
async def profile(call: Call) -> Json:
    account, services = call.signed_in.account, call.services
    games = await services.stats.results_of(account.id, None)
    rungs = await services.standings.of_user(account.id, None)
    clubs = await _clubs(services, account.id, rungs)
    names = await asyncio.gather(*(_name_of(call, club_id) for club_id in clubs))
    named = {club_id: name for club_id, name in zip(clubs, names, strict=True) if name}
    ratings = [
        await _rating(services, rung, named.get(rung.club_id))
        for rung in rungs
        if rung.club_id in clubs
    ]
    for game in GAMES:
        if progress := games.get(game, PlayerFigures()).practice:
            ratings.append(await _practice(services, account.id, progress))
        if (solver := await services.puzzles.skill(account.id, game)).tried:
            title, note = words.game_title(game), puzzle_wording.skill(solver)
            figures = {"rating": solver.rating, "note": note, "chart": []}
            ratings.append({"title": title, "pool": _("Rated puzzles"), **figures})
    rivals = await services.stats.rivals(account.id, None)
    return {
        "ratings": ratings,
        "results": [
            _results(game, games[game])
            for game in GAMES
            if game in games and (games[game].results or games[game].apart)
        ],
        "insights": await insights_view(call, games),
        "rivals": [await rival_view(services, rival) for rival in rivals],
        "clubs": [(str(club_id), name) for club_id, name in named.items()],
        "game": rungs[0].game if rungs else next(iter(GAMES)),
    }


@post("leaderboard")
async def leaderboard(call: Call) -> Json:
    user_id, wish, services = call.signed_in.account.id, call.read(Table), call.services
    club_id, standings = int(wish.club), services.standings
    own_clubs = await _clubs(services, user_id, await standings.of_user(user_id, None))
    if not (club_id in own_clubs and await _name_of(call, club_id)):
        raise Refused(WebRefusal.NOT_A_MEMBER)
    pool = await standings.current_pool(club_id or None, make_setup(wish.game).game)
    if club_id != pools.EVERYONE:
        await services.directory.check(pool, wish.page * _ON_A_PAGE)
    last = max(await standings.size(pool) - 1, 0) // _ON_A_PAGE
    page = min(wish.page, last)
    rungs = await standings.best(pool, _ON_A_PAGE, page * _ON_A_PAGE)
    if all(rung.user_id != user_id for rung in rungs) and (
        own := await standings.in_pool(pool, user_id)
    ):
        rungs.append(own)
    rows = [
        {
            "place": rung.place,
            "name": await _shown_name(services, Player.person(rung.user_id, rung.name)),
            "rating": rung.rating,
            "provisional": rung.provisional,
            "wins": rung.wins,
            "games": rung.games,
            "you": rung.user_id == user_id,
        }
        for rung in rungs
    ]
    return {"rows": rows, "page": page, "last": last}


async def rival_view(services: Services, rival: Rival) -> Json:
    player = await rival.shown(services.preferences)
    name = words.plain_name(player) if player else _("Everyone else")
    return {"name": name, "tally": _tally(rival.tally), "rival": rival.met_at}


async def _clubs(services: Services, user_id: int, rungs: list[Rung]) -> list[int]:
    """Discord tells a bot nobody's servers, so it is asked after those that they have played in."""
    played_in = [*(rung.club_id for rung in rungs), *await services.stats.clubs_of(user_id)]
    return list(dict.fromkeys([*list(dict.fromkeys(played_in))[:_SERVERS_SHOWN], pools.EVERYONE]))


async def _name_of(call: Call, club_id: int) -> str | None:
    """None for a table that the visitor may not see. A guest is on none, and sees none."""
    if (account := call.signed_in.account).is_guest:
        return None
    if club_id == pools.EVERYONE:
        return _("Everyone on this bot")
    name = await call.services.directory.name_for_member(club_id, account.id)
    return None if name is None else name or _("Another server")


async def _rating(services: Services, rung: Rung, pool: str | None) -> Json:
    """Their place would tell someone who has left a server how its table goes on."""
    place = _("Place {place}").format(place=rung.place) if pool else ""
    return {
        "title": words.game_title(rung.game),
        "pool": pool or _("Another server"),
        "rating": rung.rating,
        "note": " · ".join(filter(None, [place, _("provisional") * rung.provisional])),
        "chart": await services.stats.ratings_behind(rung, CHARTED),
    }


async def _practice(services: Services, user_id: int, progress: Progress) -> Json:
    game = progress.game
    chart = await services.history.practice_ratings(user_id, game, CHARTED)
    named = {*chart[:1], *chart[-1:], min(chart, default=0), max(chart, default=0)}
    return {
        "title": words.game_title(game),
        "pool": _("Against the AI"),
        "rating": scale.as_level(game, progress.rating),
        "note": scale.figure(progress.rating),
        "chart": chart,
        "levels": {str(rating): scale.as_level(game, rating) for rating in named},
    }


def _results(game: str, figures: PlayerFigures) -> Json:
    labels = {None: _("Against people")} | {level: words.ai_name(level) for level in LEVELS}
    return {
        "game": game,
        "title": words.game_title(game),
        "tally": _tally(figures.results),
        "apart": _tally(figures.apart) if figures.apart else None,
        "against": [
            (label, _tally(figures.against[level]))
            for level, label in labels.items()
            if level in figures.against
        ],
    }


def _tally(tally: Tally) -> list[int]:
    return [tally[WIN], tally[DRAW], tally[LOSS]]


async def _shown_name(services: Services, player: Player) -> str:
    chosen = await services.preferences.of_player(player.user_id)
    return words.plain_name(player.named(chosen.display_name))
