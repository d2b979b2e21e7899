"""What `/rules` says of each game."""

from typing import NamedTuple

from bot.i18n import _


class RulesPage(NamedTuple):
    title: str
    text: str
    picture: str
    """A key of `rendering.rule_pictures.rule_pictures`."""


def _wallgo() -> list[RulesPage]:
    return [
        RulesPage(
            _("Walk"),
            _(
                "Wall off more of the 7×7 board than anyone else. First the players take "
                "turns to place their pawns: four each for two players, two each for three "
                "or four.\n\nOn your turn, walk one pawn one or two steps, never diagonally. "
                "It may turn a corner, but it cannot pass a wall or another pawn."
            )
            + " "
            + _("It may also stay: under TV rules, only if it could step out and back."),
            "walk",
        ),
        RulesPage(
            _("Build"),
            _(
                "Then you must build a wall on an open side of that pawn's square. A wall "
                "stops everyone, whatever its colour, and the rim is closed already. You "
                "pass only when no pawn of yours can move.\n\nTo type a move, give the start, "
                "the end and the side: `/move b2c3n` walks from b2 to c3 and builds north."
            ),
            "build",
        ),
        RulesPage(
            _("Score"),
            _(
                "A closed region that holds only your pawns is your territory, and each of "
                "its squares is a point. The game ends when no region is contested any more. "
                "The highest total wins, and the largest single territory breaks a tie.\n\n"
                "Faint shading is projected territory: the squares that a player is nearest "
                "to. It is only a guide."
            ),
            "territory",
        ),
        RulesPage(
            _("Break"),
            _(
                "With the breaker on, which is the default for three or four players, each "
                "player may remove one wall a game.\n\n**TV rules** (the default): the walk "
                "must cross the broken wall. A pawn can stay only by stepping out and back. "
                "Two players start with two pawns each on the board.\n**Free rules:** break "
                "any wall that touches one of your pawns, then take any turn. A pawn may "
                "always stay. The board starts empty."
            ),
            "breaker",
        ),
    ]


def _korridor() -> list[RulesPage]:
    return [
        RulesPage(
            _("Race"),
            _(
                "Be the first to reach the far edge of the 9×9 board, the one in your colour. "
                "On your turn, either step one square, never diagonally, or place a fence. "
                "You cannot stay where you are.\n\nTo type a step, name the square: `/move e2`."
            ),
            "goal",
        ),
        RulesPage(
            _("Jump"),
            _(
                "Facing another pawn, you may jump straight over it. If a fence, the rim or "
                "a second pawn is behind it, you may go to either square beside it instead."
            ),
            "jump",
        ),
        RulesPage(
            _("Fence"),
            _(
                "You have ten fences. Each is two squares long and stops everyone. It may "
                "not overlap or cross another, and it must leave every player a way to their "
                "goal.\n\n`/move e3h` lies above e3 and f3, and `/move e3v` stands to the "
                "right of e3 and e4."
            ),
            "fence",
        ),
        RulesPage(
            _("Four players"),
            _(
                "Four players have five fences each, and start on the four edges. A player "
                "with no move passes.\n\nAny game is drawn when the same position stands for "
                "the third time, or after 300 moves."
            ),
            "four",
        ),
    ]


RULES_PAGES = {"wallgo": _wallgo, "korridor": _korridor}
