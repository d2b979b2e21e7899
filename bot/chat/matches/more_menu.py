"""The More menu: offers, aborting, resigning, and a moderator's ending of a match."""

import re

from bot.chat.common.commands import command
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.dialogs import confirm
from bot.chat.common.layout import Button, Screen, Style, address, in_rows
from bot.chat.common.permissions import check_can_play
from bot.chat.common.routes import route
from bot.chat.crowds import voting
from bot.chat.matches.actions import act, load_here, running_here, with_one_of
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.screens.common import caption
from bot.chat.matches.screens.separate_boards import talk_button
from bot.crowds.rules import RESIGN
from bot.i18n import N_, _
from bot.matches import offers, partners, turns
from bot.matches.model import Match
from bot.matches.parts.offers import OfferKind
from bot.matches.reasons import Reason
from bot.wording.endings import resignation_question
from bot.wording.offers import OFFER_LABELS, cost


@route("more")
async def more(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id)
    turns.check_running(match)
    buttons = [
        Button(_("Record"), address("record", match_id)),
        Button(_("Text board"), address("text-board", match_id)),
        Button(_("Zoom"), address("zoom", match_id)),
    ]
    lines = [_("More for match #{id}").format(id=match_id), caption(match)]
    chair = match.chair_of(ctx.user_id)
    if chair is not None and partners.may_rejoin(match, chair):
        buttons.append(Button(_("Rejoin"), address("rejoin", match_id), Style.success))
    if chair is not None and chair in match.seats.in_play:
        now = ctx.services.store.now()
        for kind, label in OFFER_LABELS.items():
            if not offers.objection(match, kind, chair, now):
                buttons.append(Button(_(label), _offer_address(match, kind)))
                lines += [f"⚠️ {_(label)}: {cost(match, kind)}"] * offers.unrates(match, kind)
        buttons += talk_button(match)
        if partners.waits_for_partner(match, chair):
            buttons.append(Button(_("Go on alone"), address("go-on-alone", match_id)))
        if partners.partner_of(match, chair):
            buttons.append(Button(_("Leave the pair"), address("leave-pair", match_id)))
        if turns.can_abort(match):
            buttons.append(Button(_("Abort"), address("abort", match_id)))
        buttons.append(Button(_("Resign"), address("ask-resign", match_id), Style.danger))
    buttons += voting.resign_button(match, ctx.user_id)
    if (
        _is_moderator(ctx)
        and _is_in_their_care(ctx, match)
        and not turns.has_a_stake(match, ctx.user_id)
    ):
        buttons.append(Button(_("End match"), address("ask-end", match_id), Style.danger))
    await ctx.tell(Screen(["\n".join(lines), *in_rows(buttons, 2)]))


@route("ask-restart")
async def ask_restart(ctx: Context, match_id: int, position: int) -> None:
    yes = Button(
        _("Restart"), address("offer", match_id, OfferKind.RESTART, position), Style.danger
    )
    price = cost(await load_here(ctx, match_id), OfferKind.RESTART)
    await confirm(ctx, f"{_('Drop this game and start again?')} {price}".rstrip(), yes=yes)


@route("offer")
async def offer(ctx: Context, match_id: int, kind: OfferKind, position: int) -> None:
    if kind in (OfferKind.RESTART, OfferKind.REMATCH):
        await check_can_play(ctx)

    def done(match: Match) -> str:
        waits = any(offer.kind is kind for offer in match.offers.open)
        return _("Asked. The others answer on the board.") if waits else _("Done.")

    await act(ctx, match_id, ctx.services.matches.offer, kind, position, False, done=done)


@route("answer")
async def answer(ctx: Context, match_id: int, serial: int, agrees: int) -> None:
    await act(ctx, match_id, ctx.services.matches.answer, serial, bool(agrees))


@route("answer-chosen")
async def answer_chosen(ctx: Context, match_id: int) -> None:
    """On a board that has no room for each offer's own buttons."""
    chosen = re.fullmatch(r"([0-9]{1,15})\.([01])", " ".join(ctx.chosen))
    if chosen is None:
        raise outdated_button()
    await answer(ctx, match_id, int(chosen[1]), int(chosen[2]))


@route("dismiss")
async def dismiss(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.dismiss)


@route("abort")
async def abort(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.abort)


@route("ask-resign")
async def ask_resign(ctx: Context, match_id: int) -> None:
    match = await load_here(ctx, match_id)
    chair = turns.chair_in_play(match, ctx.user_id)
    yes = Button(_("Yes, resign"), address("resign", match_id), Style.danger)
    await confirm(ctx, resignation_question(match, chair), yes=yes)


@route("resign")
async def resign(ctx: Context, match_id: int) -> None:
    def done(match: Match) -> str:
        is_asking = match.turn and match.is_played_by(ctx.user_id)
        return _("Asked. Your partner answers on the board.") if is_asking else _("You resigned.")

    await act(ctx, match_id, ctx.services.matches.resign, done=done)


@route("leave-pair")
async def leave_pair(ctx: Context, match_id: int) -> None:
    left = Reason.OUT_OF_THE_PAIR.value
    await act(ctx, match_id, ctx.services.matches.leave_pair, done=lambda _match: _(left))


@route("go-on-alone")
async def go_on_alone(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.go_on_alone)


@route("rejoin")
async def rejoin(ctx: Context, match_id: int) -> None:
    await act(ctx, match_id, ctx.services.matches.rejoin)


@command("resign", N_("Resign your match in this channel, at once"))
async def resign_command(ctx: Context) -> None:
    own = await running_here(ctx)
    crowds = await voting.open_to_caller(ctx, await voting.running_here(ctx), or_why=not own)
    await with_one_of(
        ctx,
        lambda m: "ballot" if m in crowds else "resign",
        own + crowds,
        lambda m: (m.position, PLAY + RESIGN) if m in crowds else (),
    )


@route("ask-end")
async def ask_end(ctx: Context, match_id: int) -> None:
    _check_moderator(ctx)
    yes = Button(_("Yes, end it"), address("end", match_id), Style.danger)
    await confirm(ctx, _("End this match for everyone? Nobody wins or loses."), yes=yes)


@route("end")
async def end(ctx: Context, match_id: int) -> None:
    _check_moderator(ctx)
    if not _is_in_their_care(ctx, await load_here(ctx, match_id)):
        raise outdated_button()
    await act(ctx, match_id, ctx.services.matches.end_as_moderator)


def _offer_address(match: Match, kind: OfferKind) -> str:
    # With nobody to ask for consent, one slip of the thumb would drop the game.
    if kind is OfferKind.RESTART and len(match.seats.in_play) == 1:
        return address("ask-restart", match.id, match.position)
    return address("offer", match.id, kind, match.position)


def _is_moderator(ctx: Context) -> bool:
    return ctx.interaction.guild_id is not None and ctx.interaction.permissions.manage_messages


def _is_in_their_care(ctx: Context, match: Match) -> bool:
    """Anyone can make a server, and have a friend there end a match that they are losing."""
    return match.club_id in (None, ctx.interaction.guild_id) and not match.origin.among_strangers


def _check_moderator(ctx: Context) -> None:
    if not _is_moderator(ctx):
        raise Denied(_("Ending someone's match needs the Manage Messages permission."))
