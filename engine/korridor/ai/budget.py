"""How much each level may search."""

from dataclasses import dataclass

from engine.korridor.rules import KorridorState
from engine.search.ladder import rung_for
from engine.search.levels import TIME_CAP_SECONDS, Level, SearchOptions

UNLIMITED = 1 << 60
AN_HOUR = 3600.0
NODES_PER_SECOND = {2: 1_200_000, 4: 4_500_000}
NODE_WORTH = {2: 1, 4: 4}
NORMAL_DEPTH = 2
OPENING_ROUNDS = 3
OPENING_SHARE = 4
"""Challenger spends one part in this many of its budget on a fenceless opening move."""


@dataclass(frozen=True, slots=True)
class Budget:
    nodes: int
    seconds: float = AN_HOUR
    depth: int = UNLIMITED

    def share(self, part: float) -> "Budget":
        return Budget(int(self.nodes * part), self.seconds * part, self.depth)


def in_opening(state: KorridorState) -> bool:
    return not state.fences and state.ply < OPENING_ROUNDS * state.setup.players


def for_move(state: KorridorState, options: SearchOptions) -> Budget:
    if options.seconds is not None:
        return Budget(UNLIMITED, options.seconds)
    nodes = int(rung_for("korridor", options).nodes * NODE_WORTH[state.setup.players])
    if options.level is Level.CHALLENGER and in_opening(state):
        nodes //= OPENING_SHARE
    depth = NORMAL_DEPTH if options.level.number <= Level.NORMAL.number else UNLIMITED
    return Budget(nodes, TIME_CAP_SECONDS, depth)


def for_analysis(state: KorridorState, seconds: float) -> Budget:
    """Nodes worth about `seconds`, with room for a slower host to give the same answer."""
    return Budget(int(NODES_PER_SECOND[state.setup.players] * seconds), 1.5 * seconds)
