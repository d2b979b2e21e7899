"""From a tap or a command to a committed change and a new board."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.chat import wording
from bot.chat.channel_boards import who_is_challenged
from bot.chat.context import Context, outdated_button
from bot.chat.errors import Denied
from bot.chat.failures import ALREADY_ANSWERED, DISCORD_FAILURES, code_of
from bot.chat.layout import Button, Screen
from bot.chat.screens.match import match_screen, with_display_names
from bot.i18n import _
from bot.matches.model import Match, Status
from bot.matches.store import Change
from bot.refusals import Outdated

_MOST_CHOICES = 15
_CAUSES_KEPT = 4


def check_here(ctx: Context, match: Match) -> Match:
    """A button acts only in its match's own channel, so a forged one reaches no other."""
    if match.channel_id != ctx.channel_id:
        raise outdated_button()
    return match


async def load_here(ctx: Context, match_id: int) -> Match:
    return check_here(ctx, await ctx.services.store.load(match_id))


async def running_here(ctx: Context) -> list[Match]:
    """The matches that the caller is playing in this channel, oldest first."""
    store = ctx.services.store
    return (await store.of_user(ctx.user_id, [Status.PLAYING], channel_id=ctx.channel_id))[::-1]


def is_on_board(ctx: Context, match: Match) -> bool:
    tapped = ctx.interaction.message
    return tapped is not None and tapped.id == match.message_id


async def act(
    ctx: Context, match_id: int, change: Change, done: Callable[[Match], str] | None = None
) -> None:
    """Commit a change and show it. Away from the board, the caller is told `done`."""

    async def confirm(match: Match) -> None:
        if not is_on_board(ctx, match):
            with suppress(*DISCORD_FAILURES):
                await ctx.show_privately(done(match) if done else _("Done."))

    async def show(match: Match) -> int:
        if is_on_board(ctx, match):
            return await answer_with_board(ctx, match, anew=ctx.services.stage.is_buried(match))
        return await ctx.services.stage.show(match)

    try:
        await ctx.services.steward.apply(match_id, _once(ctx, change), show, confirm)
    except Outdated as outdated:
        await lead_to_board(ctx, match_id, outdated)


def _once(ctx: Context, change: Change) -> Change:
    """Processes that overlap during a deploy each get every tap. Only one may act on it."""
    cause = ctx.fingerprint

    def change_once(match: Match, now: float) -> Match:
        changed = match if cause in match.causes else change(check_here(ctx, match), now)
        if changed is match:
            return match
        return replace(changed, causes=(*match.causes, cause)[-_CAUSES_KEPT:])

    return change_once


async def answer_with_board(ctx: Context, match: Match, *, anew: bool) -> int:
    """Make the board the answer itself, in one request. Should that fail, use the channel."""
    screen = await match_screen(ctx.services.preferences, match)
    with suppress(*DISCORD_FAILURES):
        if anew or match.message_id is None:
            return await _post_board(ctx, match, screen)
        await ctx.update(screen)
        return match.message_id
    await ctx.defer()
    message_id = await ctx.services.stage.show(match)
    if ctx.interaction.message is None:
        # A deferred command would otherwise show "thinking" for ever.
        with suppress(*DISCORD_FAILURES):
            await ctx.tell(_("Done."))
    return message_id


async def _post_board(ctx: Context, match: Match, screen: Screen) -> int:
    try:
        return await ctx.post(screen, ping=who_is_challenged(match))
    except discord.HTTPException as error:
        if code_of(error) != ALREADY_ANSWERED:
            raise
        # By our own first try, whose reply was lost, or by a process that overlaps this one.
        answer = await ctx.interaction.original_response()
        if _is_board_of(match, answer):
            return answer.id
        raise


def _is_board_of(match: Match, message: discord.Message) -> bool:
    items = discord.ui.LayoutView.from_message(message).walk_children()
    targets = (getattr(item, "custom_id", None) or "" for item in items)
    return not message.flags.ephemeral and any(
        t.split(":")[1:2] == [str(match.id)] for t in targets
    )


async def lead_to_board(ctx: Context, match_id: int, outdated: Outdated) -> None:
    match = await ctx.services.store.load(match_id)
    if match.shown != match.revision and is_on_board(ctx, match):
        # The board is behind, perhaps as the channel refuses edits. The tap's answer still works.
        await ctx.services.steward.apply(
            match_id, lambda stored, _now: stored, partial(answer_with_board, ctx, anew=False)
        )
    link = Button(_("Go to the board"), wording.board_link(match))
    await ctx.show_privately(Screen([wording.refused(outdated), [link]]))


async def with_one_of(
    ctx: Context,
    matches: Sequence[Match],
    action: Callable[[Match], Awaitable[None]],
    target: Callable[[Match], str],
) -> None:
    """Act on the only match, or ask which: `target` gives the button that does so for each."""
    if not matches:
        raise Denied(_("You have no running match in this channel. `/games` lists all of yours."))
    if len(matches) == 1:
        await action(matches[0])
        return
    rows = []
    for match in matches[-_MOST_CHOICES:]:
        named = await with_display_names(ctx.services.preferences, match)
        rows.append([Button(wording.versus(named), target(match))])
    await ctx.tell(Screen([_("Which match do you mean?"), *rows]))
