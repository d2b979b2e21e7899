"""What was asked for when a match was opened."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from bot.clocks.controls import TimeControl


class First(StrEnum):
    """When the host moves."""

    ME = "me"
    LAST = "last"
    RANDOM = "random"


class SideKind(StrEnum):
    """How several people share a seat."""

    PAIR = "pair"
    CROWD = "crowd"


@dataclass(frozen=True, slots=True)
class Handicap:
    """A running match keeps only the size. `bot.matches.handicaps` works out the rest."""

    size: int = 0
    auto: bool = False
    """The size follows from the practice ratings of those in the lobby."""
    for_host: bool | None = None
    """Whether the host's side gets the help. None until that is known."""
    unrated: int | None = None
    """The place in the lobby of a player who lacks the rating that `auto` needs."""


@dataclass(frozen=True, slots=True)
class Options:
    game: str
    players: int | None = None
    """None lets the lobby start with as many as have joined."""
    rules: str | None = None
    switches: Mapping[str, bool] = field(default_factory=dict)
    """Those of the game's own that were chosen. The others follow the number of players."""
    first: First = First.RANDOM
    side: SideKind | None = None
    handicap: Handicap | None = None
    clock: TimeControl | None = None
    opening: tuple[str, ...] = ()
    """The moves of a pasted record."""
    position: str | None = None
    """A set position to start from."""
    unaided: bool = False
    """There is no help even against the AI, as on a ladder."""

    @property
    def is_practice(self) -> bool:
        return bool(self.opening or self.position)
