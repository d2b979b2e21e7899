"""The colours that belong to no seat."""

Colour = tuple[int, ...]
"""Red, green, blue and, where it lets the board show through, alpha."""

WHITE = (255, 255, 255)
FRAME = (24, 30, 54)
CHIP = (44, 53, 88)
MUTED = (166, 176, 208)
INK = (24, 30, 54)
TILE = (252, 249, 241)
TILE_EDGE = (207, 196, 176)
GROUT = (225, 216, 199)
CHOSEN = (216, 205, 250)
ADVICE = (124, 72, 232)
REFUSED = (104, 108, 126)
GOLD = (255, 208, 84)
SHADOW = (*INK, 48)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour `share` of the way from `start` to `end`."""
    return tuple(round(a + (b - a) * share) for a, b in zip(start[:3], end[:3], strict=True))
