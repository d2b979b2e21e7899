"""A review: a summary, and for each mistake what it allows, a search for better, and the answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.common import wording
from bot.chat.common.layout import Button, Menu, Part, Picture, Screen, Style, address
from bot.chat.common.pictures import draw_slowly
from bot.coach.reports import Report
from bot.coach.wording import GRADE_NAMES, percent
from bot.i18n import _
from engine.coach.evidence import frames_of, punishment_of
from engine.coach.review import Grade, Mistake, Note
from engine.game import State
from rendering.charts import render_chance_chart

PASTED = 0
"""In place of a match's number."""
_BAR_LENGTH = 12
_SIGNS = {Grade.BLUNDER: "❌", Grade.MISTAKE: "❓", Grade.INACCURACY: "⁉️"}


@dataclass(frozen=True, slots=True)
class Reviewed:
    report: Report
    match_id: int
    title: str
    names: Sequence[str]
    """By seat, in Markdown."""
    view: parts.View

    def address(self, route: str, *more: object) -> str:
        return address(route, self.report.digest, self.match_id, *more)

    def before(self, mistake: Mistake) -> State:
        return self.report.record.until(mistake.ply).final_state()


def progress_text(done: int, count: int) -> str:
    filled = _BAR_LENGTH * done // count
    words = _("Reviewing position {number} of {count}…").format(number=done + 1, count=count)
    return f"🔎 {words}\n{'▰' * filled}{'▱' * (_BAR_LENGTH - filled)}"


async def summary_screen(game: Reviewed) -> Screen:
    review, played = game.report.review, len(game.report.record.moves)
    length = wording.move_count(played)
    legend = _("Each player's chance to win, move by move.")
    marked = [mistake.ply + 1 for mistake in review.mistakes]
    lines = [line for seat in review.setup.seats for line in _marks_of(game, seat)]
    if review.inherited:
        note = _("The players took over at move {number}. Only their own moves are judged.")
        lines.append(f"-# {note.format(number=review.inherited + 1)}")
    analyse = Button(_("Analyse"), address("analyse-review", game.report.digest, played))
    shown: list[Part] = [
        f"-# {game.title} · {length}\n### {_('Review')}\n{legend}",
        Picture(await draw_slowly(render_chance_chart, review.chances, marked), legend),
        "\n".join(lines),
    ]
    if not review.mistakes:
        clean = _("No real mistakes: no move gave away much of a chance to win.")
        return parts.page(*shown, f"✅ {clean}", [analyse])
    first = game.address("mistake", review.mistakes[0].ply, 0)
    choices = {
        str(m.ply): f"{number}. {_SIGNS[m.grade]} {m.played} · {wording.colour(m.seat)}"
        f" · {_(GRADE_NAMES[m.grade])}"
        for number, m in enumerate(review.mistakes, 1)
    }
    menu = Menu(game.address("mistake-jump"), _("Go to a mistake"), choices)
    return parts.page(*shown, [Button(_("See the mistakes"), first, Style.primary), analyse], menu)


async def mistake_screen(game: Reviewed, mistake: Mistake, note: Note, index: int) -> Screen:
    """Gives nothing of the better move away."""
    state, chance = game.before(mistake), game.report.review.chances[mistake.ply][mistake.seat - 1]
    cost = _("{move} cut the chance to win from {before}% to {after}%.").format(
        move=parts.move_words(state, mistake.played),
        before=percent(chance),
        after=percent(max(0.0, chance - mistake.loss)),
    )
    if note.punishment[1:] and (rival := state.play(mistake.played).turn) != mistake.seat:
        answer = _("{player} can answer {move}.").format(
            player=wording.colour(rival or 1), move=parts.code(note.punishment[1])
        )
        cost = f"{cost} {answer}"
    find = Button(_("Find the better move"), game.address("find", mistake.ply, ""), Style.success)
    steps = await stepper(
        punishment_of(state, note.punishment),
        index,
        game.view,
        lambda index: game.address("mistake", mistake.ply, index),
        [find, _reveal(game, mistake)],
        _paging(game, mistake),
    )
    return _page(game, mistake, cost, *steps)


async def search_screen(game: Reviewed, mistake: Mistake, step: str, verdict: str = "") -> Screen:
    state = game.before(mistake)
    task = _("Find a better move for {colour} than {move}.").format(
        colour=wording.colour(mistake.seat), move=parts.code(mistake.played)
    )
    picker = await parts.picker(
        state, step, game.view, lambda s: game.address("find", mistake.ply, s)
    )
    return _page(game, mistake, verdict or task, *picker, [_reveal(game, mistake)])


async def answer_screen(
    game: Reviewed, mistake: Mistake, note: Note, index: int, praise: str = ""
) -> Screen:
    state = game.before(mistake)
    better = praise or _("{move} was better.").format(move=parts.move_words(state, mistake.better))
    about = game.report.digest, mistake.ply
    steps = await stepper(
        frames_of(state, note.reason),
        index,
        game.view,
        lambda index: game.address("better", mistake.ply, index),
        [
            Button(_("Try it from here"), address("retry", *about)),
            Button(_("Analyse"), address("analyse-review", *about)),
        ],
        _paging(game, mistake),
    )
    return _page(game, mistake, f"✅ {better}\n{parts.because(note.reason)}", *steps)


def _marks_of(game: Reviewed, seat: int) -> list[str]:
    review = game.report.review
    if (accuracy := review.accuracy[seat - 1]) is None:
        return []
    line = _("{player}: accuracy **{percent}%**").format(
        player=game.names[seat - 1], percent=round(accuracy)
    )
    made = Counter(mistake.grade for mistake in review.mistakes if mistake.seat == seat)
    counts = [f"{_SIGNS[g]} {_(GRADE_NAMES[g])} ×{made[g]}" for g in Grade if made[g]]
    return [line, f"-# {'  '.join(counts)}"] if counts else [line]


def _page(game: Reviewed, mistake: Mistake, text: str, *rest: Part) -> Screen:
    mover = _("Move {number}, by {player}").format(
        number=mistake.ply + 1, player=game.names[mistake.seat - 1]
    )
    grade = f"{_SIGNS[mistake.grade]} **{_(GRADE_NAMES[mistake.grade])}**"
    return parts.page(f"{grade} · {mover}\n{text}", *rest)


def _reveal(game: Reviewed, mistake: Mistake) -> Button:
    return Button(_("Reveal"), game.address("better", mistake.ply, 0))


def _paging(game: Reviewed, mistake: Mistake) -> list[Button]:
    mistakes = game.report.review.mistakes
    at = mistakes.index(mistake)

    def to(label: str, index: int) -> Button:
        ply = mistakes[index % len(mistakes)].ply
        return Button(
            label, game.address("mistake", ply, 0), disabled=not 0 <= index < len(mistakes)
        )

    summary = Button(f"{at + 1}/{len(mistakes)}", game.address("review-summary"), emoji="📈")
    return [to("«", at - 1), summary, to(_("Next mistake"), at + 1)]
