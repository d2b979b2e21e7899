"""`/rules`."""

from bot.chat.common import wording
from bot.chat.common.choices import GAME
from bot.chat.common.commands import command
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Button, Picture, Screen, Style, address, in_rows
from bot.chat.common.pictures import draw_slowly
from bot.chat.common.routes import route
from bot.chat.help.rule_pages import RULES_PAGES
from bot.chat.matches.actions import running_here
from bot.i18n import N_
from engine.registry import WALLGO
from rendering.rule_pictures import rule_pictures


@command("rules", N_("Read the rules, with pictures"), game=GAME)
async def rules_command(ctx: Context, game: str | None = None) -> None:
    playing = [match.setup.game for match in await running_here(ctx)]
    await rules_page(ctx, game or next(iter(playing), WALLGO.name), 0)


@route("rules")
async def rules_page(ctx: Context, game: str, number: int) -> None:
    pages = RULES_PAGES[game]() if game in RULES_PAGES else []
    if number >= len(pages):
        raise outdated_button()
    page = pages[number]
    pictures = await draw_slowly(rule_pictures, game)
    tabs = [
        Button(
            other.title,
            address("rules", game, index),
            Style.primary if other is page else Style.secondary,
        )
        for index, other in enumerate(pages)
    ]
    other_games = [
        Button(wording.game_title(name), address("rules", name, 0))
        for name in RULES_PAGES
        if name != game
    ]
    title = f"{wording.game_title(game)}: {page.title}"
    text, picture = f"### {title}\n{page.text}", Picture(pictures[page.picture], title)
    await ctx.show_privately(Screen([text, picture, *in_rows(tabs), other_games]))
