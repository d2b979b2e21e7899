"""Who a browser is, their notices and blocks, and signing out."""

from bot.accounts.preferences import Notices
from bot.accounts.sign_ins import signed_in_seconds
from bot.i18n import _, in_each_language
from bot.refusals import Refused
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json
from bot.web.common.refusals import WebRefusal
from bot.web.matches.catalogue import catalogue
from bot.wording.words import backups_forget


@post("hello")
async def hello(call: Call) -> Json:
    site, me = call.site, None
    if visitor := call.visitor:
        chosen = await call.services.preferences.of_player(visitor.account.id)
        direct, inboxes = chosen.notices is Notices.DIRECT, call.services.direct_notices
        me = {
            "mark": visitor.mark,
            "name": chosen.display_name or visitor.account.name,
            "guest": visitor.account.is_guest,
            "language": chosen.language,
            "notices": direct,
            "reachable": await inboxes.can_reach(visitor.account.id) if direct else True,
            "drillsDue": await call.services.drills.count_due(visitor.account.id),
        }
        await call.visitors.note_visit(visitor, call.request)
        call.keep_cookie(signed_in_seconds(visitor.account.id))
    user_id = visitor.account.id if visitor else 0
    return await catalogue(call.services.paths, call.services.engines, user_id) | {
        "me": me,
        "guests": site.guests,
        "address": site.public_url,
        "activity": str(site.discord.client_id) if site.discord else None,
        "backups": in_each_language(backups_forget, call.services.upkeep.backup_days),
        "demo": site.open_demo is not None,
    }


@post("notices")
async def choose_notices(call: Call) -> Json:
    account, services = call.signed_in.account, call.services
    if not call.read(messages.Notices).direct:
        await services.preferences.change_player(account.id, notices=Notices.AT_THE_BOARD)
    elif account.is_guest:
        raise Refused(WebRefusal.UNREADABLE)
    elif services.posts.spend(account.id):
        await services.direct_notices.ask_for(account.id)
    else:
        raise Refused(WebRefusal.TOO_FAST)
    return {}


@post("sign-out")
async def sign_out(call: Call) -> Json:
    await call.services.sign_ins.sign_out(call.signed_in.browser)
    call.keep_cookie(0)
    return {}


@post("forget")
async def forget_me(call: Call) -> Json:
    await call.services.forgetting.forget(call.signed_in.account.id)
    call.keep_cookie(0)
    return {}


@post("blocks")
async def blocks(call: Call) -> Json:
    names = await call.services.blocks.of_user(call.signed_in.account.id)
    return {"blocks": [(id_, name or _("Former player")) for id_, name in names.items()]}


@post("unblock")
async def unblock(call: Call) -> Json:
    await call.services.blocks.remove(call.signed_in.account.id, call.read(messages.Unblock).block)
    return {}


@post("demo")
async def open_demo(call: Call) -> Json:
    if call.site.open_demo is None:
        raise Refused(WebRefusal.UNREADABLE)
    return {"address": await call.site.open_demo()}
