"""An explanation that is drawn on the board, one step at a tap."""

from collections.abc import Callable, Sequence

from bot.chat.coach import parts
from bot.chat.common import wording
from bot.chat.common.layout import Button, Part, Picture, Style
from bot.chat.common.pictures import alt_text, painter
from bot.coach.wording import caption
from bot.i18n import _
from engine.coach.evidence import Frame, Role
from rendering.board import DRAWINGS
from rendering.evidence import render_frame


async def stepper(
    frames: Sequence[Frame],
    index: int,
    view: parts.View,
    target: Callable[[int], str],
    *rows: Sequence[Button],
) -> list[Part]:
    """The words come last, so that the buttons stay under the thumb from step to step."""
    # After a restart the line is worked out afresh, and may be shorter.
    index = min(index, len(frames) - 1)
    frame, is_last = frames[index], index == len(frames) - 1
    if index:
        forward = _("From the start") if is_last else _("Next")
    else:
        forward = _("Show what follows") if frame.role is Role.MISTAKE else _("Show why")
    steps = [
        Button("‹", target(max(index - 1, 0)), disabled=not index),
        Button(forward, target(0 if is_last else index + 1), Style.primary),
    ]
    words = f"{wording.emoji(frame.seat)} {caption(frame, parts.code)}"
    where = f"-# {index}/{len(frames) - 1} · {parts.outlook(frame.state)}"
    picture, told = await painter.draw(render_frame, frame, view.looks.top), _in_words(frame)
    return [
        Picture(picture, f"{told} {alt_text(frame.state)}"),
        steps if frames[1:] else [],
        *rows,
        f"{words}\n{where}" if index else "",
        f"{told}\n{view.in_words(frame.state)}" if view.as_text else "",
    ]


def _in_words(frame: Frame) -> str:
    name = DRAWINGS[frame.state.setup.game].grid.name
    words = [caption(frame)]
    if frame.squares:
        words.append(_("Marked: {squares}.").format(squares=" ".join(map(name, frame.squares))))
    if frame.path:
        words.append(_("The way: {squares}.").format(squares=" ".join(map(name, frame.path))))
    return " ".join(words)
