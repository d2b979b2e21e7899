"""The arithmetic of every clock: a turn's time is its span, less the pauses in it."""

import math
from collections.abc import Iterable
from typing import NamedTuple


class Span(NamedTuple):
    since: float
    until: float = math.inf
    """Infinite while it lasts."""


def time_used(turn: Span, pauses: Iterable[Span]) -> float:
    """How much of the turn lies outside every pause. Pauses may overlap, and count once."""
    used, at = 0.0, turn.since
    for pause in sorted(pauses):
        used += max(0.0, min(pause.since, turn.until) - at)
        at = max(at, pause.until)
    return used + max(0.0, turn.until - at)


def moment_of(seconds: float, since: float, pauses: Iterable[Span]) -> float:
    """When a turn that began then will have used that many seconds."""
    at = since
    for pause in sorted(pauses):
        if pause.since - at >= seconds:
            break
        seconds -= max(0.0, pause.since - at)
        at = max(at, pause.until)
    return at + seconds
