"""Scrambled words for compiled code: the keys of positions, and seeded luck."""

from engine.search.native import inline

_MIXERS = (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D)
_LUCKS = 1 << 16


@inline
def scramble(value: int) -> int:
    value = (value ^ value >> 31 & 0xFFFFFFFF) * _MIXERS[0]
    value = (value ^ value >> 29 & 0xFFFFFFFF) * _MIXERS[1]
    return value ^ value >> 32 & 0xFFFFFFFF


@inline
def luck(seed: int, subject: int) -> float:
    """From 0 to 1, and the same each time that it is asked for."""
    return (scramble(seed ^ subject) & _LUCKS - 1) / _LUCKS
