"""Sharing a game or a position, and reading what someone has shared."""

from base64 import b64encode

from bot.i18n import spoken
from bot.refusals import Refused
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json, position_views
from bot.web.common.refusals import WebRefusal
from bot.web.sharing.words import story
from bot.wording.words import game_title
from bot.workers.lanes import aside
from engine.record import read_record


class Line(messages.Message, frozen=True):
    record: str


class Subject(Line, frozen=True):
    match: messages.Number | None = None
    """If there is one, its own moves are shared, whatever the record says."""


class Link(messages.Message, frozen=True):
    code: messages.Word


@post("shares/find")
async def find(call: Call) -> Json:
    user_id, subject, sharing = call.signed_in.account.id, call.read(Subject), call.services.sharing
    if subject.match is None:
        share = await sharing.of_line(user_id, await aside(read_record, subject.record))
    else:
        share = await sharing.of_match(user_id, subject.match)
    return {"code": share and share.code}


@post("shares/make")
async def make(call: Call) -> Json:
    visitor, subject, sharing = call.signed_in, call.read(Subject), call.services.sharing
    account = visitor.account
    if not call.allowances.shares.spend(call.address if account.is_guest else account.id):
        raise Refused(WebRefusal.TOO_MANY_SHARES)
    if subject.match is None:
        record = await aside(read_record, subject.record)
        return {"code": (await sharing.share_line(account.id, record, spoken())).code}
    match = await call.visitors.visible_match(visitor, subject.match, None)
    return {"code": (await sharing.share_match(account.id, match, spoken())).code}


@post("shares/withdraw")
async def withdraw(call: Call) -> Json:
    await call.services.sharing.withdraw(call.signed_in.account.id, call.read(Link).code)
    return {}


@post("shares")
async def yours(call: Call) -> Json:
    shares = await call.services.sharing.of_user(call.signed_in.account.id)
    return {
        "shares": [
            {"code": it.code, "game": game_title(it.game), "match": it.match_id, "at": it.shared_at}
            for it in shares
        ]
    }


@post("shares/open")
async def read(call: Call) -> Json:
    shown = await call.services.sharing.open(call.read(Link).code)
    record = shown.record
    return story(record, shown.match) | {
        "setup": str(record.setup),
        "moves": list(map(str, record.moves)),
        "positions": await aside(position_views, record),
        "yours": call.visitor is not None and call.visitor.account.id == shown.share.user_id,
    }


@post("gif")
async def gif(call: Call) -> Json:
    record = await aside(read_record, call.read(Line).record)
    account = call.visitor.account if call.visitor else None
    return {"gif": b64encode(await call.pictures.gif(record, account, call.address)).decode()}
