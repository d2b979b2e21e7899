"""A reason as the page steps through it: `Frame` in static/study/types.js."""

from collections.abc import Iterable

from bot.coach.wording import because, caption
from bot.i18n import in_each_language
from bot.web.common.positions import Json, position_view
from engine.coach.evidence import Frame, Role, frames_of
from engine.coach.reasons import Reason
from engine.game import State
from engine.grid import Grid


def reason_view(state: State, reason: Reason) -> Json:
    return {
        "words": in_each_language(because, reason),
        "frames": frame_views(frames_of(state, reason)),
    }


def frame_views(frames: Iterable[Frame]) -> list[Json]:
    views = []
    for frame in frames:
        position = position_view(frame.state)
        name = Grid(position["size"]).name
        is_unplayed = frame.role in (Role.ADVICE, Role.OPTION, Role.MISTAKE)
        marks = {"squares": list(map(name, frame.squares)), "path": list(map(name, frame.path))}
        move = str(frame.move) if is_unplayed else None
        looks = {"advice": move, "isWrong": frame.role is Role.MISTAKE, "marks": marks}
        views.append(
            {"position": position, "caption": in_each_language(caption, frame), "looks": looks}
        )
    return views
