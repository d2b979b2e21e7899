"""`/review`, the scorecard's Review button, and the pages of a review."""

import discord

from bot.chat.coach import parts, review_screen
from bot.chat.coach.review_screen import PASTED, Reviewed, progress_text, summary_screen
from bot.chat.coach.waiting import at_work, thinking
from bot.chat.common import wording
from bot.chat.common.choices import GAME_OF_A_RECORD, RecordText
from bot.chat.common.commands import Option, command
from bot.chat.common.context import Context, Denied, outdated_button
from bot.chat.common.records import FILE_OPTION, brought_record, offering_corrections
from bot.chat.common.routes import route
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.past_matches import chosen_match, suggest_matches, visible_match
from bot.coach import reports
from bot.coach.reports import Report
from bot.coach.service import Errand
from bot.coach.wording import percent
from bot.i18n import N_, _
from bot.matches.model import Match
from engine.coach.review import Mistake, Note
from engine.record import Record
from engine.registry import make_setup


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
        if match and (record or file):
            raise Denied(_("Give either a match or a record, not both."))
        if brought := await brought_record(record, file, make_setup(game) if game else None):
            await _review(ctx, brought, None)
        else:
            chosen = await chosen_match(ctx, match)
            await _review(ctx, chosen.record, chosen)


@route("review")
async def review_by_id(ctx: Context, match_id: int) -> None:
    match = await visible_match(ctx, match_id)
    await _review(ctx, match.record, match)


@route("review-line")
async def review_line(ctx: Context, key: str) -> None:
    await _review(ctx, await ctx.services.saved_lines.load(key), None)


@route("review-summary")
async def show_summary(ctx: Context, digest: str, match_id: int) -> None:
    await ctx.show_privately(await summary_screen(await _stored(ctx, digest, match_id)))


@route("mistake")
async def show_mistake(ctx: Context, digest: str, match_id: int, ply: int, index: int) -> None:
    game = await _stored(ctx, digest, match_id)
    mistake, note = await _annotated(ctx, game, ply)
    await ctx.show_privately(await review_screen.mistake_screen(game, mistake, note, index))


@route("mistake-jump")
async def jump(ctx: Context, digest: str, match_id: int) -> None:
    game = await _stored(ctx, digest, match_id)
    ply = ctx.choice_from({str(each.ply): each.ply for each in game.report.review.mistakes})
    mistake, note = await _annotated(ctx, game, ply)
    await ctx.show_privately(await review_screen.mistake_screen(game, mistake, note, 0))


@route("find")
async def find_better(ctx: Context, digest: str, match_id: int, ply: int, step: str) -> None:
    game = await _stored(ctx, digest, match_id)
    mistake = _mistake_at(game, ply)
    if not step.startswith(PLAY):
        await ctx.show_privately(await review_screen.search_screen(game, mistake, step))
        return
    move = parts.tapped_move(game.before(mistake), step.removeprefix(PLAY))
    async with thinking(ctx, Errand.ANALYSIS):
        guess = await ctx.services.coach.guess(ctx.user_id, game.report, mistake, move)
    if move == mistake.better:
        verdict = _("You found it: {move}!")
    elif guess.good:
        verdict = _("{move} is good too! The coach's own choice is {better}.")
    elif move == mistake.played:
        verdict = _("{move} is the move that was played. Look for another.")
    else:
        verdict = _("{move} leaves a chance of {percent}%, and there is better. Try again.")
    verdict = verdict.format(
        move=parts.code(move), better=parts.code(mistake.better), percent=percent(guess.chance)
    )
    if guess.good:
        screen = await review_screen.answer_screen(
            game, *await _annotated(ctx, game, ply), 0, verdict
        )
    else:
        screen = await review_screen.search_screen(game, mistake, "", verdict)
    await ctx.show_privately(screen)


@route("better")
async def reveal(ctx: Context, digest: str, match_id: int, ply: int, index: int) -> None:
    game = await _stored(ctx, digest, match_id)
    mistake, note = await _annotated(ctx, game, ply)
    await ctx.show_privately(await review_screen.answer_screen(game, mistake, note, index))


@route("retry")
async def try_from_here(ctx: Context, digest: str, ply: int) -> None:
    record = await ctx.services.coach.reviewed_record(digest)
    if record is None or ply >= len(record.moves):
        raise outdated_button()
    await parts.play_on(ctx, record.until(ply))


async def _review(ctx: Context, record: Record, match: Match | None) -> None:
    inherited, coach = len(match.options.opening) if match else 0, ctx.services.coach
    if len(record.moves) <= inherited:
        if match:
            raise Denied(_("No move was played in that match."))
        raise Denied(_("That record has no moves to review. `/analyse` studies a position."))
    if report := await coach.report(ctx.user_id, reports.digest_of(record, inherited)):
        await ctx.tell(await summary_screen(await _named(ctx, report, match)))
        return
    async with at_work(ctx, Errand.REVIEW) as reply:
        report = await coach.review(
            ctx.user_id, record, lambda *done: reply.show_progress(progress_text(*done)), inherited
        )
        await reply.show(await summary_screen(await _named(ctx, report, match)))


async def _named(ctx: Context, report: Report, match: Match | None) -> Reviewed:
    setup = report.record.setup
    if match is None:
        names = [parts.side(seat) for seat in setup.seats]
        return Reviewed(
            report, PASTED, wording.game_title(setup.game), names, parts.View.of(ctx, setup)
        )
    match = await ctx.named(match)
    names = [wording.seated_name(match, seat) for seat in setup.seats]
    view = parts.View.of(ctx, setup, match.seat_of(ctx.user_id))
    return Reviewed(report, match.id, wording.title(match), names, view)


async def _stored(ctx: Context, digest: str, match_id: int) -> Reviewed:
    report = await ctx.services.coach.report(ctx.user_id, digest)
    match = None if match_id == PASTED else await visible_match(ctx, match_id)
    if report is None or (match and match.record != report.record):
        raise outdated_button()
    return await _named(ctx, report, match)


def _mistake_at(game: Reviewed, ply: int) -> Mistake:
    for mistake in game.report.review.mistakes:
        if mistake.ply == ply:
            return mistake
    raise outdated_button()


async def _annotated(ctx: Context, game: Reviewed, ply: int) -> tuple[Mistake, Note]:
    mistake = _mistake_at(game, ply)
    async with thinking(ctx, Errand.ANALYSIS):
        return mistake, await ctx.services.coach.note(ctx.user_id, game.report, mistake)
