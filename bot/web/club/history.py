"""`/games`: the visitor's past matches, a stretch at a time."""

from typing import Literal

from bot.club.history import Filter
from bot.matches import codec
from bot.matches.model import Match
from bot.matches.names import with_display_names
from bot.pacing import give_way
from bot.refusals import Refused
from bot.web.club.profile import rival_view
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json
from bot.web.common.refusals import WebRefusal
from bot.web.matches.summaries import clock_words, summary
from bot.wording import words
from bot.wording.scale import as_level

ON_A_PAGE = 15
_RIVALS_OFFERED = 10


class Wish(messages.Message, frozen=True):
    game: messages.Word | None = None
    result: Literal["win", "draw", "loss", "uncounted"] | None = None
    people: bool | None = None
    rated: bool | None = None
    apart: bool = False
    rival: tuple[messages.Number, messages.SeatNumber] | None = None
    """Whoever had that seat in that match of the visitor's."""
    start: messages.Number = 0
    older: bool = True


@post("games")
async def past_games(call: Call) -> Json:
    user_id, wish, services = call.signed_in.account.id, call.read(Wish), call.services
    rival_id, rival_name = await _rival(call, *wish.rival) if wish.rival else (None, None)
    only = Filter(
        game=wish.game,
        result=wish.result,
        with_people=wish.people,
        rated=wish.rated,
        apart=wish.apart,
        rival_id=rival_id,
    )
    stretch = await services.history.stretch(user_id, only, ON_A_PAGE, wish.start, older=wish.older)
    rivals = await services.stats.rivals(user_id, None, most=_RIVALS_OFFERED)
    return {
        "games": [await _past_game(call, match) for match in stretch.matches],
        "newer": stretch.newer_than,
        "older": stretch.older_than,
        "rival": rival_name,
        "rivals": [
            await rival_view(services, it)
            for it in rivals
            if it.player and it.player.user_id != rival_id
        ],
    }


async def _rival(call: Call, match_id: int, seat: int) -> tuple[int, str]:
    user_id = call.signed_in.account.id
    match = await call.visitors.visible_match(call.visitor, match_id, None)
    if match.seat_of(user_id) and seat <= len(match.seats.members):
        player = (await with_display_names(call.services.preferences, match)).member(seat)
        if player.user_id and player.user_id != user_id:
            return player.user_id, words.plain_name(player)
    raise Refused(WebRefusal.NO_ACCESS)


async def _past_game(call: Call, match: Match) -> Json:
    await give_way()
    chair, result = match.chair_of(call.signed_in.account.id) or 1, match.result
    seat = match.seats.seat_at(chair)
    others = [at for at, it in enumerate(match.seats.members, 1) if it.user_id and at != chair]
    change = result and (result.ratings[seat - 1] if result.ratings else result.practice)
    return summary(await with_display_names(call.services.preferences, match), (chair,)) | {
        "clock": match.options.clock and clock_words(match.options.clock),
        "handicap": " ".join(words.handicap_words(match.setup)),
        "rated": bool(result and result.ratings),
        "counted": codec.is_counted(match) and codec.result_of(match, seat) is not None,
        "change": change[1] - change[0] if change else None,
        "level": result and result.practice and as_level(match.setup.game, result.practice[1]),
        "rival": (match.id, others[0]) if len(others) == 1 else None,
    }
