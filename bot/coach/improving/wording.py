"""The words for drills and for what to work on, as plain text in the language being spoken."""

from collections.abc import Callable

from bot.coach.fair_play import Helped
from bot.coach.improving.drill import SOLVES_TO_LEARN, Drill, DrillStatus
from bot.coach.improving.drills import Pile
from bot.coach.improving.figures import FEWEST_GAMES, Figures
from bot.i18n import N_, _
from engine.coach.reasons import Phase

PHASE_NAMES = {
    Phase.OPENING: N_("Opening"),
    Phase.MIDDLE: N_("Middle game"),
    Phase.END: N_("Endgame"),
}
NO_DRILLS = N_(
    "Review a game that you played, and its mistakes come back here the next day. "
    "Inaccuracies do not."
)


def origin(drill: Drill) -> str:
    match_id, ply = drill.key
    return _("Match #{match}, move {number}").format(match=match_id, number=ply + 1)


def solves(drill: Drill) -> str:
    return _("Solved {count} of {needed} times").format(count=drill.solves, needed=SOLVES_TO_LEARN)


def outlook(drill: Drill, now: float, when: Callable[[float], str]) -> str:
    """What will become of it. `when` gives words such as "in 4 days"."""
    if drill.status is DrillStatus.LEARNED:
        return _("Learned! It will not come back.")
    if drill.status is DrillStatus.DROPPED:
        return _("Dropped. It will not come back.")
    if drill.is_due(now):
        return _("Only your first try counts.")
    return _("It comes back {when}.").format(when=when(drill.due_at))


def warning(helped: Helped) -> str:
    return _(
        "This position belongs to your match #{number} against the AI. "
        "Seeing it counts as help, so a win there will not count."
    ).format(number=min(helped))


def pile_counts(pile: Pile) -> list[tuple[str, int]]:
    return [(_("Due"), len(pile.due)), (_("Later"), len(pile.later)), (_("Learned"), pile.learned)]


def pile_outlook(pile: Pile, when: Callable[[float], str], *, is_held_back: bool) -> str:
    """`is_held_back` if none of those that are due could be dealt."""
    if pile.due and is_held_back:
        return _("Those that are due show the board of a running match, so they must wait.")
    if pile.due:
        return _("Solve a mistake twice, days apart, and it is learned.")
    if pile.later:
        return _("Nothing is due. The next one comes back {when}.").format(
            when=when(pile.later[0].due_at)
        )
    return _(NO_DRILLS)


def basis(figures: Figures) -> str:
    """What the figures rest on, or how to get some."""
    if figures.accuracies:
        return _("From your latest {count} reviewed games.").format(count=figures.games)
    return _(
        "Reviewed games: {count} of {needed}. Tap Review after a game. "
        "With {needed}, you see your accuracy and what you miss most."
    ).format(count=figures.games, needed=FEWEST_GAMES)


def trend(figures: Figures) -> str:
    if figures.trend is None:
        return ""
    if not figures.trend:
        return _("No clear rise or fall so far.")
    text = (
        _("Up {points} points in your last {count} games.")
        if figures.trend > 0
        else _("Down {points} points in your last {count} games.")
    )
    return text.format(points=round(abs(figures.trend)), count=figures.games // 2)


def weakness(figures: Figures) -> str:
    if figures.weakest:
        return _("You lose most here: {phase}.").format(phase=_(PHASE_NAMES[figures.weakest]))
    return _("No phase is clearly your weakest.") if len(figures.phases) > 1 else ""


def misses(count: int) -> str:
    return _("missed {count} times").format(count=count)
