"""How a game of Wall Go ends."""

from engine.game import Ending


class WallGoEnding(Ending):
    MOST_TERRITORY = "most_territory"
    LARGEST_TERRITORY = "largest_territory"
    TIED_TERRITORY = "tied_territory"


ENDINGS: dict[Ending, str] = {
    WallGoEnding.MOST_TERRITORY: "The most territory decides it.",
    WallGoEnding.LARGEST_TERRITORY: (
        "The totals are level, so the largest single territory decides it."
    ),
    WallGoEnding.TIED_TERRITORY: "The totals are level, and so are the largest territories.",
}
