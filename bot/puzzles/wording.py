"""What both front ends say of puzzles, as plain text in the language being spoken."""

from bot.coach.wording import THEME_NAMES, Notation
from bot.i18n import N_, _, ngettext
from bot.puzzles.attempts import Attempt, Stakes
from bot.puzzles.choosing import Solver
from bot.puzzles.rush import Rush
from engine.coach.puzzles import Difficulty, Verdict, difficulty_of
from engine.coach.puzzles.ratings import ratings
from engine.game import Seat
from rendering.seats import SEAT_STYLES

DIFFICULTY_NAMES = {
    Difficulty.EASY: N_("Easy"),
    Difficulty.MEDIUM: N_("Medium"),
    Difficulty.HARD: N_("Hard"),
}


def task(attempt: Attempt, notation: Notation = str) -> tuple[str, str]:
    """A title, and what is asked."""
    puzzle = attempt.puzzle
    if attempt.line:
        title = _("Right! Keep going")
        note = _("{player} answers {move}.").format(
            player=_colour(attempt.state.last_mover or 1), move=notation(attempt.line[-1])
        )
    else:
        title = _("{colour} to move and win").format(colour=_colour(puzzle.solver))
        note = _("Exactly one move wins.")
    if puzzle.within and (left := puzzle.within - attempt.moves_made):
        limit = ngettext(
            "Reach your goal in {count} move.", "Reach your goal within {count} moves.", left
        )
        note = f"{note} {limit.format(count=left)}"
    return title, note


def refutation(attempt: Attempt, verdict: Verdict, notation: Notation = str) -> str:
    tried = notation(attempt.line[-1])
    if not verdict.line:
        return _("{move} does not win.").format(move=tried)
    text = (
        _("After {move}, {player} answers {answer}, and you cannot win in time.")
        if attempt.puzzle.within
        else _("After {move}, {player} answers {answer}, and the win is gone.")
    )
    defender = _colour(attempt.state.turn or 1)
    return text.format(move=tried, player=defender, answer=notation(verdict.line[0]))


def terms(attempt: Attempt, stakes: Stakes) -> list[str]:
    """A theme would be a hint, so it is told only to those who chose it, or afterwards."""
    puzzle, trial = attempt.puzzle, stakes.trial
    if trial is None:
        return [_(DIFFICULTY_NAMES[difficulty_of(puzzle)])]
    theme = ratings(puzzle.game).tags[puzzle.id].theme
    own = _("Your rating: {rating}").format(rating=trial.solver.rating)
    return [own, _(THEME_NAMES[theme])] if theme is trial.theme or not trial.is_open else [own]


def theme_used_up(attempt: Attempt, stakes: Stakes) -> str:
    """Empty, unless the puzzle is not of the theme that was asked for."""
    puzzle, trial = attempt.puzzle, stakes.trial
    if not (trial and trial.theme and trial.is_open) or attempt.line:
        return ""
    is_as_asked = ratings(puzzle.game).tags[puzzle.id].theme is trial.theme
    return "" if is_as_asked else _("That theme has no new puzzles left, so this is of another.")


def rating_change(stakes: Stakes) -> str:
    """Empty until a rated puzzle has had its first try."""
    trial = stakes.trial
    if trial is None or trial.before is None or trial.after is None:
        return ""
    return _("First try: {before} → {after}. The puzzle is rated {rating}.").format(
        before=trial.before, after=trial.after, rating=trial.puzzle_rating
    )


def skill(solver: Solver) -> str:
    words = _("Solved at the first try: {solved} of {tried}.")
    return words.format(solved=solver.solved, tried=solver.tried)


def give_up_question(stakes: Stakes) -> str:
    if stakes.standing is None:
        return _("Seeing the solution counts as a wrong try, and lowers your rating. Give up?")
    if stakes.standing.streak:
        return _("Seeing the solution ends your streak. Give up?")
    return _("Once you have seen the solution, today's puzzle no longer counts. Give up?")


def rush_rules() -> str:
    return _(
        "You have three minutes. Find the one winning move of each puzzle, as they get harder. "
        "The third miss ends the rush."
    )


def rush_result(ended: Rush) -> tuple[str, str]:
    """A title and a note, for a rush that is not running."""
    best = _("Your best is {count}.").format(count=ended.best)
    if not ended.asked:
        return _("Puzzle rush"), rush_rules()
    title = ngettext("{count} puzzle solved", "{count} puzzles solved", ended.score)
    why = _("Time is up.") if ended.ends_at else _("Three misses.")
    note = _("That is your new best!") if ended.is_new_best else best if ended.best else ""
    return title.format(count=ended.score), f"{why} {note}".strip()


def _colour(seat: Seat) -> str:
    return _(SEAT_STYLES[seat - 1].name)
