"""A visitor's own mistakes, asked again: `Drill` and `Pile` in static/improving/types.js."""

from datetime import timedelta
from functools import partial
from typing import Annotated

from babel.dates import format_timedelta
from pydantic import Field

from bot.coach.improving import wording
from bot.coach.improving.drill import Drill, Key
from bot.coach.improving.drills import Pile
from bot.coach.service import Errand
from bot.i18n import spoken
from bot.web.coach.mistakes import answer_view, case_view, guess_view
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json
from bot.wording.words import game_title


class Named(messages.Message, frozen=True):
    match: messages.Number
    ply: Annotated[int, Field(ge=0, lt=10**6)]

    @property
    def key(self) -> Key:
        return Key(self.match, self.ply)


class Opened(Named, frozen=True):
    anyway: bool = False
    """They have been told that it counts as help."""


class Tried(Named, frozen=True):
    move: messages.Word


class Dropped(Named, frozen=True):
    dropped: bool


@post("drills")
async def pile(call: Call) -> Json:
    """With the next one to do, if there is one."""
    user_id, drills = call.signed_in.account.id, call.services.drills
    offer, own = await drills.next_due(user_id), await drills.pile(user_id)
    return pile_view(call, own, is_held_back=offer is None) | {
        "next": offer and _drill_view(call, offer.drill),
        "drills": [_drill_view(call, drill) for drill in (*own.due, *own.later)],
    }


@post("drills/open")
async def open_drill(call: Call) -> Json:
    user_id, opened, services = call.signed_in.account.id, call.read(Opened), call.services
    offer = await services.drills.offer(user_id, opened.key)
    if offer.helped and not opened.anyway:
        return {"warning": wording.warning(offer.helped)}
    asked = await services.drills.ask(user_id, opened.key)
    return await _standing(call, asked.drill) | {"case": case_view(asked.case)}


@post("drills/guess")
async def guess(call: Call) -> Json:
    user_id, tried, services = call.signed_in.account.id, call.read(Tried), call.services
    await services.coach.wait_out(user_id, Errand.ANALYSIS)
    with services.coach.errand(user_id, Errand.ANALYSIS):
        asked = await services.drills.ask(user_id, tried.key)
        move = asked.case.state.parse_move(tried.move)
        asked, verdict = await services.drills.guess(user_id, asked, move)
    return await _standing(call, asked.drill) | {"result": guess_view(asked.case, verdict)}


@post("drills/answer")
async def answer(call: Call) -> Json:
    asked = await call.services.drills.reveal(call.signed_in.account.id, call.read(Named).key)
    return await _standing(call, asked.drill) | {"result": answer_view(asked.case)}


@post("drills/drop")
async def drop(call: Call) -> Json:
    user_id, wish = call.signed_in.account.id, call.read(Dropped)
    drill = await call.services.drills.set_dropped(user_id, wish.key, dropped=wish.dropped)
    return await _standing(call, drill)


def pile_view(call: Call, own: Pile, *, is_held_back: bool = False) -> Json:
    outlook = wording.pile_outlook(own, partial(_from_now, call), is_held_back=is_held_back)
    return {"counts": wording.pile_counts(own), "due": len(own.due), "outlook": outlook}


async def _standing(call: Call, drill: Drill) -> Json:
    due = await call.services.drills.count_due(call.signed_in.account.id)
    return {"drill": _drill_view(call, drill), "due": due}


def _drill_view(call: Call, drill: Drill) -> Json:
    now, when = call.services.now(), partial(_from_now, call)
    return {
        "match": drill.key.match_id,
        "ply": drill.key.ply,
        "title": game_title(drill.game),
        "origin": wording.origin(drill),
        "solves": wording.solves(drill),
        "status": drill.status,
        "dueAt": drill.due_at,
        "when": None if drill.is_due(now) else when(drill.due_at),
        "outlook": wording.outlook(drill, now, when),
    }


def _from_now(call: Call, at: float) -> str:
    """By the bot's clock, which decides, and not by the browser's."""
    wait = timedelta(seconds=at - call.services.now())
    return format_timedelta(wait, "minute", add_direction=True, locale=spoken())
