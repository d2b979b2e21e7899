"""Set phrases between players who share no channel, and blocking a player."""

import discord

from bot.chat.common import wording
from bot.chat.common.commands import command
from bot.chat.common.context import Context
from bot.chat.common.dialogs import confirm
from bot.chat.common.layout import Button, Card, Screen, Style, address, in_rows
from bot.chat.common.paging import Page
from bot.chat.common.routes import route
from bot.chat.matches.actions import act, load_here
from bot.i18n import N_, _
from bot.matches.parts.seats import Player
from bot.matches.phrases import PHRASES
from bot.matches.reasons import Reason
from bot.refusals import Refused

_BLOCKS_ON_A_PAGE = 8


@route("talk")
async def talk(ctx: Context, match_id: int) -> None:
    match = await ctx.named(await load_here(ctx, match_id))
    own = match.chair_of(ctx.user_id)
    if own is None:
        raise Refused(Reason.ONLY_WATCHING)
    phrases = [Button(_(text), address("say", match_id, key)) for key, text in PHRASES.items()]
    blocks = [
        Button(
            _("Block {player}").format(player=wording.plain_name(player)),
            address("ask-block", match_id, chair),
            Style.danger,
        )
        for chair, player in enumerate(match.seats.members, 1)
        if player.user_id and chair != own
    ]
    title = _("Each player reads these in their own language.")
    await ctx.show_privately(Screen([title, *in_rows(phrases, 2), blocks]))


@route("say")
async def say(ctx: Context, match_id: int, phrase: str) -> None:
    await act(ctx, match_id, ctx.services.matches.say, phrase, done=lambda _m: _("Sent."))


@route("ask-block")
async def ask_block(ctx: Context, match_id: int, chair: int) -> None:
    question = _(
        "Block this player? You will not be paired again, and neither can challenge the other "
        "or send phrases. A match under way goes on."
    )
    await confirm(
        ctx, question, yes=Button(_("Block"), address("block", match_id, chair), Style.danger)
    )


@route("block")
async def block(ctx: Context, match_id: int, chair: int) -> None:
    await ctx.services.blocking.block(ctx.caller, match_id, chair)
    await blocked_page(ctx, 0)


@command(
    "block", N_("Block a player, or see whom you have blocked"), player=N_("The person to block")
)
async def block_command(ctx: Context, player: discord.User | None = None) -> None:
    if player:
        blocked = Player.person(None if player.bot else player.id, player.display_name)
        await ctx.services.blocking.block_player(ctx.caller, blocked)
    await blocked_page(ctx, 0)


@route("unblock")
async def unblock(ctx: Context, block_id: int) -> None:
    await ctx.services.blocks.remove(ctx.user_id, block_id)
    await blocked_page(ctx, 0)


@route("blocked")
async def blocked_page(ctx: Context, number: int) -> None:
    blocked = list((await ctx.services.blocks.of_user(ctx.user_id)).items())
    if not blocked:
        await ctx.show_privately(_("You have blocked nobody."))
        return
    page = Page.nearest(number, len(blocked), _BLOCKS_ON_A_PAGE)
    cards = [
        Card(
            wording.name(Player.person(0 if name else None, name)),
            Button(_("Unblock"), address("unblock", block_id)),
        )
        for block_id, name in page.of(blocked)
    ]
    await ctx.show_privately(Screen([f"### {_('Blocked')}", *cards, page.buttons("blocked")]))
