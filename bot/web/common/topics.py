"""What a page can follow on its socket. A feature adds a topic in a file of its own."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from bot.refusals import Refused
from bot.services import Services
from bot.web.accounts.visitors import Visitor, Visitors
from bot.web.common import limits
from bot.web.common.refusals import WebRefusal

_AT_ONCE = 100


@dataclass(eq=False, slots=True)
class Page:
    """Whoever is at the other end of a socket."""

    visitor: Visitor | None
    address: int
    language: str | None = None
    is_hidden: bool = False
    feeds: dict[str, "Feed"] = field(default_factory=dict)
    """By what it follows, as in `games` or `match:12`."""

    @property
    def signed_in(self) -> Visitor:
        if self.visitor is None:
            raise Refused(WebRefusal.SIGNED_OUT)
        return self.visitor

    @property
    def mark(self) -> str | None:
        return self.visitor.mark if self.visitor else None

    def chairs(self, match: Match) -> tuple[Chair, ...]:
        return self.visitor.chairs(match) if self.visitor else ()


class Feed(ABC):
    """One page's following of one topic."""

    rest_seconds = 0.25
    """How long it waits after a change, so that a burst of them costs one snapshot."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.behind = asyncio.Event()
        """Stands for any number of changes, so nothing piles up for a slow reader."""

    @abstractmethod
    def entered(self) -> AbstractContextManager[object]:
        """Lasts as long as the following does. Within it, every change must set `behind`."""

    @abstractmethod
    async def snapshot(self) -> object:
        """All that the page shows of the topic, as JSON. It runs in the page's language."""

    def refresh(self) -> None:
        """For a page that has just come, woken or changed its language."""
        self.behind.set()

    async def note_sent(self) -> None:
        return

    @property
    def playing(self) -> int | None:
        """The open match in which this gives the page a seat, and so a right to its socket."""
        return None

    @property
    def revision(self) -> int:
        """Of the next snapshot, if they are numbered. An answer to a request names it."""
        return 0


class Topic(ABC):
    """There is one of each in a process."""

    def __init__(
        self, services: Services, visitors: Visitors, allowances: limits.Allowances
    ) -> None:
        self.services = services
        self.visitors = visitors
        self.allowances = allowances

    @abstractmethod
    async def follow(self, page: Page, number: int, key: str | None) -> Feed:
        """Refuses whoever may not. `number` is the 12 of `match:12`, or 0."""

    @abstractmethod
    async def poll(self) -> None:
        """Finds what other processes have done, since a broadcast may never arrive."""

    async def act(self, page: Page, number: int, request: str | bytes) -> None:
        """A request that names this topic, which the page need not follow any more."""
        raise Refused(WebRefusal.UNREADABLE)


TOPICS: dict[str, type[Topic]] = {}

T = TypeVar("T", bound=Topic)
F = TypeVar("F", bound=Feed)


def topic(name: str) -> Callable[[type[T]], type[T]]:
    def register(kind: type[T]) -> type[T]:
        TOPICS[name] = kind
        return kind

    return register


class Audience(Generic[F]):
    """A topic's feeds, by the number of what they follow."""

    def __init__(self) -> None:
        self._feeds: dict[int, set[F]] = {}

    def __iter__(self) -> Iterator[int]:
        return iter(self._feeds)

    def of(self, *numbers: int) -> set[F]:
        return {feed for number in numbers for feed in self._feeds.get(number, ())}

    def add(self, number: int, feed: F) -> None:
        self._feeds.setdefault(number, set()).add(feed)

    def remove(self, number: int, feed: F) -> None:
        self._feeds[number].remove(feed)
        if not self._feeds[number]:
            del self._feeds[number]

    @contextmanager
    def joined(self, number: int, feed: F) -> Iterator[None]:
        self.add(number, feed)
        try:
            yield
        finally:
            self.remove(number, feed)


def wake(feeds: Iterable[Feed]) -> None:
    """In their order. Even to wake thousands of onlookers is too much for one turn of the loop."""
    waiting = list(feeds)
    for feed in waiting[:_AT_ONCE]:
        feed.behind.set()
    if rest := waiting[_AT_ONCE:]:
        asyncio.get_running_loop().call_soon(wake, rest)


def batches(numbers: Iterable[int]) -> list[list[int]]:
    """For queries. More at once would hold up the moves that arrive meanwhile."""
    ids = list(numbers)
    return [ids[first : first + _AT_ONCE] for first in range(0, len(ids), _AT_ONCE)]
