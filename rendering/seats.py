"""How each seat looks, in the picture and in text."""

from dataclasses import dataclass

from rendering.colours import INK, WHITE, Colour


@dataclass(frozen=True, slots=True)
class SeatStyle:
    name: str
    shape: str
    emoji: str
    colour: Colour
    dark: Colour
    """Outlines and the shaded side of a piece."""
    light: Colour
    """The lit side of a piece, and the joints of secured territory."""
    ground: Colour
    """Secured territory."""
    wash: Colour
    """Projected territory and goal squares."""
    writing: Colour = WHITE
    """Text on the seat's colour."""


SEAT_STYLES = (
    SeatStyle(
        "Red", "circle", "🔴",
        (232, 62, 66), (140, 24, 40), (246, 140, 132), (251, 176, 166), (253, 231, 222),
    ),
    SeatStyle(
        "Blue", "square", "🟦",
        (44, 116, 236), (20, 56, 140), (122, 172, 248), (162, 200, 251), (224, 235, 249),
    ),
    SeatStyle(
        "Yellow", "diamond", "🔶",
        (255, 184, 20), (146, 86, 4), (250, 198, 78), (255, 217, 116), (254, 242, 202), INK,
    ),
    SeatStyle(
        "Green", "heart", "💚",
        (24, 172, 120), (6, 90, 70), (98, 204, 162), (142, 222, 186), (221, 242, 224),
    ),
)  # fmt: skip
