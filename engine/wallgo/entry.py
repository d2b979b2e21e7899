"""Wall Go's entry in the registry."""

from engine.entry import Game
from engine.wallgo.late import late_moves
from engine.wallgo.moves import GRID
from engine.wallgo.position import POSITIONS
from engine.wallgo.refusals import WallGoRefusal
from engine.wallgo.rules import FREE, SHOW, WallGoState

WALLGO = Game(
    name="wallgo",
    title="Wall Go",
    aliases=("wall go", "wall-go", "wall_go"),
    player_counts=(2, 3, 4),
    rule_sets=(SHOW, FREE),
    breaker_from=3,
    refusals=WallGoRefusal,
    start=WallGoState.start,
    pieces=lambda state: (GRID, state.occupied, state.barriers),
    positions=POSITIONS,
    late_moves=late_moves,
)
