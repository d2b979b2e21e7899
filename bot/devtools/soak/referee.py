"""Works out from the faults alone how long each player could move, and holds the bot to that.

It shares no code and no figure with the bot's clock. Nobody can tell to the instant when a fault
is noticed, so a turn has used at `least` one time and at `most` another.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

TOLERANCE = 1
BEAT, PROBE = 0.5, 5.5
"""How far back the last heartbeat, and the last probe that worked, can lie."""
ON_ITS_WAY, LOSS_SHOWS_WITHIN = 2, 3
TAKE_OVER = 30
"""After a fault, a deadline may wait for a lease to lapse, or for its next try."""
LAG_GAINED, MOST_LAG = 1, 7
RUNS_OUT = 20
"""A countdown that is out by this much is of no use until it is drawn again."""

ALL, HOST, WEB = "all", "host", "web"
"""What a fault touches. Nobody depends on `HOST`: it marks when some process could not look."""

Span = tuple[float, float]


@dataclass(slots=True, eq=False)
class Trouble:
    touches: Collection[str]
    since: float
    until: float = math.inf
    notice: float = math.inf
    """Clocks must stand wherever it lasts this long while nothing else is wrong."""
    before: float = BEAT
    after: float = BEAT
    """They may stand for that much longer at each end."""
    needs_redraw: bool = False
    is_injected: bool = True
    """Otherwise the machine itself was seen to stall."""


class Sent(NamedTuple):
    at: float
    thought: float = math.inf


@dataclass(slots=True)
class Turn:
    name: str
    player: object
    """The same for all the turns that share a lag allowance."""
    depends_on: set[str]
    allowed: float
    began: Span | None = None
    """The earliest and the latest. None if it begins when its board is shown."""
    shown: list[float] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)
    countdown: tuple[float, float] | None = None
    """When the player last read it, and the seconds left. The bot is held to those as well."""
    ended: Span = (0, math.inf)
    arrived: float = math.inf
    """The latest time for which the move, taken or refused, can count."""
    is_lost: bool = False
    charged: float | None = None
    """Known on a whole-game clock."""


class Referee:
    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self.troubles: list[Trouble] = []
        self.turns: list[Turn] = []
        self.unanswered: list[tuple[set[str], Span]] = []

    @contextmanager
    def trouble(self, *touches: str, **terms: Any) -> Iterator[Trouble]:
        self.troubles.append(trouble := Trouble(touches, self.now(), **terms))
        try:
            yield trouble
        finally:
            trouble.until = self.now()

    def is_calm(self, touching: Collection[str], span: Span) -> bool:
        near = self._of(touching, span)
        return not any(t.since < span[1] and self._widest(t)[1] > span[0] for t in near)

    def calm_since(self, touching: Collection[str], since: float) -> float:
        """For how long nothing has been wrong, in all. Patience is counted in this."""
        span = (since, self.now())
        return _length(_outside(span, map(self._widest, self._of(touching, span))))

    def least(self, turn: Turn, until: float) -> float:
        troubles = self._of(turn.depends_on, (self._earliest(turn), until))
        troubles = [trouble for trouble in troubles if trouble.since < turn.ended[1]]

        def next_shown(since: float) -> float:
            """A fault may keep the bot from learning that a board has arrived."""
            spoilers = [(t.since, t.until) for t in troubles if t.is_injected]
            clean = (at for at in turn.shown if not any(_meet((at, at + 1), s) for s in spoilers))
            return min((at for at in clean if at >= since), default=math.inf)

        widest = {trouble: self._widest(trouble) for trouble in troubles}
        doubts = _merged(widest.values())
        if turn.began is None:
            for doubt in [doubt for doubt in doubts if doubt[1] > self._earliest(turn)]:
                within = [t for t in troubles if _meet(widest[t], doubt)]
                if doubt[1] - doubt[0] >= RUNS_OUT or any(t.needs_redraw for t in within):
                    over_at = max((t.until for t in within if t.is_injected), default=doubt[0])
                    doubts.append((doubt[1], next_shown(over_at) + ON_ITS_WAY))
        least = _length(_outside((turn.began[1] if turn.began else next_shown(0), until), doubts))
        if turn.countdown is None or until < turn.countdown[0]:
            return least
        read_at, left = turn.countdown
        # A fault that was not over by then may yet be dated back.
        since = min([read_at, *(widest[t][0] for t in troubles if t.until > read_at)])
        run_on = _length(_outside((read_at, until), doubts)) - (read_at - since)
        return max(least, turn.allowed - left + run_on)

    def most(self, turn: Turn, until: float) -> float:
        whole, stands = (self._earliest(turn), until), list[Span]()
        troubles = self._of({*turn.depends_on, HOST}, whole)
        for trouble in troubles:
            if trouble.notice == math.inf or turn.depends_on.isdisjoint(trouble.touches):
                continue
            others = ((t.since, t.until) for t in troubles if t is not trouble and trouble.notice)
            calm = _outside((trouble.since, min(trouble.until, self.now())), others)
            stands += [span for span in calm if span[1] - span[0] >= trouble.notice]
        return _length(_outside(whole, stands))

    def problems(self) -> Iterator[str]:
        for depends_on, span in self.unanswered:
            if self.is_calm(depends_on, span):
                yield f"unanswered: a tap at {span[0]:.1f}, though {sorted(depends_on)} worked"
        stores: dict[object, Span] = {}
        for turn in self.turns:
            low, high = stores.get(turn.player, (LAG_GAINED, LAG_GAINED))
            first, last = (turn.sent[0], turn.sent[-1]) if turn.sent else (Sent(0), Sent(0))
            # Of a move that was sent twice, either report may be the one that counted.
            first = first._replace(thought=min(first.thought, last.thought))
            least, most = self.least(turn, first.at), self.most(turn, turn.arrived)
            cost = (
                least - _forgiven(least, first.thought, high),
                most - _forgiven(most, last.thought, low),
            )
            stores[turn.player] = (
                min(MOST_LAG, low - _forgiven(most, first.thought, low) + LAG_GAINED),
                min(MOST_LAG, high - _forgiven(least, last.thought, high) + LAG_GAINED),
            )
            lag = (low, high) if WEB in turn.depends_on else (0, 0)
            for verdict in self._judge(turn, cost, lag):
                near = self._of({*turn.depends_on, HOST}, (self._earliest(turn), turn.ended[1]))
                yield f"{verdict}: {turn}, amid {[t for t in near if t.is_injected]}"

    def _judge(self, turn: Turn, cost: Span, lag: Span) -> Iterator[str]:
        (least, most), allowed = cost, turn.allowed
        if turn.is_lost:
            # The wait for a move on its way is not the player's time, and no fault lengthens it.
            waits = self.is_calm(turn.depends_on, (turn.ended[0] - ON_ITS_WAY, turn.ended[1]))
            due = allowed if turn.sent else allowed + lag[0] + ON_ITS_WAY * waits
            if most <= due - TOLERANCE:
                yield f"lost too early: could move for {most:.1f} of {due:.1f} seconds"
        elif least >= allowed + TOLERANCE:
            yield f"late move taken: after {least:.1f} of {allowed:.1f} seconds"
        if turn.charged is not None and turn.charged >= most + TOLERANCE:
            yield f"wrongly charged: {turn.charged:.1f} seconds for at most {most:.1f}"
        if turn.charged is not None and turn.charged <= least - TOLERANCE:
            yield f"wrongly given back: charged {turn.charged:.1f} seconds of at least {least:.1f}"
        running_at = min(turn.ended[0], turn.arrived)
        is_calm = self.is_calm({*turn.depends_on, HOST}, (running_at - TAKE_OVER, running_at))
        late = self.least(turn, running_at) - allowed - lag[1]
        if late >= TOLERANCE + (LOSS_SHOWS_WITHIN if is_calm else TAKE_OVER):
            yield f"no loss: still running {late:.1f} seconds after the time was up"

    def _earliest(self, turn: Turn) -> float:
        return turn.began[0] if turn.began else min(turn.shown, default=math.inf)

    def _of(self, touching: Collection[str], span: Span) -> list[Trouble]:
        near = (span[0] - TAKE_OVER, span[1] + TAKE_OVER)
        return [
            trouble
            for trouble in self.troubles
            if _meet((trouble.since - trouble.before, trouble.until + trouble.after), near)
            and any(name in touching for name in trouble.touches)
        ]

    def _widest(self, trouble: Trouble) -> Span:
        """No probe is made while the bot stands still, so its margins reach across such times."""
        since, until = trouble.since - trouble.before, trouble.until + trouble.after
        if HOST in trouble.touches:
            return since, until
        stalls = _merged((t.since, t.until) for t in self._of([HOST], (since, until)))
        for start, end in reversed(stalls):
            if _meet((start, end), (since, trouble.since)):
                since -= min(end, trouble.since) - start
        for start, end in stalls:
            if _meet((start, end), (trouble.until, until)):
                until += end - max(start, trouble.until)
        return since, until


def _forgiven(used: float, thought: float, store: float) -> float:
    return min(store, max(0, used - thought))


def _meet(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for since, until in sorted(span for span in spans if span[0] < span[1]):
        if merged and since <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(until, merged[-1][1]))
        else:
            merged.append((since, until))
    return merged


def _outside(whole: Span, holes: Iterable[Span]) -> list[Span]:
    inside = _merged(hole for hole in holes if _meet(hole, whole))
    edges = [whole[0], *(edge for hole in inside for edge in hole), whole[1]]
    return [span for span in zip(edges[::2], edges[1::2], strict=True) if span[0] < span[1]]


def _length(spans: Iterable[Span]) -> float:
    return sum(until - since for since, until in spans)
