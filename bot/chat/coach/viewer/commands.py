"""`/replay`, `/review` and `/analyse`, which open the viewer, and its buttons."""

import discord

from bot.chat.coach import parts
from bot.chat.coach.viewer import board_pages, review_pages
from bot.chat.coach.viewer.place import Page, Place
from bot.chat.common.choices import GAME_OF_A_RECORD, RecordText
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.layout import Button, Picture, Screen, address
from bot.chat.common.pictures import alt_text, draw_slowly
from bot.chat.common.records import FILE_OPTION, brought_record, offering_corrections
from bot.chat.common.routes import route
from bot.chat.common.sharing import share
from bot.chat.matches.past_matches import chosen_match, suggest_matches, visible_match
from bot.chat.matches.screens import common, summary
from bot.i18n import N_, _
from bot.matches.model import Match
from engine.record import MAX_RECORD_LENGTH, Record
from engine.registry import DEFAULT_GAME, make_setup
from rendering.animation import render_replay


@command(
    "replay",
    N_("Step through a past match, or post it as a GIF"),
    match=Option(N_("The match's number (your latest unless you choose)"), suggest=suggest_matches),
)
async def replay_command(ctx: Context, match: str | None = None) -> None:
    await _open(ctx, await chosen_match(ctx, match), Page.REPLAY)


@command(
    "review",
    N_("See where a game was won and lost, and the better moves"),
    match=Option(
        N_("The match to review (your latest unless you choose)"), suggest=suggest_matches
    ),
    record=N_("Review this pasted game record instead"),
    file=FILE_OPTION,
    game=GAME_OF_A_RECORD,
)
async def review_command(
    ctx: Context,
    match: str | None = None,
    record: RecordText | None = None,
    file: discord.Attachment | None = None,
    game: str | None = None,
) -> None:
    async with offering_corrections(ctx, "review-line"):
        chosen = await _chosen(ctx, match, record, file, game)
        await _open(ctx, chosen or await chosen_match(ctx, None), Page.REVIEW)


@command(
    "analyse",
    N_("Study any position: move for every side, see the best moves"),
    record=N_("A game record or a position (the usual start unless you give one)"),
    file=FILE_OPTION,
    match=Option(N_("A past match to study instead"), suggest=suggest_matches),
    game=GAME_OF_A_RECORD,
)
async def analyse_command(
    ctx: Context,
    record: RecordText | None = None,
    file: discord.Attachment | None = None,
    match: str | None = None,
    game: str | None = None,
) -> None:
    async with offering_corrections(ctx, "analyse-line"):
        chosen = await _chosen(ctx, match, record, file, game)
        await _open(ctx, chosen or Record(make_setup(game or DEFAULT_GAME)), Page.ANALYSIS)


@route("replay")
async def open_replay(ctx: Context, match_id: int) -> None:
    await _open(ctx, await visible_match(ctx, match_id), Page.REPLAY)


@route("review")
async def open_review(ctx: Context, match_id: int) -> None:
    await _open(ctx, await visible_match(ctx, match_id), Page.REVIEW)


@route("review-line")
async def review_line(ctx: Context, key: str) -> None:
    await _open(ctx, await ctx.services.saved_lines.load(key), Page.REVIEW)


@route("analyse-line")
async def analyse_line(ctx: Context, key: str) -> None:
    await _open(ctx, await ctx.services.saved_lines.load(key), Page.ANALYSIS)


@route("view")
async def view(
    ctx: Context, home: str, line: str, ply: int, page: Page, index: int, step: str
) -> None:
    place = await Place.read(ctx, home, line, ply)
    match page:
        case Page.PLAY_ON:
            return await parts.play_on(ctx, place.record)
        case Page.REVIEW:
            return await review_pages.show_review(ctx, place.in_the_game, in_place=True)
        case Page.MISTAKE | Page.FIND | Page.BETTER:
            screen = await review_pages.mistake(ctx, place, page, step, index)
        case Page.REPLAY:
            screen = await board_pages.replay(ctx, place)
        case Page.ANALYSIS:
            screen = await board_pages.analysis(ctx, place)
        case Page.MOVE:
            screen = await board_pages.move(ctx, place, step)
        case Page.WHY:
            screen = await board_pages.why(ctx, place, step, index)
        case Page.RECORD:
            screen = board_pages.record(place)
    return await ctx.show_privately(screen)


@route("view-at")
async def jump(ctx: Context, home: str, line: str, page: Page) -> None:
    ply = ctx.choice_from({str(ply): ply for ply in range(MAX_RECORD_LENGTH // 3)})
    await view(ctx, home, line, ply, page, 0, "")


@route("retry")
async def try_from_here(ctx: Context, digest: str, ply: int) -> None:
    record = await ctx.services.reviews.record_of(digest)
    if record is None or ply >= len(record.moves):
        raise outdated_button()
    await parts.play_on(ctx, record.until(ply))


@route("post-replay")
async def post_replay(ctx: Context, match_id: int) -> None:
    match = await ctx.named(await visible_match(ctx, match_id))
    if ctx.interaction.guild_id and not ctx.interaction.app_permissions.attach_files:
        raise Denied(_("To post it here I need the Attach Files permission."))

    async def screen() -> Screen:
        await ctx.defer()
        record = match.record
        animation = await draw_slowly(lambda: render_replay(list(record.states())))
        top = [common.caption(match), summary.score_line(match, match.state.scores())]
        step_through = Button(_("Step through"), address("replay", match.id))
        picture = Picture(animation, alt_text(match.state))
        # Onlookers may open only this server's matches.
        buttons = [step_through] if match.club_id == ctx.interaction.guild_id else []
        return Screen(["\n".join(top), picture, board_pages.ending(match), buttons])

    await share(ctx, screen)


async def _chosen(
    ctx: Context,
    match: str | None,
    record: str | None,
    file: discord.Attachment | None,
    game: str | None,
) -> Match | Record | None:
    if match and (record or file):
        raise Denied(_("Give either a match or a record, not both."))
    if match:
        return await chosen_match(ctx, match)
    return await brought_record(record, file, make_setup(game) if game else None)


async def _open(ctx: Context, game: Match | Record, page: Page) -> None:
    """In a new message, which leaves the scorecard or the list that it came from in place."""
    if isinstance(game, Record):
        if page is Page.REVIEW and not game.moves:
            raise Denied(_("That record has no moves to review. `/analyse` studies a position."))
        await ctx.services.saved_lines.save(ctx.user_id, game)
    place = await Place.of(ctx, game, 0 if page is Page.REPLAY else None)
    if page is Page.REVIEW:
        await review_pages.show_review(ctx, place, in_place=False)
    else:
        draw = board_pages.replay if page is Page.REPLAY else board_pages.analysis
        await ctx.tell(await draw(ctx, place))
