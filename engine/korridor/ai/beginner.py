"""A beginner who walks the shortest way and now and then fences whoever is ahead.

Of the fences that would slow the leader at no cost to itself, it finds only the mildest.
"""

from random import Random

from engine.game import Seat
from engine.korridor.ai.options import Option, best_steps
from engine.korridor.moves import GRID, Fence
from engine.korridor.rules import KorridorState

ATTENTION = 0.2
"""How often it thinks of a fence when a rival would win the race."""
ALARMED_ATTENTION = 0.35
ALARM_STEPS = 2
"""A rival this near to their goal alarms it."""
SIGHT = 1.5
"""It sees only fences whose middle is within this many squares of the rival's pawn."""


def pick(state: KorridorState, options: list[Option], rivals: list[Seat], rng: Random) -> Option:
    steps, distances = best_steps(options), state.scores()
    if not steps:
        return max(options, key=lambda option: (option.gain, option.delay))
    if rivals:
        leader = min(rivals, key=lambda seat: distances[seat - 1]) - 1
        attention = ALARMED_ATTENTION if distances[leader] <= ALARM_STEPS else ATTENTION
        fences = [
            option
            for option in options
            if option.gain == 0
            and option.distances[leader] > distances[leader]
            and _in_sight(option, state.pawns[leader])
        ]
        if fences and distances[leader] <= steps[0].left and rng.random() < attention:
            return min(rng.sample(fences, len(fences)), key=lambda fence: fence.delay)
    return rng.choice(steps)


def _in_sight(option: Option, pawn: int) -> bool:
    fence = option.move
    return isinstance(fence, Fence) and all(
        abs(line(fence.square) + 0.5 - line(pawn)) <= SIGHT for line in (GRID.file, GRID.rank)
    )
