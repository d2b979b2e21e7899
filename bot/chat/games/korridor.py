"""Korridor in words."""

from bot.chat.games import korridor_picker
from bot.chat.games.base import GameInterface, Prompt, RulesPage
from bot.i18n import _, ngettext
from engine.game import Move, Seat
from engine.korridor.moves import GRID, Fence, Step
from engine.korridor.rules import KorridorState


class KorridorInterface(GameInterface[KorridorState]):
    def prompt(self, state: KorridorState, step: str) -> Prompt:
        return korridor_picker.prompt(state, step)

    def standing(self, state: KorridorState, seat: Seat, *, projected: bool = True) -> str:
        steps, fences = state.scores()[seat - 1], state.fences_left[seat - 1]
        way = ngettext("{count} step to go", "{count} steps to go", steps).format(count=steps)
        left = ngettext("{count} fence left", "{count} fences left", fences).format(count=fences)
        return f"{way if steps else _('at the goal')} · {left}"

    def final_standing(self, state: KorridorState, seat: Seat) -> str:
        return self.standing(state, seat)

    def score_name(self) -> str:
        return _("steps to go")

    def describe_move(self, move: Move) -> str:
        if isinstance(move, Step):
            return _("pawn to {square}").format(square=move)
        if not isinstance(move, Fence):
            return _("pass")
        text = _("fence above {square}") if move.horizontal else _("fence right of {square}")
        return text.format(square=GRID.name(move.square))

    def describe_pieces(self, state: KorridorState, seat: Seat) -> str:
        fences = [str(fence) for fence, builder in state.fences if builder == seat]
        return " ".join([GRID.name(state.pawns[seat - 1]), *fences])

    def rules_pages(self) -> list[RulesPage]:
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
