"""Korridor in words."""

from bot.chat.matches.games import korridor_picker
from bot.chat.matches.games.base import GameInterface, Looks, Prompt, RulesPage
from bot.i18n import _
from bot.wording.games import KorridorWords
from engine.game import Seat
from engine.korridor.rules import KorridorState


class KorridorInterface(KorridorWords, GameInterface[KorridorState]):
    def _choices(self, state: KorridorState, step: str, looks: Looks) -> Prompt:
        return korridor_picker.prompt(state, step, looks)

    def unpictured(self, state: KorridorState, seat: Seat, *, projected: bool) -> list[str]:
        return self.standing(state, seat).split(" · ")[:1]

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
