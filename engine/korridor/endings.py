"""How a game of Korridor ends."""

from engine.game import Ending


class KorridorEnding(Ending):
    GOAL_REACHED = "goal_reached"
    REPETITION = "repetition"
    MOVE_LIMIT = "move_limit"


ENDINGS: dict[Ending, str] = {
    KorridorEnding.GOAL_REACHED: "First to reach the goal.",
    KorridorEnding.REPETITION: "The same position stood for the third time.",
    KorridorEnding.MOVE_LIMIT: "Nobody reached their goal in 300 moves.",
}
