"""Where things happen. Outside `chat` these numbers are only stored, compared and handed on.

A *club* is a community with ratings and settings of its own. In Discord that is a server.
"""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, false, literal, or_

NO_CLUB = 0
"""Stands for the places that lie in no club, where a number is needed."""


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere that a board or a tournament is shown."""

    club_id: int | None
    id: int
    parent_id: int | None = None
    """The place that it branched from, which has a link to it."""


@dataclass(frozen=True, slots=True)
class Share:
    """Some of the clubs, as processes divide them: by `club_id // step % count`."""

    parts: tuple[int, ...] = ()
    count: int = 1
    step: int = 1

    def has(self, club_id: int | None) -> bool:
        return (club_id or NO_CLUB) // self.step % self.count in self.parts

    def has_rows(self, club_id: ColumnElement[Any]) -> ColumnElement[bool]:
        part = club_id // literal(self.step, BigInteger) % self.count
        return or_(false(), *(part == own for own in self.parts))
