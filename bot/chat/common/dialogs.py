"""Asking the caller something: whether they are sure, or for a line of text."""

from typing import Any

from discord import ui

from bot.chat.common.context import Context
from bot.chat.common.layout import Button, Part, Screen
from bot.chat.common.routes import route
from bot.i18n import _


async def confirm(
    ctx: Context, *question: Part, yes: Button, otherwise: str = "never-mind"
) -> None:
    await ctx.show_privately(Screen([*question, [yes, Button(_("Cancel"), otherwise)]]))


@route("never-mind")
async def never_mind(ctx: Context) -> None:
    await ctx.show_privately(_("Nothing was changed."))


async def ask_for_text(
    ctx: Context, target: str, title: str, label: str, note: str | None = None, **entry: Any
) -> None:
    """The handler of `target` finds the answer in `ctx.typed`."""
    modal = ui.Modal(title=title, custom_id=target)
    modal.add_item(ui.Label(text=label, description=note, component=ui.TextInput(**entry)))
    # A stopped modal is not kept in memory. Its answer is routed by the `custom_id` instead.
    modal.stop()
    await ctx.interaction.response.send_modal(modal)
