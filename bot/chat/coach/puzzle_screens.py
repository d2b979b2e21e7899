"""A puzzle: the task, the verdict on a try, the solution, and the result to share."""

from itertools import accumulate

from bot.chat.coach import parts
from bot.chat.coach.steps import stepper
from bot.chat.common import wording
from bot.chat.common.layout import Button, Card, Menu, Part, Picture, Screen, Style, address
from bot.chat.common.pictures import alt_text, board_picture, draw_slowly
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY
from bot.coach.wording import THEME_NAMES
from bot.i18n import _, ngettext
from bot.puzzles import wording as sentences
from bot.puzzles.attempts import PRACTICE, Attempt, Stakes
from bot.puzzles.streaks import DayStatus, Standing
from bot.puzzles.wording import DIFFICULTY_NAMES
from bot.times import DAY, date_of
from bot.wording.endings import ENDINGS
from engine.coach.evidence import frames_of
from engine.coach.puzzles import Result, Verdict
from engine.coach.puzzles.ratings import ratings
from engine.coach.reasons import Reason
from engine.game import State
from rendering.animation import render_replay
from rendering.board import SMALL_SIZE

_MOST_MISSES_DRAWN = 8


async def task_screen(
    attempt: Attempt, step: str, view: parts.View, stakes: Stakes, *ways: Button
) -> Screen:
    state = attempt.state
    would_come_again = stakes.trial and stakes.are_open
    solution = _("Give up") if stakes.are_open else _("Show solution")
    return _page(
        attempt,
        stakes,
        f"{_task(attempt, stakes)}\n{standings(state, view)}",
        *await parts.picker(state, step, view, lambda step: _address(attempt, "puzzle", step)),
        [
            *_share_button(attempt, stakes),
            Button(solution, _address(attempt, "give-up")),
            *ways,
        ],
        [] if step or attempt.line or would_come_again else _ways(attempt, stakes),
    )


