"""Puzzles. The page carries the attempt, and the coach checks all that it sends back."""

from typing import Annotated

from pydantic import Field

from bot.coach.service import Errand
from bot.coach.wording import THEME_NAMES
from bot.i18n import _, in_each_language, ngettext
from bot.puzzles import wording
from bot.puzzles.attempts import PRACTICE, Attempt
from bot.puzzles.streaks import DayStatus
from bot.web.coach.evidence import frame_views, reason_view
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json, position_view
from bot.wording.words import game_title
from engine.coach.evidence import punishment_of
from engine.coach.puzzles import Difficulty, Result
from engine.coach.puzzles.ratings import ratings
from engine.coach.reasons import Theme


class Tried(messages.Message, frozen=True):
    id: messages.Word
    day: messages.Number
    line: Annotated[list[messages.Word], Field(max_length=40)]
    move: messages.Word = ""


class Wanted(messages.Message, frozen=True):
    game: messages.Word
    difficulty: Difficulty | None = None
    """With neither this nor `rated`, it asks for today's puzzle."""
    rated: bool = False
    theme: messages.Word = ""
    last: messages.Word = ""
    resumed: Tried | None = None
    """How far the page had got, before a reload."""


@post("puzzles/open")
async def open_puzzle(call: Call) -> Json:
    wanted, puzzles = call.read(Wanted), call.services.puzzles
    if tried := wanted.resumed:
        return await _view(call, puzzles.read(tried.id, tried.day, tried.line))
    user_id, game = call.signed_in.account.id, wanted.game
    if wanted.rated:
        theme = {each.value: each for each in Theme}.get(wanted.theme)
        return await _view(call, await puzzles.rated(user_id, game, theme))
    if wanted.difficulty is None:
        return await _view(call, puzzles.daily(game))
    return await _view(call, await puzzles.practice(user_id, game, wanted.difficulty, wanted.last))


@post("puzzles/move")
async def move(call: Call) -> Json:
    user_id, tried, services = call.signed_in.account.id, call.read(Tried), call.services
    before = services.puzzles.read(tried.id, tried.day, tried.line)
    played = before.state.parse_move(tried.move)
    with services.coach.errand(user_id, Errand.PUZZLE):
        attempt, verdict = await services.puzzles.play(user_id, before, played)
    if verdict.result is Result.RIGHT:
        return {"result": "right", "attempt": await _view(call, attempt)}
    answer = {"attempt": await _view(call, before), "position": position_view(attempt.state)}
    if verdict.result is Result.SOLVED:
        return answer | {"result": "solved"}
    frames = frame_views(punishment_of(before.state, (played, *verdict.line)))
    reason = {"words": in_each_language(wording.refutation, attempt, verdict), "frames": frames}
    return answer | {"result": "wrong", "reason": reason}


@post("puzzles/solution")
async def solution(call: Call) -> Json:
    user_id, tried, services = call.signed_in.account.id, call.read(Tried), call.services
    attempt = services.puzzles.read(tried.id, tried.day)
    with services.coach.errand(user_id, Errand.PUZZLE):
        reason = await services.puzzles.solution(user_id, attempt)
    return {
        "attempt": await _view(call, attempt),
        "reason": reason_view(attempt.puzzle.state, reason),
    }


async def _view(call: Call, attempt: Attempt) -> Json:
    puzzles, puzzle = call.services.puzzles, attempt.puzzle
    stakes = await puzzles.stakes(call.signed_in.account.id, attempt)
    standing, trial = stakes.standing, stakes.trial
    terms = [*([] if trial else [game_title(puzzle.game)]), *wording.terms(attempt, stakes)]
    if standing and standing.streak:
        days = ngettext("{count} day in a row", "{count} days in a row", standing.streak)
        terms.append(days.format(count=standing.streak))
    if standing and standing.status is DayStatus.SOLVED:
        terms.append(_("Solved!"))
    title, note = wording.task(attempt)
    name = _("Puzzle") if attempt.day == PRACTICE else _("Today's puzzle")
    return {
        "id": puzzle.id,
        "day": attempt.day,
        "line": list(map(str, attempt.line)),
        "name": _("Rated puzzle") if trial else name,
        "terms": terms,
        "title": title,
        "note": f"{note} {wording.theme_used_up(attempt, stakes)}".strip(),
        "solver": puzzle.solver,
        "question": wording.give_up_question(stakes) if stakes.are_open else "",
        "rated": trial
        and {
            "change": wording.rating_change(stakes),
            "skill": wording.skill(trial.solver),
            "themes": [(theme, _(THEME_NAMES[theme])) for theme in ratings(puzzle.game).themes],
        },
        "position": position_view(attempt.state, playable=True),
    }
