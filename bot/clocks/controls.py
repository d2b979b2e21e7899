"""The clocks on offer."""

from dataclasses import dataclass

from bot.times import DAY, HOUR, MINUTE
from engine.registry import GAMES


@dataclass(frozen=True, slots=True)
class TimeControl:
    seconds: int
    """For each move or, with an increment, for the whole game."""
    increment: int | None = None
    plays_on: bool = False
    """A late player gets a random move, as on the show, instead of losing at once."""

    @property
    def is_whole_game(self) -> bool:
        return self.increment is not None

    @property
    def is_live(self) -> bool:
        return self.seconds < HOUR


CLOCKS: dict[str, TimeControl | None] = {
    "off": None,
    "30s": TimeControl(30),
    "90s": TimeControl(90),
    "tv": TimeControl(90, plays_on=True),
    "5m": TimeControl(5 * MINUTE),
    "3+2": TimeControl(3 * MINUTE, 2),
    "5+3": TimeControl(5 * MINUTE, 3),
    "10+5": TimeControl(10 * MINUTE, 5),
    "1h": TimeControl(HOUR),
    "1d": TimeControl(DAY),
    "2d": TimeControl(2 * DAY),
}
"""By the name that commands and buttons use."""


def clocks_for(game: str) -> dict[str, TimeControl | None]:
    return {name: clock for name, clock in CLOCKS.items() if suits(clock, game)}


def suits(clock: TimeControl | None, game: str) -> bool:
    return not (clock and clock.plays_on and GAMES[game].late_moves is None)


def clock_name(clock: TimeControl | None) -> str:
    unlisted = f"{clock.seconds}s" if clock else ""
    return next((name for name, listed in CLOCKS.items() if listed == clock), unlisted)
