"""Why a Wall Go move or position is refused."""

from engine.errors import Cause


class WallGoRefusal(Cause):
    NOT_A_WALLGO_MOVE = "write a placement like d4, or a turn like b2c3n (from, to, wall side)"
    STILL_PLACING = "pawns are still being placed, so name one empty square, like d4"
    ALL_PLACED = "every pawn is placed, so write a turn like b2c3n (from, to, wall side)"
    NOT_YOUR_PAWN = "you have no pawn on {square}"
    OUT_OF_REACH = "the pawn on {start} cannot walk to {end} in two steps"
    CANNOT_STAY = "to stay on {square} the pawn must step out and back, and it has no room"
    WALL_ON_RIM = "that side of {square} is the rim, which takes no wall"
    WALL_EXISTS = "that side of {square} has a wall already"
    BREAKER_OFF = "this game is played without the breaker"
    BREAKER_USED = "your breaker is used up"
    NOTHING_TO_BREAK = "there is no wall to break on that side of {square}"
    BREAK_NOT_CROSSED = "the walk must cross the broken wall"
    BREAK_NOT_TOUCHING = "the broken wall must touch one of your pawns"

    WALL_TWICE = "the wall {wall} is listed twice"
    USED_WITHOUT_BREAKER = "'used' lists spent breakers, so the set-up needs the word 'breaker'"
