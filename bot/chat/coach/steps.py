"""An explanation that is drawn on the board, one step at a tap."""

from collections.abc import Callable, Sequence

from bot.chat.coach import parts
from bot.chat.common import wording
from bot.chat.common.layout import Button, Part, Picture, Style
from bot.chat.common.pictures import alt_text, painter
from bot.coach.wording import caption, marks
from bot.i18n import _
from engine.coach.evidence import Frame, Role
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
    outlook, told = parts.outlook(frame.state), f"{caption(frame)} {marks(frame)}".strip()
    where = " · ".join(filter(None, [f"{index}/{len(frames) - 1}" if index else "", outlook]))
    picture = await painter.draw(render_frame, frame, view.looks.top)
    return [
        Picture(picture, f"{told} {alt_text(frame.state)}"),
        steps if frames[1:] else [],
        *rows,
        f"{words}\n-# {where}" if index else where and f"-# {where}",
        f"{told}\n{view.in_words(frame.state)}" if view.as_text else "",
    ]
