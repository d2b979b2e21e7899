"""A review, for which the page asks again until it is whole, and the search for better moves."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.coach.own_moves import partners_in
from bot.coach.reports import Case, Report
from bot.coach.service import Errand
from bot.coach.wording import GRADE_NAMES, cut, percent
from bot.i18n import _
from bot.matches.model import Match
from bot.matches.names import with_display_names
from bot.refusals import Refused
from bot.web.coach.mistakes import answer_view, case_view, guess_view
from bot.web.common import messages
from bot.web.common.calls import MATCH, Call, post
from bot.web.common.positions import Json, position_views
from bot.web.common.refusals import WebRefusal
from bot.web.sharing.words import story
from bot.wording.words import AI_IS_BUSY, plain_name, title
from bot.workers.lanes import aside
from engine.record import Record, read_record

_WAIT_SECONDS = 1.0


class Line(messages.Message, frozen=True):
    record: str


class Slip(messages.Message, frozen=True):
    review: messages.Word
    ply: messages.Number
    move: messages.Word = ""


@post(f"{MATCH}/game")
async def whole_game(call: Call) -> Json:
    match = await with_display_names(call.services.preferences, await _ended_match(call))
    return story(match.record, match) | {
        "title": title(match),
        "setup": str(match.setup),
        "moves": match.moves,
        "positions": await aside(position_views, match.record),
        "you": list(map(match.seats.seat_at, call.visitor.chairs(match) if call.visitor else ())),
    }


@post(f"{MATCH}/review")
async def review_match(call: Call) -> Json:
    match = await _ended_match(call)
    return await _review(call, match.record, match)


@post("review")
async def review_line(call: Call) -> Json:
    return await _review(call, await aside(read_record, call.read(Line).record), None)


@post("review/mistake")
async def mistake(call: Call) -> Json:
    async with _case(call) as case:
        return case_view(case)


@post("review/guess")
async def guess(call: Call) -> Json:
    async with _case(call) as case:
        move = case.state.parse_move(call.read(Slip).move)
        tried = await call.services.coach.guess(call.signed_in.account.id, case, move)
    return guess_view(case, tried)


@post("review/answer")
async def answer(call: Call) -> Json:
    async with _case(call) as case:
        return answer_view(case)


async def _ended_match(call: Call) -> Match:
    if (match := await call.match()).ended_at is None:
        raise Refused(WebRefusal.NOT_OVER)
    return match


@asynccontextmanager
async def _case(call: Call) -> AsyncIterator[Case]:
    user_id, slip, services = call.signed_in.account.id, call.read(Slip), call.services
    await services.coach.wait_out(user_id, Errand.ANALYSIS)
    with services.coach.errand(user_id, Errand.ANALYSIS):
        yield await services.reviews.case(user_id, slip.review, slip.ply)


async def _review(call: Call, record: Record, match: Match | None) -> Json:
    services = call.services
    try:
        report = await services.reviews.ask(call.signed_in.account.id, record, match, _WAIT_SECONDS)
    except Refused as refused:
        if refused.reason is not Errand.REVIEW:
            raise
        return {"progress": 0}  # Their last one ends in a moment, and the page asks again.
    is_slow = not report.is_whole and services.worker.keeps_waiting(live=False)
    partners = await _partners(call, match, report) if match else []
    return _report_view(report) | {"busy": _(AI_IS_BUSY) if is_slow else "", "partners": partners}


async def _partners(call: Call, match: Match, report: Report) -> list[Json]:
    named = await with_display_names(call.services.preferences, match)
    return [
        {
            "seat": partner.seat,
            "name": plain_name(named.member(partner.chair)),
            "plies": partner.plies,
            "accuracy": None if partner.accuracy is None else round(partner.accuracy),
            "you": partner.chair in call.signed_in.chairs(match),
        }
        for partner in partners_in(match, report.review)
    ]


def _report_view(report: Report) -> Json:
    review = report.review
    mistakes = [
        {
            "ply": made.ply,
            "seat": made.seat,
            "grade": made.grade.name.lower(),
            "name": _(GRADE_NAMES[made.grade]),
            "words": cut(review.setup.game, made, review.chances[made.ply][made.seat - 1]),
        }
        for made in review.mistakes
    ]
    return {
        "review": report.digest,
        "progress": report.progress,
        "chances": [list(map(percent, row)) for row in review.chances],
        "accuracy": [None if each is None else round(each) for each in review.accuracy],
        "mistakes": mistakes,
    }
