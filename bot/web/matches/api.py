"""What a page asks about matches away from their sockets, since it is large or slow."""

from bot.coach.service import Errand
from bot.matches import turns
from bot.matches.model import Status
from bot.matches.names import with_display_names
from bot.matches.reasons import Reason
from bot.refusals import Refused
from bot.web.coach.evidence import reason_view
from bot.web.common import messages
from bot.web.common.calls import MATCH, Call, post
from bot.web.common.positions import Json, position_views
from bot.web.sharing.previews import preview_query
from bot.wording.position import text_board
from bot.wording.words import plain_name
from bot.workers.lanes import aside


@post("matches")
async def new_match(call: Call) -> Json:
    visitor, wish = call.signed_in, call.read(messages.NewMatch)
    call.allowances.spend_match(visitor.account, call.address)
    match = await call.actions.open(visitor, wish)
    if instance := visitor.browser.instance:
        await call.services.activities.lead_to(instance, match.id)
    return {"match": match.id}


@post(f"{MATCH}/history")
async def history(call: Call) -> Json:
    match = await call.match()
    return {"moves": match.moves, "positions": await aside(position_views, match.record)}


@post(f"{MATCH}/text")
async def as_text(call: Call) -> Json:
    match = await with_display_names(call.services.preferences, await call.match())
    names = [plain_name(player) for player in match.players] if match.started_at else []
    return {"lines": text_board(match.state, names).splitlines()}


@post(f"{MATCH}/hint")
async def hint(call: Call) -> Json:
    user_id, match, services = call.signed_in.account.id, await call.match(), call.services
    player_id = call.signed_in.speaker(match)
    turns.seat_in_play(match, player_id)
    await services.fair_play.check_may_hint(user_id, match)
    turns.check_turn(match, player_id, match.position)
    with services.coach.errand(user_id, Errand.HINT):
        reason = await services.coach.hint(user_id, match)
    view = reason_view(match.state, reason)
    return view | {"counter": match.position, "move": str(reason.line[0])}


@post(f"{MATCH}/key")
async def new_key(call: Call) -> Json:
    visitor, match = call.signed_in, await call.match()
    if not visitor.chairs(match):
        raise Refused(Reason.ONLY_WATCHING)
    key = call.read(messages.WithKey).key
    if not (key and await call.services.sign_ins.may_see(match.id, key, None)):
        key = await call.visitors.new_key(visitor.account.id, match.id)
    return {"key": key, "preview": preview_query(key) if match.status is Status.LOBBY else ""}


@post(f"{MATCH}/sequel")
async def follow(call: Call) -> Json:
    match = await call.match()
    await call.visitors.admit_to_sequel(call.visitor, match, call.read(messages.WithKey).key)
    return {"match": match.sequel_id}
