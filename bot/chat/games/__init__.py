"""Each game's buttons and words."""

from typing import Any

from bot.chat.games.base import GameInterface
from bot.chat.games.korridor import KorridorInterface
from bot.chat.games.wallgo import WallGoInterface

INTERFACES: dict[str, GameInterface[Any]] = {
    "wallgo": WallGoInterface(),
    "korridor": KorridorInterface(),
}
