"""A puzzle: the task, the verdict on a try, the solution, and the result to share."""

from itertools import accumulate

from bot.accounts.preferences import PlayerPreferences
from bot.chat import wording
from bot.chat.coach import parts
from bot.chat.coach.attempt import PRACTICE, Attempt
from bot.chat.games import INTERFACES
from bot.chat.games.base import PLAY
from bot.chat.layout import Button, Card, Part, Picture, Screen, Style, address
from bot.chat.screens.pictures import alt_text, board_picture, draw_slowly
from bot.coach import streaks
from bot.coach.streaks import DayStatus, Standing
from bot.i18n import N_, _, ngettext
from bot.matches.time_controls import DAY
from bot.wording.endings import ENDINGS
from engine.coach.hints import Reason
from engine.coach.puzzles import Difficulty, Result, Verdict
from engine.game import Ending, State
from rendering.animation import render_replay
from rendering.board import SMALL_SIZE
from rendering.marks import Marks

DIFFICULTY_NAMES = {
    Difficulty.EASY: N_("Easy"),
    Difficulty.MEDIUM: N_("Medium"),
    Difficulty.HARD: N_("Hard"),
}
_MOST_MISSES_DRAWN = 8


async def task_screen(
    attempt: Attempt, step: str, looks: PlayerPreferences, standing: Standing | None
) -> Screen:
    state, interface = attempt.state, INTERFACES[attempt.puzzle.game]
    prompt = parts.prompt_for(state, step)
    standings = [
        f"{parts.side(seat)}: {interface.standing(state, seat, projected=looks.projected)}"
        for seat in state.setup.seats
    ]
    at_stake = standing and standing.status is DayStatus.OPEN
    solution = _("Give up") if at_stake else _("Show solution")
    return _page(
        attempt,
        standing,
        "\n".join([_task(attempt), *standings]),
        *await parts.picker(state, prompt, looks, lambda step: attempt.address("puzzle", step)),
        [
            *_share_button(attempt, standing),
            Button(solution, address("solution", attempt.puzzle.id, attempt.day)),
        ],
    )


async def verdict_screen(
    attempt: Attempt, verdict: Verdict, standing: Standing | None, *, animated: bool
) -> Screen:
    """The end of a try, won or lost. `attempt` includes the solver's last move."""
    states = list(accumulate(verdict.line, lambda s, move: s.play(move), initial=attempt.state))
    solved = verdict.result is Result.SOLVED
    if animated:
        frames = [attempt.taken_back().state, *states]
        picture = Picture(await draw_slowly(render_replay, frames), alt_text(states[-1]))
    else:
        # A wrong try is shown with its refutation as the last move.
        picture = await board_picture(states[1] if verdict.line and not solved else attempt.state)
    can_watch = verdict.line and not animated
    watch = [Button(_("Watch"), attempt.address("sequel"), emoji="▶️")] if can_watch else []
    if solved:
        certain = "" if attempt.state.outcome else _("From here you win against any defence.")
        lines = [f"### 🎉 {_('Solved!')}", certain, _result(attempt, standing)]
        text = "\n".join(filter(None, lines))
        rows = [[*_share_button(attempt, standing), *watch], *_more_puzzles(attempt)]
    else:
        text = f"### {_('Not this one')}\n{_refutation(attempt, verdict)}"
        again = Button(_("Try again"), attempt.taken_back().address("puzzle", ""), Style.primary)
        rows = [[again, *watch]]
    return _page(attempt, standing, text, picture, _sequel(states), *rows)


async def solution_screen(attempt: Attempt, reason: Reason, standing: Standing | None) -> Screen:
    state, move = attempt.puzzle.state, attempt.puzzle.solution
    answer = _("The only winning move is {move}.").format(move=parts.move_words(state, move))
    return _page(
        attempt,
        standing,
        f"💡 {answer}\n**{parts.because(reason)}**",
        await board_picture(state, Marks(suggested=move)),
        [Button(_("Play it"), attempt.address("puzzle", f"{PLAY}{move}"), Style.success)],
        *_more_puzzles(attempt),
    )


async def shared_screen(attempt: Attempt, name: str, standing: Standing) -> Screen:
    """Shows the starting position and the number of tries, and so gives nothing away."""
    boast = _("{player} solved the daily puzzle!").format(player=name)
    text = f"{_caption(attempt, standing)}\n🧩 {boast}\n{_tries(standing)}"
    picture = await board_picture(attempt.puzzle.state, size=SMALL_SIZE)
    invitation = Button(
        _("Try today's puzzle"), address("daily", attempt.puzzle.game), Style.primary
    )
    return parts.in_colour_of(attempt.puzzle.solver, Card(text, picture), [invitation])


def _page(attempt: Attempt, standing: Standing | None, text: str, *rest: Part) -> Screen:
    return parts.in_colour_of(
        attempt.puzzle.solver, f"{_caption(attempt, standing)}\n{text}", *rest
    )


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


def _task(attempt: Attempt) -> str:
    puzzle, state = attempt.puzzle, attempt.state
    left = puzzle.within - attempt.moves_made if puzzle.within else None
    if attempt.line:
        title = f"✅ {_('Right! Keep going')}"
        note = _("{player} answers {move}.").format(
            player=wording.colour(state.last_mover or 1), move=f"`{attempt.line[-1]}`"
        )
    else:
        title = f"🧩 {_('{colour} to move and win').format(colour=wording.colour(puzzle.solver))}"
        note = _("Exactly one move wins.")
    if left:
        limit = ngettext(
            "Reach your goal in {count} move.", "Reach your goal within {count} moves.", left
        )
        note = f"{note} {limit.format(count=left)}"
    return f"### {title}\n{note}"


def _refutation(attempt: Attempt, verdict: Verdict) -> str:
    tried = f"`{attempt.line[-1]}`"
    if not verdict.line:
        return _("{move} does not win.").format(move=tried)
    text = (
        _("After {move}, {player} answers {answer}, and you cannot win in time.")
        if attempt.puzzle.within
        else _("After {move}, {player} answers {answer}, and the win is gone.")
    )
    defender = wording.colour(attempt.state.turn or 1)
    return text.format(move=tried, player=defender, answer=f"`{verdict.line[0]}`")


def _sequel(states: list[State]) -> str:
    moves = [f"{wording.emoji(s.last_mover or 1)}\xa0`{s.last_move}`" for s in states[1:]]
    lines = [_("It could go on: {moves}").format(moves=" ".join(moves))] if moves[1:] else []
    if outcome := states[-1].outcome:
        winner = parts.side(min(outcome.winners))
        drawn = len(outcome.winners) > 1
        lines.append(
            _("The game is drawn.") if drawn else _("{player} wins!").format(player=winner)
        )
        if outcome.ending is Ending.LARGEST_TERRITORY:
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
