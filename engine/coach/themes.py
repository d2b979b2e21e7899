"""The kinds of reason, gathered into the few ideas that a player can practise."""

from engine.coach.games import explainer
from engine.coach.reasons import Common, ReasonKind, Theme

_COMMON = {Common.WINS: Theme.FINISH, Common.LINE_WINS: Theme.FORESIGHT}


def theme_of(game: str, kind: ReasonKind) -> Theme | None:
    """None for a reason that teaches nothing, such as an only move."""
    own = (theme for theme, kinds in explainer(game).THEMES.items() if kind in kinds)
    return _COMMON.get(kind) if isinstance(kind, Common) else next(own, None)