async def verdict_screen(
    attempt: Attempt,
    verdict: Verdict,
    stakes: Stakes,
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
        lines = [f"### 🎉 {_('Solved!')}", certain, _result(attempt, stakes)]
        text = "\n".join(filter(None, lines))
        why = Button(_("Why?"), _solution_step(attempt, 0))
        rows = [[*_share_button(attempt, stakes), *watch, why], *more_puzzles(attempt, stakes)]
    else:
        text = f"### {_('Not this one')}\n{sentences.refutation(attempt, verdict, parts.code)}"
        again = Button(_("Try again"), _address(attempt.taken_back(), "puzzle", ""), Style.primary)
        rows = [[again, *watch]]
        if stakes.trial:
            text += f"\n{sentences.rating_change(stakes)}"
            solution = Button(_("Show solution"), _solution_step(attempt, 0))
            rows = [[again, *watch, solution], _ways(attempt, stakes)]
    return _page(attempt, stakes, text, *board, _sequel(states), *rows)


def confirmation_screen(attempt: Attempt, stakes: Stakes) -> Screen:
    """Give up stands right under the move buttons, where a thumb easily lands."""
    buttons = [
        Button(_("Keep trying"), _address(attempt, "puzzle", ""), Style.primary),
        Button(_("Show solution"), _solution_step(attempt, 0), Style.danger),
    ]
    return _page(attempt, stakes, sentences.give_up_question(stakes), buttons)


async def solution_screen(
    attempt: Attempt, reason: Reason, stakes: Stakes, index: int, view: parts.View
) -> Screen:
    state, move = attempt.puzzle.state, attempt.puzzle.solution
    answer = _("The only winning move is {move}.").format(move=parts.move_words(state, move))
    play = Button(_("Play it"), _address(attempt, "puzzle", f"{PLAY}{move}"), Style.success)
    steps = await stepper(
        frames_of(state, reason), index, view, lambda index: _solution_step(attempt, index), [play]
    )
    text = f"💡 {answer}\n{parts.because(reason)}\n{sentences.rating_change(stakes)}".strip()
    return _page(attempt, stakes, text, *steps, *more_puzzles(attempt, stakes))


async def shared_screen(attempt: Attempt, name: str, standing: Standing) -> Screen:
    """Shows the starting position and the number of tries, and so gives nothing away."""
    boast = _("{player} solved the daily puzzle!").format(player=name)
    text = f"{_caption(attempt, Stakes(standing))}\n🧩 {boast}\n{_tries(standing)}"
    picture = await board_picture(attempt.puzzle.state, size=SMALL_SIZE)
    invitation = Button(
        _("Try today's puzzle"), address("daily", attempt.puzzle.game), Style.primary
    )
    return Screen([Card(text, picture), [invitation]])


def standings(state: State, view: parts.View) -> str:
    interface = INTERFACES[state.setup.game]
    return "\n".join(
        f"{parts.side(seat)}: {interface.standing(state, seat, projected=view.looks.projected)}"
        for seat in state.setup.seats
    )


def _page(attempt: Attempt, stakes: Stakes, text: str, *rest: Part) -> Screen:
    return parts.page(f"{_caption(attempt, stakes)}\n{text}", *rest)


def _caption(attempt: Attempt, stakes: Stakes) -> str:
    puzzle = attempt.puzzle
    name = _("{game} puzzle of {date}")
    if attempt.day == PRACTICE:
        name = _("Rated {game} puzzle") if stakes.trial else _("{game} puzzle {number}")
    game, standing = wording.game_title(puzzle.game), stakes.standing
    name = name.format(game=game, number=puzzle.id, date=date_of(attempt.day))
    lines = [" · ".join([name, *sentences.terms(attempt, stakes)])]
    if standing and standing.streak:
        days = ngettext("{count} day in a row", "{count} days in a row", standing.streak)
        lines.append(f"🔥 {days.format(count=standing.streak)}")
    return "\n".join(f"-# {line}" for line in lines)


def _address(attempt: Attempt, route: str, *more: object) -> str:
    return address(route, attempt.puzzle.id, attempt.day, ",".join(map(str, attempt.line)), *more)


def _solution_step(attempt: Attempt, index: int) -> str:
    return address("solution-step", attempt.puzzle.id, attempt.day, index)


def _task(attempt: Attempt, stakes: Stakes) -> str:
    title, note = sentences.task(attempt, parts.code)
    note = f"{note} {sentences.theme_used_up(attempt, stakes)}".strip()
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


def _result(attempt: Attempt, stakes: Stakes) -> str:
    if stakes.trial:
        return f"{sentences.rating_change(stakes)}\n-# {sentences.skill(stakes.trial.solver)}"
    if (standing := stakes.standing) is None:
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


def _share_button(attempt: Attempt, stakes: Stakes) -> list[Button]:
    if stakes.standing is None or stakes.standing.status is not DayStatus.SOLVED:
        return []
    return [
        Button(_("Share"), address("share-puzzle", attempt.puzzle.id, attempt.day), Style.success)
    ]


def more_puzzles(attempt: Attempt, stakes: Stakes) -> list[Part]:
    game, trial = attempt.puzzle.game, stakes.trial
    if trial:
        themes = {theme.value: _(THEME_NAMES[theme]) for theme in ratings(game).themes}
        choices = {"any": _("Any theme"), **themes}
        menu = Menu(address("rated-puzzle", game, "any"), _("Practise a theme"), choices)
        return [_ways(attempt, stakes), menu]
    buttons = [
        Button(_(name), address("practice", game, difficulty, attempt.puzzle.id))
        for difficulty, name in DIFFICULTY_NAMES.items()
    ]
    return [_("Another puzzle?"), buttons, _ways(attempt, stakes)]


def _ways(attempt: Attempt, stakes: Stakes) -> list[Button]:
    game, trial = attempt.puzzle.game, stakes.trial
    rated = Button(_("Rated puzzles"), address("rated-puzzle", game, ""))
    if trial:
        target = address("rated-puzzle", game, trial.theme or "")
        rated = Button(_("Next puzzle"), target, Style.primary)
    return [rated, Button(_("Rush"), address("rush", game))]
