"""A review: the chart, each player's accuracy, and the turning points."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.chat import wording
from bot.chat.coach import parts
from bot.chat.layout import Button, Divider, Part, Picture, Screen, address
from bot.chat.screens.pictures import alt_text, draw_slowly
from bot.coach.reports import Report, digest_of
from bot.i18n import _, ngettext
from engine.game import Move, State
from engine.text import SQUARE
from rendering.board import render_board
from rendering.charts import render_chance_chart
from rendering.marks import Marks

_BAR_LENGTH = 12


def progress_text(done: int, count: int) -> str:
    filled = _BAR_LENGTH * done // count
    words = _("Reviewing position {number} of {count}…").format(number=done + 1, count=count)
    return f"🔎 {words}\n{'▰' * filled}{'▱' * (_BAR_LENGTH - filled)}"


async def review_screen(report: Report, title: str, names: Sequence[str]) -> Screen:
    """`names` are by seat, in Markdown."""
    review, played = report.review, len(report.record.moves)
    length = ngettext("{count} move", "{count} moves", played).format(count=played)
    legend = _("Each player's chance to win, move by move.")
    marked = [point.ply + 1 for point in review.turning_points]
    shown: list[Part] = [
        f"-# {title} · {length}\n## {_('Review')}\n{legend}",
        Picture(await draw_slowly(render_chance_chart, review.chances, marked), legend),
        "\n".join(
            _("{player}: accuracy **{percent}%**").format(player=name, percent=round(accuracy))
            for name, accuracy in zip(names, review.accuracy, strict=True)
            if accuracy is not None
        ),
    ]
    states = list(report.record.states())
    for index, point in enumerate(review.turning_points):
        shown += await _turning_point(report, index, states[point.ply], names[point.seat - 1])
    if not review.turning_points:
        shown.append(_("No turning points: the coach found no better move anywhere."))
    return Screen(shown)


async def _turning_point(report: Report, index: int, state: State, name: str) -> list[Part]:
    point = report.review.turning_points[index]
    title = _("Turning point {number}").format(number=index + 1)
    mover = _("Move {number}, by {player}").format(number=point.ply + 1, player=name)
    best_chance = report.review.chances[point.ply][point.seat - 1]
    before, after = round(100 * best_chance), round(100 * max(0, best_chance - point.loss))
    played = (
        _("{move} cut the chance to win from {before}% to {after}%.")
        if after < before
        else _("{move} gave up ground.")
    ).format(move=parts.move_words(state, point.played), before=before, after=after)
    better = _("{move} was better. The coach to {colour}: “{reason}”").format(
        move=parts.move_words(state, point.better),
        colour=wording.colour(point.seat),
        reason=parts.because(report.reasons[index]),
    )
    target = address("retry", digest_of(report.record), point.ply)
    return [
        Divider(),
        f"### {title}\n{mover}\n❌ {played}\n✅ {better}",
        *await _comparison(state, point.played, point.better),
        [Button(_("Try it from here"), target)],
    ]


async def _comparison(state: State, played: Move, better: Move) -> list[Picture]:
    """One board, as two abreast are too small for a phone, unless one move would hide the other."""
    wrong = Marks(projected=False, mistake=played), f"❌ {played}"
    right = Marks(projected=False, suggested=better), f"✅ {better}"
    both = replace(wrong[0], suggested=better), f"{wrong[1]}, {right[1]}"
    overlap = set(re.findall(SQUARE, str(played))) & set(re.findall(SQUARE, str(better)))
    return [
        Picture(await draw_slowly(render_board, state, marks), f"{moves}. {alt_text(state)}")
        for marks, moves in ([wrong, right] if overlap else [both])
    ]
