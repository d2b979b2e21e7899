"""Lists that are longer than one message."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bot.chat.common.layout import Button, T, address
from bot.i18n import _


@dataclass(frozen=True, slots=True)
class Page:
    number: int
    """From 0."""
    last: int
    size: int

    @classmethod
    def nearest(cls, number: int, items: int, size: int) -> Self:
        """The list may have shrunk since its button was drawn."""
        last = max(0, math.ceil(items / size) - 1)
        return cls(min(number, last), last, size)

    @property
    def offset(self) -> int:
        return self.number * self.size

    def of(self, items: Sequence[T]) -> list[T]:
        return list(items[self.offset : self.offset + self.size])

    def buttons(self, *route: str) -> list[Button]:
        """Each calls the route with a page's number as its last argument."""
        if not self.last:
            return []
        earlier, later = max(self.number - 1, 0), min(self.number + 1, self.last)
        return [
            Button(_("Previous"), address(*route, earlier), disabled=earlier == self.number),
            Button(
                f"{self.number + 1} / {self.last + 1}", address(*route, self.number), disabled=True
            ),
            Button(_("Next"), address(*route, later), disabled=later == self.number),
        ]
