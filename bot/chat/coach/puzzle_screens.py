"""A puzzle: the task, the verdict on a try, the solution, and the result to share."""

from itertools import accumulate

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.common import wording
from bot.chat.common.layout import Button, Card, Part, Picture, Screen, Style, address
from bot.chat.common.pictures import alt_text, board_picture, draw_slowly
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY
from bot.coach import streaks
from bot.coach import wording as sentences
from bot.coach.attempts import PRACTICE, Attempt
from bot.coach.streaks import DayStatus, Standing
from bot.coach.wording import DIFFICULTY_NAMES
from bot.i18n import _, ngettext
from bot.times import DAY
from bot.wording.endings import ENDINGS
from engine.coach.evidence import frames_of
from engine.coach.puzzles import Result, Verdict
from engine.coach.reasons import Reason
from engine.game import State
from rendering.animation import render_replay
from rendering.board import SMALL_SIZE

_MOST_MISSES_DRAWN = 8


async def task_screen(
    attempt: Attempt, step: str, view: parts.View, standing: Standing | None, *ways: Button
) -> Screen:
    state, interface = attempt.state, INTERFACES[attempt.puzzle.game]
    standings = [
        f"{parts.side(seat)}: {interface.standing(state, seat, projected=view.looks.projected)}"
        for seat in state.setup.seats
    ]
    at_stake = standing and standing.status is DayStatus.OPEN
    solution = _("Give up") if at_stake else _("Show solution")
    return _page(
        attempt,
        standing,
        "\n".join([_task(attempt), *standings]),
        *await parts.picker(state, step, view, lambda step: _address(attempt, "puzzle", step)),
        [
            *_share_button(attempt, standing),
            Button(solution, _address(attempt, "give-up")),
            *ways,
        ],
    )


async def verdict_screen(
    attempt: Attempt,
    verdict: Verdict,
    standing: Standing | None,
    view: parts.View,
    *,
    animated: bool,
) -> Screen:
    """The end of a try, won or lost. `attempt` includes the solver's last move."""
    states = list(accumulate(verdict.line, lambda s, move: s.play(move), initial=attempt.state))
    solved = verdict.result is Result.SOLVED
    board: list[Part]
    if animated:
        frames = [attempt.taken_back().state, *states]
        picture = Picture(
            await draw_slowly(render_replay, frames, view.looks.top), alt_text(states[-1])
        )
        board = [picture, view.in_words(states[-1])]
    else:
        # A wrong try is shown with its refutation as the last move.
        shown = states[1] if verdict.line and not solved else attempt.state
        board = await parts.board(shown, view.looks.plain, view)
    can_watch = verdict.line and not animated
    watch = [Button(_("Watch"), _address(attempt, "sequel"), emoji="▶️")] if can_watch else []
    if solved:
        certain = "" if attempt.state.outcome else _("From here you win against any defence.")
        lines = [f"### 🎉 {_('Solved!')}", certain, _result(attempt, standing)]
        text = "\n".join(filter(None, lines))
        why = Button(_("Why?"), _solution_step(attempt, 0))
        rows = [[*_share_button(attempt, standing), *watch, why], *_more_puzzles(attempt)]
    else:
        text = f"### {_('Not this one')}\n{sentences.refutation(attempt, verdict, parts.code)}"
        again = Button(_("Try again"), _address(attempt.taken_back(), "puzzle", ""), Style.primary)
        rows = [[again, *watch]]
    return _page(attempt, standing, text, *board, _sequel(states), *rows)


def confirmation_screen(attempt: Attempt, standing: Standing) -> Screen:
    """Give up stands right under the move buttons, where a thumb easily lands."""
    question = (
        _("Seeing the solution ends your streak. Give up?")
        if standing.streak
        else _("Once you have seen the solution, today's puzzle no longer counts. Give up?")
    )
    buttons = [
        Button(_("Keep trying"), _address(attempt, "puzzle", ""), Style.primary),
        Button(_("Show solution"), _solution_step(attempt, 0), Style.danger),
    ]
    return _page(attempt, standing, question, buttons)


