"""Wall Go in words."""

from bot.chat.matches.games import wallgo_picker
from bot.chat.matches.games.base import GameInterface, Looks, Prompt, RulesPage
from bot.i18n import _
from bot.wording.games import WallGoWords
from engine.game import Seat
from engine.grid import Side
from engine.wallgo.rules import WallGoState


class WallGoInterface(WallGoWords, GameInterface[WallGoState]):
    def _choices(self, state: WallGoState, step: str, looks: Looks) -> Prompt:
        return wallgo_picker.prompt(state, step, looks)

    def unpictured(self, state: WallGoState, seat: Seat, *, projected: bool) -> list[str]:
        facts = ["🔨"] * state.breakers[seat - 1]
        if projected and not state.placing:
            nearest = state.projected()[seat - 1].bit_count()
            facts.insert(0, _("{count} projected").format(count=nearest))
        return facts

    def side_name(self, side: Side) -> str:
        return wallgo_picker.SIDES[side][0]

    def rules_pages(self) -> list[RulesPage]:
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
