"""One mistake: what it allows, the search for a better move, and the answer."""

from collections.abc import Callable, Sequence

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.common.layout import Button, Part
from bot.coach import wording
from bot.coach.reports import Case
from bot.coach.service import Guess
from engine.coach.evidence import frames_of, punishment_of

Row = Sequence[Button]


async def punishment(
    case: Case, index: int, view: parts.View, target: Callable[[int], str], *rows: Row
) -> list[Part]:
    frames = punishment_of(case.state, case.note.punishment)
    return [wording.cost(case, parts.code), *await stepper(frames, index, view, target, *rows)]


async def search(
    case: Case,
    step: str,
    view: parts.View,
    target: Callable[[str], str],
    *rows: Row,
    guess: Guess | None = None,
) -> list[Part]:
    """`guess` is a try that has just failed."""
    words = wording.verdict(case, guess, parts.code) if guess else wording.task(case, parts.code)
    if outlook := parts.outlook(case.state):
        words += f"\n-# {outlook}"
    return [words, *await parts.picker(case.state, step, view, target), *rows]


async def answer(
    case: Case,
    index: int,
    view: parts.View,
    target: Callable[[int], str],
    *rows: Row,
    guess: Guess | None = None,
) -> list[Part]:
    """`guess` is a try that has just succeeded."""
    reason = case.note.reason
    return [
        f"✅ {wording.verdict(case, guess, parts.code)}\n{parts.because(reason)}",
        *await stepper(frames_of(case.state, reason), index, view, target, *rows),
    ]