async def solution_screen(
    attempt: Attempt, reason: Reason, standing: Standing | None, index: int, view: parts.View
) -> Screen:
    state, move = attempt.puzzle.state, attempt.puzzle.solution
    answer = _("The only winning move is {move}.").format(move=parts.move_words(state, move))
    play = Button(_("Play it"), _address(attempt, "puzzle", f"{PLAY}{move}"), Style.success)
    steps = await stepper(
        frames_of(state, reason), index, view, lambda index: _solution_step(attempt, index), [play]
    )
    text = f"💡 {answer}\n{parts.because(reason)}"
    return _page(attempt, standing, text, *steps, *_more_puzzles(attempt))


async def shared_screen(attempt: Attempt, name: str, standing: Standing) -> Screen:
    """Shows the starting position and the number of tries, and so gives nothing away."""
    boast = _("{player} solved the daily puzzle!").format(player=name)
    text = f"{_caption(attempt, standing)}\n🧩 {boast}\n{_tries(standing)}"
    picture = await board_picture(attempt.puzzle.state, size=SMALL_SIZE)
    invitation = Button(
        _("Try today's puzzle"), address("daily", attempt.puzzle.game), Style.primary
    )
    return Screen([Card(text, picture), [invitation]])


def _page(attempt: Attempt, standing: Standing | None, text: str, *rest: Part) -> Screen:
    return parts.page(f"{_caption(attempt, standing)}\n{text}", *rest)


def _caption(attempt: Attempt, standing: Standing | None) -> str:
    puzzle = attempt.puzzle
    name = (
        _("{game} puzzle {number}") if attempt.day == PRACTICE else _("{game} puzzle of {date}")
    ).format(
        game=wording.game_title(puzzle.game), number=puzzle.id, date=streaks.date_of(attempt.day)
    )
    lines = [f"{name} · {_(DIFFICULTY_NAMES[puzzle.difficulty])}"]
    if standing and standing.streak:
        days = ngettext("{count} day in a row", "{count} days in a row", standing.streak)
        lines.append(f"🔥 {days.format(count=standing.streak)}")
    return "\n".join(f"-# {line}" for line in lines)


def _address(attempt: Attempt, route: str, *more: object) -> str:
    return address(route, attempt.puzzle.id, attempt.day, ",".join(map(str, attempt.line)), *more)


def _solution_step(attempt: Attempt, index: int) -> str:
    return address("solution-step", attempt.puzzle.id, attempt.day, index)


def _task(attempt: Attempt) -> str:
    title, note = sentences.puzzle_task(attempt, parts.code)
    return f"### {'✅' if attempt.line else '🧩'} {title}\n{note}"


def _sequel(states: list[State]) -> str:
    moves = [f"{wording.emoji(s.last_mover or 1)}\xa0`{s.last_move}`" for s in states[1:]]
    lines = [_("It could go on: {moves}").format(moves=" ".join(moves))] if moves[1:] else []
    if outcome := states[-1].outcome:
        lines.append(parts.outlook(states[-1]))
        if len(outcome.winners) == len(set(states[-1].scores())) == 1:
            # The scores alone do not say why this side won.
            lines.append(_(ENDINGS[outcome.ending]))
    return f"-# {' · '.join(lines)}" if lines else ""


def _result(attempt: Attempt, standing: Standing | None) -> str:
    if standing is None:
        return ""
    if standing.status is not DayStatus.SOLVED:
        return _("A streak counts a puzzle solved on its own day, without seeing the solution.")
    outlook = _("Your best streak is {count}. The next daily puzzle comes {when}.").format(
        count=standing.best_streak, when=wording.timestamp((attempt.day + 1) * DAY)
    )
    return f"{_tries(standing)}\n{outlook}"


def _tries(standing: Standing) -> str:
    misses = standing.misses
    words = ngettext("{count} wrong try", "{count} wrong tries", misses).format(count=misses)
    return f"{'❌' * min(misses, _MOST_MISSES_DRAWN)}✅ {words if misses else _('First try')}"


def _share_button(attempt: Attempt, standing: Standing | None) -> list[Button]:
    if standing is None or standing.status is not DayStatus.SOLVED:
        return []
    return [
        Button(_("Share"), address("share-puzzle", attempt.puzzle.id, attempt.day), Style.success)
    ]


def _more_puzzles(attempt: Attempt) -> list[Part]:
    buttons = [
        Button(_(name), address("practice", attempt.puzzle.game, difficulty, attempt.puzzle.id))
        for difficulty, name in DIFFICULTY_NAMES.items()
    ]
    return [_("Another puzzle?"), buttons]
