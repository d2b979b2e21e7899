"""Each game's buttons and words."""

from typing import Any

from bot.chat.matches.games.base import GameInterface
from bot.chat.matches.games.korridor import KorridorInterface
from bot.chat.matches.games.wallgo import WallGoInterface

INTERFACES: dict[str, GameInterface[Any]] = {
    "wallgo": WallGoInterface(),
    "korridor": KorridorInterface(),
}
