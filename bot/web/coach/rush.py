"""The puzzle rush. The page keeps nothing of it: every answer is the whole of how it stands."""

import asyncio

from bot.i18n import _
from bot.puzzles import wording
from bot.puzzles.attempts import PRACTICE, Attempt
from bot.puzzles.rush import MISSES, Rush
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json, position_view
from bot.wording.words import game_title, plain_name


class Asked(messages.Message, frozen=True):
    game: messages.Word


class Answer(Asked, frozen=True):
    turn: messages.Number
    move: messages.Word = ""
    """No move skips the puzzle."""


@post("rush")
async def open_rush(call: Call) -> Json:
    user_id, game = call.signed_in.account.id, call.read(Asked).game
    return await _view(call, await call.services.rushes.latest(user_id, game))


@post("rush/start")
async def start(call: Call) -> Json:
    user_id, game = call.signed_in.account.id, call.read(Asked).game
    return await _view(call, await call.services.rushes.start(user_id, game))


@post("rush/answer")
async def answer(call: Call) -> Json:
    user_id, given, rushes = call.signed_in.account.id, call.read(Answer), call.services.rushes
    rush = await rushes.latest(user_id, given.game)
    if rush.asked:
        move = rush.puzzle.state.parse_move(given.move) if given.move else None
        rush = await rushes.answer(user_id, given.game, given.turn, move)
    return await _view(call, rush)


async def _view(call: Call, rush: Rush) -> Json:
    view: Json = {"terms": [game_title(rush.game)], "turn": rush.turn, "score": rush.score}
    if not rush.runs_at(now := call.services.now()):
        title, note = wording.rush_result(rush)
        clubs = await call.services.rushes.clubs_of(call.signed_in.account.id)
        found = await asyncio.gather(*(_table(call, club_id, rush.game) for club_id in clubs))
        tables = [table for table in found if table]
        ended = {"missed": rush.missed, "isBest": rush.is_new_best, "tables": tables}
        return view | {"title": title, "note": note, "ended": ended}
    title, note = wording.task(Attempt(rush.puzzle, PRACTICE))
    running = {
        "seconds": rush.deadline - now,
        "lives": MISSES - len(rush.missed),
        "wasRight": rush.was_right,
        "solver": rush.puzzle.solver,
        "position": position_view(rush.puzzle.state, playable=True),
    }
    return view | {"title": title, "note": note, "running": running}


async def _table(call: Call, club_id: int, game: str) -> Json | None:
    """None for a server that the visitor has left."""
    user_id, directory = call.signed_in.account.id, call.services.directory
    if (name := await directory.name_for_member(club_id, user_id)) is None:
        return None
    rows = [
        {"place": place, "name": plain_name(it), "score": score, "you": it.user_id == user_id}
        for place, it, score in await call.services.rushes.table(club_id, game, directory)
    ]
    return {"name": name or _("Another server"), "rows": rows} if rows else None
