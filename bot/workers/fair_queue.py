"""A queue that shares the worker's time evenly between players."""

from collections import deque
from typing import Generic, TypeVar

T = TypeVar("T")


class FairQueue(Generic[T]):
    """Serves the owner who has used the least time. Nobody saves up credit by staying away."""

    def __init__(self) -> None:
        self._waiting: dict[int, deque[T]] = {}
        self._used: dict[int, float] = {}
        self._level = 0.0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def add(self, owner: int, item: T) -> None:
        self._waiting.setdefault(owner, deque()).append(item)
        self._used.setdefault(owner, self._level)

    def peek(self) -> T:
        return self._waiting[self._next_owner()][0]

    def take(self) -> T:
        owner = self._next_owner()
        items = self._waiting.pop(owner)
        item = items.popleft()
        if items:
            self._waiting[owner] = items
        self._level = self._used[owner]
        return item

    def charge(self, owner: int, seconds: float) -> None:
        self._used[owner] = self._used.get(owner, self._level) + seconds
        # Debts matter only while somebody is waiting.
        self._used = {
            each: used
            for each, used in self._used.items()
            if each in self._waiting or (self._waiting and used > self._level)
        }

    def _next_owner(self) -> int:
        return min(self._waiting, key=self._used.__getitem__)
