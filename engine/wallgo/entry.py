"""Wall Go's entry in the registry."""

from engine.entry import Game, Switch
from engine.wallgo.endings import ENDINGS
from engine.wallgo.late import late_moves
from engine.wallgo.lead import is_far_behind
from engine.wallgo.moves import GRID
from engine.wallgo.position import POSITIONS
from engine.wallgo.refusals import WallGoRefusal
from engine.wallgo.rules import BREAKER, FREE, SHOW, WallGoState

WALLGO = Game(
    name="wallgo",
    title="Wall Go",
    aliases=("wall go", "wall-go", "wall_go", "壁囲碁", "벽바둑", "墙壁围棋", "牆壁圍棋"),
    player_counts=(2, 3, 4),
    invitation="Play Wall Go with friends or the AI",
    rule_sets={SHOW: "TV rules", FREE: "Free rules"},
    rule_sets_help="The rules of the TV show, or the free rules of the web version",
    switches=(
        Switch(
            word=BREAKER,
            help="Let each player break one wall (on by default for three or four)",
            when_on="Breaker on",
            when_off="Breaker off",
            usual_for=(3, 4),
        ),
    ),
    most_handicap=20,
    endings=ENDINGS,
    keeps_score=True,
    refusals=WallGoRefusal,
    start=WallGoState.start,
    pieces=lambda state: (GRID, state.occupied, state.barriers),
    positions=POSITIONS,
    late_moves=late_moves,
    is_far_behind=is_far_behind,
)
