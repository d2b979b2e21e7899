"""The viewer's review: the chart with the accuracies, and each mistake."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from bot.chat.coach import mistakes, parts
from bot.chat.coach.viewer.place import Page, Place
from bot.chat.coach.waiting import at_work, thinking
from bot.chat.common import wording
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import Button, Card, Menu, Part, Picture, Screen, Style, address
from bot.chat.common.pictures import board_picture, draw_slowly
from bot.chat.matches.games.base import PLAY
from bot.coach.own_moves import partners_in
from bot.coach.service import Errand
from bot.coach.wording import GRADE_NAMES, percent
from bot.i18n import _
from engine.coach.review import Grade, Mistake, Review
from rendering.board import SMALL_SIZE
from rendering.charts import render_chance_chart

_BAR_LENGTH = 12
_SIGNS = {Grade.BLUNDER: "❌", Grade.MISTAKE: "❓", Grade.INACCURACY: "⁉️"}


async def show_review(ctx: Context, place: Place, *, in_place: bool) -> None:
    """The chart comes as soon as there is one, and sharpens."""
    ask = partial(ctx.services.reviews.ask, ctx.user_id, place.game, place.match)
    if (report := await ask(wait=0)).is_whole:
        show = ctx.show_privately if in_place else ctx.tell
        await show(await _summary(place, report.review))
        return
    async with at_work(ctx, Errand.REVIEW, in_place=in_place) as reply:
        while not report.is_whole:
            if reply.is_due:
                filled, review = int(_BAR_LENGTH * report.progress), report.review
                bar = f"{'▰' * filled}{'▱' * (_BAR_LENGTH - filled)}"
                chart = await _chart(review) if any(review.chances[:-1]) else ""
                await reply.show_progress(f"🔎 {_('Reviewing the game…')}\n{bar}", chart)
            report = await ask()
        await reply.show(await _summary(place, report.review))


async def mistake(ctx: Context, place: Place, page: Page, step: str, index: int) -> Screen:
    reviews, guess = ctx.services.reviews, None
    report = await reviews.stored(ctx.user_id, place.game, place.match)
    if report is None or place.line != place.game or not place.ply:
        raise outdated_button()
    async with thinking(ctx, Errand.ANALYSIS):
        case = await reviews.case(ctx.user_id, report.digest, place.ply - 1)
        if page is Page.FIND and step.startswith(PLAY):
            tried = parts.tapped_move(case.state, step.removeprefix(PLAY))
            guess = await ctx.services.coach.guess(ctx.user_id, case, tried)
            page, step = Page.BETTER if guess.good else page, ""

    def to(index: int) -> str:
        return place.address(page, index=index)

    made, view, before = case.mistake, place.view, place.at(place.ply - 1)
    player = place.member_name(place.chooser(made.seat, made.ply))
    mover = _("Move {number}, by {player}").format(number=place.ply, player=player)
    heading, paging = f"{_grade(made)} · {mover}", _paging(place, report.review)
    reveal = Button(_("Reveal"), place.address(Page.BETTER))
    if page is Page.FIND:
        target = partial(place.address, page)
        words, *rest = await mistakes.search(case, step, view, target, [reveal], guess=guess)
        return before.screen(f"{heading}\n{words}", *rest)
    if page is Page.BETTER:
        again = Button(_("Try it from here"), address("retry", report.digest, made.ply))
        rows = [again], paging, before.tabs()
        words, *rest = await mistakes.answer(case, index, view, to, *rows, guess=guess)
    else:
        find = Button(_("Find the better move"), place.address(Page.FIND), Style.success)
        rows = [find, reveal], paging, place.tabs()
        words, *rest = await mistakes.punishment(case, index, view, to, *rows)
    return parts.page(f"{heading}\n{words}", *rest)


def evaluation(review: Review, ply: int) -> str:
    """The chances after so many moves, and the grade of the last."""
    chances = enumerate(review.chances[ply], 1)
    shares = "  ".join(f"{wording.emoji(seat)} {percent(chance)}%" for seat, chance in chances)
    words = shares and _("Chance to win: {chances}").format(chances=shares)
    return f"{words} · {_grade(made)}" if (made := review.mistake_at(ply - 1)) else words


async def _summary(place: Place, review: Review) -> Screen:
    lines = _marks(place, review)
    if review.inherited:
        note = _("The players took over at move {number}. Only their own moves are judged.")
        lines.append(f"-# {note.format(number=review.inherited + 1)}")
    if not all(review.chances):
        lines.append(f"-# {_('Some moves are withheld while a rated match plays this opening.')}")
    elif not review.mistakes:
        lines.append(f"✅ {_('No real mistakes: no move gave away much of a chance to win.')}")
    board = await board_picture(place.state, place.view.looks.plain, SMALL_SIZE)
    return parts.page(
        f"{place.caption(_('Review'))}\n{_legend()}",
        await _chart(review, place.ply),
        "\n".join(lines),
        place.steps(Page.REVIEW),
        place.tabs(Page.REVIEW),
        *(_ways_to_mistakes(place, review) if review.mistakes else []),
        Card(f"{place.last_move}\n{evaluation(review, place.ply)}".strip(), board),
        place.view.in_words(place.state),
    )


def _legend() -> str:
    return _("Each player's chance to win, move by move.")


async def _chart(review: Review, ply: int | None = None) -> Picture:
    marked = [made.ply + 1 for made in review.mistakes]
    return Picture(await draw_slowly(render_chance_chart, review.chances, marked, ply), _legend())


def _marks(place: Place, review: Review) -> list[str]:
    """For each seat, or for each partner."""
    lines = []
    for partner in (partners := partners_in(place.match, review)):
        own = (each for each in review.mistakes if each.ply in partner.plies)
        lines += _marks_of(place.member_name(partner.chair), partner.accuracy, own)
    for seat in () if partners else review.setup.seats:
        own = (each for each in review.mistakes if each.seat == seat)
        lines += _marks_of(place.name(seat), review.accuracy[seat - 1], own)
    return lines


def _marks_of(name: str, accuracy: float | None, own: Iterable[Mistake]) -> list[str]:
    if accuracy is None:
        return []
    line = _("{player}: accuracy **{percent}%**").format(player=name, percent=round(accuracy))
    made = Counter(each.grade for each in own)
    counts = [f"{_SIGNS[g]} {_(GRADE_NAMES[g])} ×{made[g]}" for g in Grade if made[g]]
    return [line, f"-# {'  '.join(counts)}"] if counts else [line]


def _stops(place: Place, review: Review) -> list[int]:
    """After each of a player's own mistakes, if they made any. The menu has everyone's."""
    own = [it for it in review.mistakes if place.chooser(it.seat, it.ply) == place.chair]
    return [made.ply + 1 for made in own or review.mistakes]


def _ways_to_mistakes(place: Place, review: Review) -> list[Part]:
    """From this move on, or from the first when the game is at its end."""
    plies = _stops(place, review)
    ply = next((ply for ply in plies if place.ply <= ply), plies[0])
    first = place.address(Page.MISTAKE, ply=ply if place.ply < len(place.game.moves) else plies[0])
    choices = {
        str(m.ply + 1): f"{number}. {_SIGNS[m.grade]} {m.played} · {wording.colour(m.seat)}"
        f" · {_(GRADE_NAMES[m.grade])}"
        for number, m in enumerate(review.mistakes, 1)
    }
    return [
        [Button(_("See the mistakes"), first, Style.success)],
        Menu(address("view-at", *place.keys, Page.MISTAKE), _("Go to a mistake"), choices),
    ]


def _grade(made: Mistake) -> str:
    return f"{_SIGNS[made.grade]} **{_(GRADE_NAMES[made.grade])}**"


def _paging(place: Place, review: Review) -> list[Button]:
    plies = _stops(place, review)
    earlier = max((ply for ply in plies if ply < place.ply), default=None)
    later = min((ply for ply in plies if ply > place.ply), default=None)
    return [
        Button(label, place.address(Page.MISTAKE, ply=ply), disabled=ply is None)
        for label, ply in (("«", earlier), (_("Next mistake"), later))
    ]
