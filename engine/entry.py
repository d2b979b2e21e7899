"""What a game declares about itself. Each has its entry in `engine/<game>/entry.py`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Cause, RefusalError
from engine.game import Ending, Move, Setup, State
from engine.grid import Barriers, Grid
from engine.position import PositionFormat


def _as_written(text: str) -> list[str]:
    return [text]


def _no_known_habit(setup: Setup, moves: Sequence[Move], played: int) -> None:
    return None


@dataclass(frozen=True, slots=True, kw_only=True)
class Switch:
    """An option of one game that is on or off."""

    word: str
    """In records, commands, buttons and stored matches, so it never changes."""
    help: str
    when_on: str
    when_off: str
    usual_for: tuple[int, ...] = ()
    """The numbers of players for which it is on by default."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Game:
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    player_counts: tuple[int, ...]
    invitation: str
    """Describes the command that starts a match."""
    rule_sets: Mapping[str, str] = field(default_factory=dict)
    """Their names by their words, the default first. Empty for a game with one set of rules."""
    rule_sets_help: str = ""
    switches: tuple[Switch, ...] = ()
    most_handicap: int
    endings: Mapping[Ending, str]
    """The sentence for each."""
    house_rules: Mapping[Ending, Cause] = field(default_factory=dict)
    """The endings that others do not play by, with the words for a record that goes on."""
    keeps_score: bool = False
    """Whether `State.scores` are points, and not a mere measure of how things stand."""
    refusals: type[Cause]
    start: Callable[[Setup], State]
    """The usual start."""
    pieces: Callable[[Any], tuple[Grid, int, Barriers]]
    """A state's board, the mask of all its pawns, and its closed edges."""
    positions: PositionFormat[Any]
    readings: Callable[[str], list[str]] = _as_written
    """The ways to divide a record's text into moves, the likeliest first."""
    may_go_on: Callable[[Move, str, int], bool] = lambda _move, _text, _at: False
    """Whether the words at that place in the text may be meant as the rest of that move."""
    other_habit: Callable[[Setup, Sequence[Move], int], RefusalError | None] = _no_known_habit
    """Tells whether moves, of which only so many can be played, follow another convention."""
    late_moves: Callable[[State], list[Move]] | None = None
    """What the `tv` clock may play for a late player. None for a game without that clock."""
    is_far_behind: Callable[[Any, int], bool] = lambda _state, _seat: False
    """Whether that seat is clearly losing, by the figures shown beside the board."""

    def switches_of(self, setup: Setup) -> dict[str, bool]:
        return {switch.word: switch.word in setup.switches for switch in self.switches}

    def texts(self) -> Iterator[str]:
        """All of its English wording, which is also the keys in the message catalogues."""
        yield from (self.title, self.invitation, *self.rule_sets.values(), *self.endings.values())
        yield from filter(None, [self.rule_sets_help])
        yield from (text for it in self.switches for text in (it.help, it.when_on, it.when_off))
        yield from (cause.value for cause in self.refusals)
