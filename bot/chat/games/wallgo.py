"""Wall Go in words."""

from bot.chat.games import wallgo_picker
from bot.chat.games.base import GameInterface, Prompt, RulesPage
from bot.i18n import _, ngettext
from engine.game import Move, Seat
from engine.grid import squares_of
from engine.wallgo.moves import GRID, Placement, Turn
from engine.wallgo.rules import WallGoState, placement_order


class WallGoInterface(GameInterface[WallGoState]):
    def prompt(self, state: WallGoState, step: str) -> Prompt:
        return wallgo_picker.prompt(state, step)

    def standing(self, state: WallGoState, seat: Seat, *, projected: bool = True) -> str:
        if state.placing:
            left = placement_order(state.setup)[state.ply :].count(seat)
            placing = ngettext("{count} pawn to place", "{count} pawns to place", left)
            facts = [placing.format(count=left)]
        else:
            facts = [_("{count} secured").format(count=state.scores()[seat - 1])]
            if projected:
                nearest = state.projected()[seat - 1].bit_count()
                facts.append(_("{count} projected").format(count=nearest))
        if state.setup.breaker:
            facts.append(_("breaker available") if state.breakers[seat - 1] else _("breaker used"))
        return " · ".join(facts)

    def final_standing(self, state: WallGoState, seat: Seat) -> str:
        sizes = [squares.bit_count() for squares in state.territories()[seat - 1]]
        if not sizes:
            return _("no territory")
        return _("total **{total}** · largest {largest} · territories {sizes}").format(
            total=sum(sizes), largest=sizes[0], sizes=" + ".join(map(str, sizes))
        )

    def score_name(self) -> str:
        return _("territory")

    def describe_move(self, move: Move) -> str:
        if isinstance(move, Placement):
            return _("pawn on {square}").format(square=move)
        if not isinstance(move, Turn):
            return _("pass")
        start, end = GRID.name(move.start), GRID.name(move.end)
        walk = _("stays on {square}").format(square=end) if start == end else f"{start} → {end}"
        text = _("{walk}, wall {side}").format(walk=walk, side=wallgo_picker.SIDES[move.side][0])
        if move.broken:
            between = "|".join(map(GRID.name, move.broken.squares))
            return _("breaks {wall}, then {turn}").format(wall=between, turn=text)
        return text

    def describe_pieces(self, state: WallGoState, seat: Seat) -> str:
        return " ".join(map(GRID.name, squares_of(state.pawns[seat - 1])))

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
