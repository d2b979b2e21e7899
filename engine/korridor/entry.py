"""Korridor's entry in the registry."""

from engine.entry import Game
from engine.korridor import habits
from engine.korridor.endings import ENDINGS, KorridorEnding
from engine.korridor.lead import is_far_behind
from engine.korridor.moves import GRID
from engine.korridor.position import POSITIONS
from engine.korridor.refusals import KorridorRefusal
from engine.korridor.rules import KorridorState

KORRIDOR = Game(
    name="korridor",
    title="Korridor",
    aliases=("quoridor", "corridor", "コリドール", "쿼리도", "步步为营", "步步為營"),
    player_counts=(2, 4),
    invitation="Play Korridor with friends or the AI",
    most_handicap=10,
    endings=ENDINGS,
    house_rules={
        KorridorEnding.REPETITION: KorridorRefusal.DRAWN_BY_REPETITION,
        KorridorEnding.MOVE_LIMIT: KorridorRefusal.DRAWN_BY_LENGTH,
    },
    refusals=KorridorRefusal,
    start=KorridorState.start,
    pieces=lambda state: (GRID, sum(1 << pawn for pawn in state.pawns), state.barriers),
    positions=POSITIONS,
    readings=habits.readings,
    may_go_on=habits.may_go_on,
    other_habit=habits.other_habit,
    is_far_behind=is_far_behind,
)
