"""How each seat looks, in the picture and in text."""

from dataclasses import dataclass

from rendering.colours import Colour


@dataclass(frozen=True, slots=True)
class SeatStyle:
    name: str
    shape: str
    emoji: str
    colour: Colour
    dark: Colour
    """Outlines and the shaded side of a piece."""
    light: Colour
    """The lit side of a piece, and patterns on territory."""
    ground: Colour
    """Secured territory."""
    wash: Colour
    """Projected territory and goal squares."""


SEAT_STYLES = (
    SeatStyle(
        "Red", "circle", "🔴",
        (232, 62, 66), (140, 24, 40), (246, 126, 120), (250, 170, 160), (252, 226, 216),
    ),
    SeatStyle(
        "Blue", "square", "🟦",
        (44, 116, 236), (20, 56, 140), (108, 164, 248), (158, 198, 250), (220, 232, 246),
    ),
    SeatStyle(
        "Yellow", "diamond", "🔶",
        (255, 184, 20), (146, 86, 4), (250, 200, 78), (255, 222, 128), (254, 240, 196),
    ),
    SeatStyle(
        "Green", "heart", "💚",
        (24, 172, 120), (6, 90, 70), (88, 204, 158), (146, 222, 188), (216, 240, 220),
    ),
)  # fmt: skip
