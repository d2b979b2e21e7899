"""Each game's moves and standings."""

from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

from bot.i18n import N_, _, ngettext
from engine.game import Move, Seat, State
from engine.grid import Side
from engine.korridor import moves as korridor_moves
from engine.korridor.moves import Fence, Step
from engine.korridor.rules import KorridorState
from engine.wallgo.moves import GRID, Placement, Turn
from engine.wallgo.rules import WallGoState, placement_order

S = TypeVar("S", bound=State)

SIDE_NAMES = {
    Side.NORTH: N_("North"),
    Side.SOUTH: N_("South"),
    Side.WEST: N_("West"),
    Side.EAST: N_("East"),
}


class GameWords(ABC, Generic[S]):
    @abstractmethod
    def standing(self, state: S, seat: Seat, *, projected: bool = True) -> str:
        """How the seat stands during play."""

    @abstractmethod
    def final_standing(self, state: S, seat: Seat) -> str:
        """The seat's line on the scorecard."""

    @abstractmethod
    def handicap_terms(self) -> str:
        """A sentence with places for `count`, and for the `player` who has the help."""

    @abstractmethod
    def handicap_of(self, state: S, seat: Seat) -> list[str]:
        """What the handicap does to this seat, if anything."""

    @abstractmethod
    def score_name(self) -> str:
        """What the figures of `State.scores` count."""

    @abstractmethod
    def describe_move(self, move: Move) -> str: ...


class WallGoWords(GameWords[WallGoState]):
    def standing(self, state: WallGoState, seat: Seat, *, projected: bool = True) -> str:
        if state.placing:
            left = placement_order(state.setup)[state.ply :].count(seat)
            placing = ngettext("{count} pawn to place", "{count} pawns to place", left)
            facts = [placing.format(count=left), *self.handicap_of(state, seat)]
        else:
            secured = state.scores()[seat - 1] - state.added(seat)
            facts = [_("{count} secured").format(count=secured), *self.handicap_of(state, seat)]
            if projected:
                nearest = state.projected_scores()[seat - 1]
                facts.append(_("{count} projected").format(count=nearest))
        if state.has_breakers:
            facts.append(_("breaker available") if state.breakers[seat - 1] else _("breaker used"))
        return " · ".join(facts)

    def final_standing(self, state: WallGoState, seat: Seat) -> str:
        sizes = [squares.bit_count() for squares in state.territories()[seat - 1]]
        standing = _("no territory")
        if sizes:
            standing = _("total **{total}** · largest {largest} · territories {sizes}").format(
                total=state.scores()[seat - 1], largest=sizes[0], sizes=" + ".join(map(str, sizes))
            )
        return " · ".join([standing, *self.handicap_of(state, seat)])

    def handicap_terms(self) -> str:
        return _("Handicap {count} for {player}: that many squares are added to their score.")

    def handicap_of(self, state: WallGoState, seat: Seat) -> list[str]:
        size = state.setup.handicap
        return [_("handicap +{count}").format(count=size)] if size and seat == 1 else []

    def score_name(self) -> str:
        return _("territory")

    def describe_move(self, move: Move) -> str:
        if isinstance(move, Placement):
            return _("pawn on {square}").format(square=move)
        if not isinstance(move, Turn):
            return _("pass")
        start, end = GRID.name(move.start), GRID.name(move.end)
        walk = _("stays on {square}").format(square=end) if start == end else f"{start} → {end}"
        text = _("{walk}, wall {side}").format(walk=walk, side=self.side_name(move.side))
        if move.broken:
            between = "|".join(map(GRID.name, move.broken.squares))
            return _("breaks {wall}, then {turn}").format(wall=between, turn=text)
        return text

    def side_name(self, side: Side) -> str:
        return _(SIDE_NAMES[side])


class KorridorWords(GameWords[KorridorState]):
    def standing(self, state: KorridorState, seat: Seat, *, projected: bool = True) -> str:
        steps, fences = state.scores()[seat - 1], state.fences_left[seat - 1]
        way = ngettext("{count} step to go", "{count} steps to go", steps).format(count=steps)
        left = ngettext("{count} fence left", "{count} fences left", fences).format(count=fences)
        return f"{way if steps else _('at the goal')} · {left}"

    def final_standing(self, state: KorridorState, seat: Seat) -> str:
        return " · ".join([self.standing(state, seat), *self.handicap_of(state, seat)])

    def handicap_terms(self) -> str:
        return _("Handicap {count} for {player}: the other side has that many fences fewer.")

    def handicap_of(self, state: KorridorState, seat: Seat) -> list[str]:
        size = state.setup.handicap
        fewer = ngettext("handicap: {count} fence fewer", "handicap: {count} fences fewer", size)
        return [fewer.format(count=size)] if size and seat == 2 else []

    def score_name(self) -> str:
        return _("steps to go")

    def describe_move(self, move: Move) -> str:
        if isinstance(move, Step):
            return _("pawn to {square}").format(square=move)
        if not isinstance(move, Fence):
            return _("pass")
        # Not "above" or "right of": the board may be drawn from any side.
        grid = korridor_moves.GRID
        beyond = move.square + (grid.size if move.horizontal else 1)
        text = _("fence between {square} and {other}")
        return text.format(square=grid.name(move.square), other=grid.name(beyond))


GAME_WORDS: dict[str, GameWords[Any]] = {"wallgo": WallGoWords(), "korridor": KorridorWords()}
