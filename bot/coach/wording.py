"""The coach's sentences, as plain text in the language being spoken."""

from collections.abc import Callable

from bot.coach.reports import Case
from bot.coach.service import Guess
from bot.i18n import N_, _
from engine.coach.evidence import Frame, Role
from engine.coach.reasons import Common, Reason, Theme
from engine.coach.review import DIGITS, Grade, Mistake
from engine.game import Seat
from rendering.board import DRAWINGS
from rendering.seats import SEAT_STYLES

Notation = Callable[[object], str]
"""Sets a move off from the words around it."""

GRADE_NAMES = {
    Grade.INACCURACY: N_("Inaccuracy"),
    Grade.MISTAKE: N_("Mistake"),
    Grade.BLUNDER: N_("Blunder"),
}
THEME_NAMES = {
    Theme.FINISH: N_("Finishing the game"),
    Theme.FORESIGHT: N_("Looking ahead"),
    Theme.DEFENCE: N_("Meeting threats"),
    Theme.RACE: N_("Winning races"),
    Theme.SEAL: N_("Sealing territory"),
    Theme.TRAP: N_("Trapping pawns"),
    Theme.DETOUR: N_("Forcing detours"),
    Theme.THREAT: N_("Making threats"),
    Theme.JUMP: N_("Jumping"),
}
_GROUND_LOST = {
    "wallgo": N_("{move} gave away about {count} squares."),
    "korridor": N_("{move} gave away about {count} steps."),
}
_MOVES = ("threat", "instead", "answer")
_CAPTIONS = {
    Role.ADVICE: N_("{colour} should play {move}."),
    Role.OPTION: N_("{colour} could play {move}."),
    Role.MISTAKE: N_("{colour} played {move}."),
    Role.THREAT_MADE: N_("The threat: left alone, {colour} would go on with {move}."),
    Role.THREAT_STOPPED: N_("The danger: left alone, {colour} would have played {move}."),
    Role.LINE: N_("How it could go on: {colour} plays {move}."),
    Role.OTHERWISE: N_("After {instead} instead: {colour} plays {move}."),
}


def because(reason: Reason, notation: Notation = str) -> str:
    details = {
        name: notation(value) if name in _MOVES else value for name, value in reason.details.items()
    }
    if "seat" in details:
        details["seat"] = _colour(int(details["seat"]))
    words = _(reason.kind.value).format(**details)
    if reason.preferred is None:
        return words
    best, move = notation(reason.preferred), notation(reason.line[0])
    if reason.is_close:
        text = _("{move} is about as good as {best}.")
        text += "" if reason.kind is Common.NONE else " {reason}"
    elif reason.kind is Common.NONE:
        text = _("{best} is better, and nothing simple speaks for {move}.")
    else:
        text = _("{best} is better. In favour of {move}: {reason}")
    return text.format(best=best, move=move, reason=words)


def caption(frame: Frame, notation: Notation = str) -> str:
    text = _(_CAPTIONS[frame.role])
    if frame.role is Role.OTHERWISE and frame.instead is None:
        text = _("For comparison: {colour} plays {move} instead.")
    colour, move, instead = _colour(frame.seat), notation(frame.move), notation(frame.instead)
    return text.format(colour=colour, move=move, instead=instead)


def marks(frame: Frame) -> str:
    """What its picture marks, for those who do not see it."""
    name, words = DRAWINGS[frame.state.setup.game].grid.name, []
    if frame.squares:
        words.append(_("Marked: {squares}.").format(squares=" ".join(map(name, frame.squares))))
    if frame.path:
        words.append(_("The way: {squares}.").format(squares=" ".join(map(name, frame.path))))
    return " ".join(words)


def cut(game: str, mistake: Mistake, chance: float, notation: Notation = str) -> str:
    if mistake.ground:
        return _(_GROUND_LOST[game]).format(move=notation(mistake.played), count=mistake.ground)
    return _("{move} cut the chance to win from {before}% to {after}%.").format(
        move=notation(mistake.played),
        before=percent(chance),
        after=percent(max(0.0, round(chance - mistake.loss, DIGITS))),
    )


def cost(case: Case, notation: Notation = str) -> str:
    """It gives nothing of the better move away."""
    mistake, line = case.mistake, case.note.punishment
    words = cut(case.state.setup.game, mistake, case.chance, notation)
    if not line[1:] or (rival := case.state.play(mistake.played).turn) == mistake.seat:
        return words
    answer = _("{player} can answer {move}.")
    return f"{words} {answer.format(player=_colour(rival or 1), move=notation(line[1]))}"


def task(case: Case, notation: Notation = str) -> str:
    return _("Find a better move for {colour} than {move}.").format(
        colour=_colour(case.mistake.seat), move=notation(case.mistake.played)
    )


def verdict(case: Case, guess: Guess | None, notation: Notation = str) -> str:
    """On a try at the better move. With none, it names that move."""
    move, better = guess.move if guess else case.mistake.better, case.mistake.better
    if guess is None:
        text = _("{move} was better.")
    elif move == better:
        text = _("You found it: {move}!")
    elif guess.good:
        text = _("{move} is good too! The coach's own choice is {better}.")
    elif move == case.mistake.played:
        text = _("{move} is the move that was played. Look for another.")
    else:
        text = _("{move} leaves a chance of {percent}%, and there is better. Try again.")
    chance = percent(guess.chance if guess else case.chance)
    return text.format(move=notation(move), better=notation(better), percent=chance)


def percent(chance: float) -> int:
    """Only a certain result reads 0 or 100."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)


def _colour(seat: Seat) -> str:
    return _(SEAT_STYLES[seat - 1].name)
