"""Each game's face in the interface."""

from typing import Any

from bot.ui.faces.base import Face
from bot.ui.faces.korridor import KorridorFace
from bot.ui.faces.wallgo import WallGoFace

FACES: dict[str, Face[Any]] = {"wallgo": WallGoFace(), "korridor": KorridorFace()}
