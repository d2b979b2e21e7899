"""One mistake as static/study/retry.js takes it: the task, a try's verdict, and the answer."""

from bot.coach import wording
from bot.coach.reports import Case
from bot.coach.service import Guess
from bot.i18n import in_each_language
from bot.web.coach.evidence import frame_views, reason_view
from bot.web.common.positions import Json, position_view
from engine.coach.evidence import punishment_of


def case_view(case: Case) -> Json:
    """It gives nothing of the better move away."""
    frames = frame_views(punishment_of(case.state, case.note.punishment))
    return {
        "seat": case.mistake.seat,
        "played": str(case.mistake.played),
        "task": in_each_language(wording.task, case),
        "position": position_view(case.state, playable=True),
        "punishment": {"words": in_each_language(wording.cost, case), "frames": frames},
    }


def guess_view(case: Case, guess: Guess | None) -> Json:
    view: Json = {"words": in_each_language(wording.verdict, case, guess), "reason": None}
    if guess is None or guess.good:
        view["reason"] = reason_view(case.state, case.note.reason)
    return view | {"good": guess is not None and guess.good}


def answer_view(case: Case) -> Json:
    return guess_view(case, None)
