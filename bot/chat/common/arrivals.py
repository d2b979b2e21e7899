"""When an interaction reached Discord, by the host's clock, which need not agree with Discord's."""

from collections import deque

import discord

_QUICKEST_WAY_SECONDS = 0.25
"""If none comes quicker than this, the rest is taken for the error of the host's clock."""
_OLDEST_SECONDS = 3
"""One that seems older cannot be answered any more, or else the host's clock has jumped."""
_REMEMBERED = 50


class Arrivals:
    def __init__(self) -> None:
        self._delays: deque[float] = deque(maxlen=_REMEMBERED)

    def made_at(self, interaction_id: int, now: float) -> float:
        delay = now - discord.utils.snowflake_time(interaction_id).timestamp()
        self._delays.append(delay)
        least = min(self._delays)
        age = delay - least + min(max(least, 0), _QUICKEST_WAY_SECONDS)
        return now - age if age <= _OLDEST_SECONDS else now
