"""Charts of ratings and accuracy, of who was ahead in a game, and of a week's games."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from statistics import fmean

from rendering import signs
from rendering.board import SMALL_SIZE
from rendering.colours import ADVICE, FRAME, GROUT, INK, MUTED, TILE, WHITE
from rendering.figures import Figure, Fill, Layer, Line, Text
from rendering.outlines import Outline, Point, bar, box, emblem, hollow, moved
from rendering.palette import to_png
from rendering.scene import Backdrop, Scene, Stamp, paint_whole
from rendering.seats import SEAT_STYLES, SeatStyle

_SIZE = (2 * SMALL_SIZE, 540)
_LEFT, _RIGHT, _BOTTOM = 116, 924, 474
_ROUNDING = 18
_LABEL_SIZE = 34
_LABEL_GAP = 34
_LABEL_ROOM = 130
_MOST_TICKS = 6
_MOST_POINTS = 240
_MOST_DOTS = 30
_USUAL_RATING = 1500
_LEAST_RATING_SPAN = 60
_LEAST_ACCURACY_SPAN = 30
_GAMES_AROUND = 3
_PATTERN_PITCH = 52
_PATTERN_RADIUS = 9
_BADGE_PITCH = 56
_WEEK_MARGIN, _WEEK_FLOOR, _WEEK_TALLEST, _WEEK_TEXT = 24, 452, 330, 44


@dataclass(frozen=True, slots=True)
class _Plot:
    """Maps values to the pixels of the panel."""

    top: int
    last: int
    low: float = 0
    high: float = 1
    inset: int = 0

    def x(self, index: float) -> float:
        share = index / self.last if self.last else 0.5
        return _LEFT + self.inset + share * (_RIGHT - _LEFT - 2 * self.inset)

    def y(self, value: float) -> float:
        return _BOTTOM - (value - self.low) / (self.high - self.low) * (_BOTTOM - self.top)

    def panel(self, margin: float = 0) -> Outline:
        half_width, half_height = (_RIGHT - _LEFT) / 2, (_BOTTOM - self.top) / 2
        outline = box(half_width + margin, half_height + margin, _ROUNDING)
        return moved(outline, _LEFT + half_width, self.top + half_height)

    def value_label(self, value: float, text: str) -> Text:
        return Text(text, _LABEL_SIZE, MUTED, (_LEFT / 2 + 2, self.y(value)))

    def index_labels(self) -> Iterator[Text]:
        for index in _ticks(0, self.last):
            yield Text(str(index), _LABEL_SIZE, MUTED, (self.x(index), _BOTTOM + _LABEL_GAP))


def _ticks(low: float, high: float) -> range:
    """Round numbers between the two."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if (high - low) / step <= _MOST_TICKS)
    return range(math.ceil(low / step) * step, math.floor(high) + 1, step)


def _draw(layers: Sequence[Layer], stamps: Sequence[Stamp] = ()) -> bytes:
    scene = Scene(Backdrop(_SIZE), [Stamp(Figure(*layers), (0, 0), 1), *stamps])
    return to_png(paint_whole(scene))


def render_rating_chart(series: Sequence[Sequence[float]]) -> bytes:
    """A line for each series, in the colours and shapes of the seats, over games played."""
    ratings = [rating for line in series for rating in line] or [_USUAL_RATING]
    spread = max(ratings) - min(ratings)
    room = max(spread / 5, (_LEAST_RATING_SPAN - spread) / 2)
    last = max([1, *map(len, series)]) - 1
    plot = _Plot(32, last, min(ratings) - room, max(ratings) + room, inset=60)
    layers: list[Layer] = [Fill(plot.panel(), TILE), *plot.index_labels()]
    for rating in _ticks(plot.low + room / 4, plot.high - room / 4):
        y = plot.y(rating)
        layers += [Fill(bar((_LEFT + 2, y), (_RIGHT - 2, y), 1.2), GROUT)]
        layers += [plot.value_label(rating, str(rating))]
    lines = [(style, line) for style, line in zip(SEAT_STYLES, series, strict=False) if line]
    for style, line in lines:
        points = [(plot.x(index), plot.y(line[index])) for index in _telling_indices(line)]
        layers.append(Line(points, 4 if len(points) < _MOST_POINTS / 2 else 2.5, style.colour))
        if last < _MOST_DOTS:
            layers += [Fill(moved(emblem(style.shape, 9), *at), style.colour) for at in points]
    lines.sort(key=lambda entry: -entry[1][-1])
    ends = [(plot.x(len(line) - 1), plot.y(line[-1])) for _, line in lines]
    for rank, ((style, line), end) in enumerate(zip(lines, ends, strict=True)):
        # A label keeps off its own line, unless another ends so near that they must part.
        crowded = sum(math.dist(end, other) < _LABEL_ROOM for other in ends) > 1
        above = rank == 0 if crowded else line[-1] >= line[-2:][0]
        layers += _latest(style, end, line[-1], above)
    return _draw(layers)


def render_accuracy_chart(accuracies: Sequence[float]) -> bytes:
    """A dot for each game, and a line through the mean of the games round it."""
    lowest = min(*accuracies, 100 - _LEAST_ACCURACY_SPAN)
    room, style = (100 - lowest) / 8, SEAT_STYLES[1]
    plot = _Plot(32, len(accuracies) - 1, lowest - room, 100 + room, inset=40)
    layers: list[Layer] = [Fill(plot.panel(), TILE)]
    for game in _ticks(1, len(accuracies)):
        layers.append(Text(str(game), _LABEL_SIZE, MUTED, (plot.x(game - 1), _BOTTOM + _LABEL_GAP)))
    for percent in _ticks(max(0, plot.low + room / 2), 100):
        y = plot.y(percent)
        layers += [Fill(bar((_LEFT + 2, y), (_RIGHT - 2, y), 1.2), GROUT)]
        layers += [plot.value_label(percent, f"{percent}%")]
    means = []
    for index, accuracy in enumerate(accuracies):
        near = accuracies[max(0, index - _GAMES_AROUND) : index + _GAMES_AROUND + 1]
        means.append((plot.x(index), plot.y(fmean(near))))
        dot = moved(box(10, 10, 10), plot.x(index), plot.y(accuracy))
        layers.append(Fill(dot, style.colour))
    return _draw([*layers, Line(means, 4, INK)])


def _telling_indices(line: Sequence[float]) -> list[int]:
    """The ends, and the lowest and highest point of each stretch of a long line."""
    stretch = math.ceil(2 * len(line) / _MOST_POINTS)
    kept = {0, len(line) - 1}
    for first in range(0, len(line), stretch):
        indices = range(first, min(first + stretch, len(line)))
        kept |= {min(indices, key=line.__getitem__), max(indices, key=line.__getitem__)}
    return sorted(kept)


def _latest(style: SeatStyle, at: Point, rating: float, above: bool) -> Iterator[Layer]:
    yield Fill(moved(emblem(style.shape, 20), *at), WHITE)
    yield Fill(moved(emblem(style.shape, 16), *at), style.colour)
    centre = at[0], at[1] + (-44 if above else 44)
    label = Text(str(round(rating)), _LABEL_SIZE, WHITE, centre)
    yield Fill(moved(box(label.width / 2 + 16, 20, 20), *centre), style.dark)
    yield label


def render_week_chart(days: Sequence[tuple[int, int]]) -> bytes:
    """A bar for each day of the month and its count. The last is today, which is not over."""
    width, style = _SIZE[0], SEAT_STYLES[1]
    pitch, most = (width - 2 * _WEEK_MARGIN) / len(days), max(1, *(games for _, games in days))
    half_height = (_WEEK_FLOOR - _WEEK_MARGIN) / 2
    panel = box(width / 2 - _WEEK_MARGIN, half_height, _ROUNDING)
    layers: list[Layer] = [Fill(moved(panel, width / 2, _WEEK_MARGIN + half_height), TILE)]
    widest = max(Text(str(games), _WEEK_TEXT, INK).width for _, games in days)
    size = _WEEK_TEXT * min(1, 0.84 * pitch / widest)
    for index, (day, games) in enumerate(days):
        x, is_today = _WEEK_MARGIN + (index + 0.5) * pitch, index == len(days) - 1
        height, foot = max(8, _WEEK_TALLEST * games / most), _WEEK_FLOOR - _ROUNDING
        outline = moved(box(0.34 * pitch, height / 2, min(10, height / 2)), x, foot - height / 2)
        layers.append(
            Fill(outline, (style.light if is_today else style.colour) if games else GROUT)
        )
        layers.append(Text(str(games), size, INK, (x, foot - height - 34)))
        at = x, (_WEEK_FLOOR + _SIZE[1]) / 2
        if is_today:
            layers.append(Fill(moved(box(46, 29, 29), *at), WHITE))
        layers.append(Text(str(day), _WEEK_TEXT, INK if is_today else MUTED, at))
    return _draw(layers)


def render_chance_chart(
    chances: Sequence[Sequence[float]], turning_points: Sequence[int], shown: int | None = None
) -> bytes:
    """A band for each seat, seat 1 at the bottom, as thick as its chance after each move.

    An empty row is bridged. `shown` is the move to point at.
    """
    if not any(chances):
        raise ValueError("a chart needs at least one position")
    edges = [_band_edges(row) for row in _bridged(chances)]
    if len(edges) == 1:
        edges *= 2
    plot = _Plot(76, len(edges) - 1)
    curves = [
        [(plot.x(ply), plot.y(share)) for ply, share in enumerate(edge)]
        for edge in zip(*edges, strict=True)
    ]
    layers: list[Layer] = [
        Fill([*lower, *reversed(upper)], style.ground)
        for style, lower, upper in zip(SEAT_STYLES, curves, curves[1:], strict=False)
    ]
    layers += _band_patterns(plot, edges)
    middle = plot.y(0.5)
    layers += [
        Fill(bar((x, middle), (x + 9, middle), 1.5), WHITE) for x in range(_LEFT, _RIGHT, 20)
    ]
    for curve in curves[1:-1]:
        layers.append(Line(curve, 3, INK))
    layers += [Fill(hollow(plot.panel(_ROUNDING), plot.panel()), FRAME), *plot.index_labels()]
    layers += [plot.value_label(share, f"{share:.0%}") for share in (0, 0.5, 1)]
    badges = []
    for number, x, badge_x in _turning_marks(plot, turning_points):
        path = (badge_x, plot.top / 2), (x, plot.top), (x, _BOTTOM)
        layers.append(Line(path, 2.5, WHITE))
        badges.append(Stamp(signs.number(number), path[0], 1))
    if shown is not None:
        x = plot.x(shown)
        pointer = (x, plot.top), (x, _BOTTOM)
        layers += [Line(pointer, 8, WHITE), Line(pointer, 5, ADVICE)]
    return _draw(layers, badges)


def _bridged(rows: Sequence[Sequence[float]]) -> Iterator[Sequence[float]]:
    known = [index for index, row in enumerate(rows) if row]
    for index in range(len(rows)):
        at = bisect_left(known, index)
        before, after = known[max(at - 1, 0)], known[min(at, len(known) - 1)]
        share = (index - before) / (after - before) if after > before else 0
        yield [a + (b - a) * share for a, b in zip(rows[before], rows[after], strict=True)]


def _band_edges(chances: Sequence[float]) -> list[float]:
    """From 0 to 1, also where the chances do not add up to 1."""
    weights = chances if any(chances) else [1.0] * len(chances)
    return [total / sum(weights) for total in accumulate(weights, initial=0.0)]


def _band_patterns(plot: _Plot, edges: Sequence[Sequence[float]]) -> Iterator[Fill]:
    """The seats' shapes, scattered wherever one fits inside its band."""
    clearance = 2 * _PATTERN_RADIUS
    for row, y in enumerate(range(plot.top + clearance + 7, _BOTTOM, _PATTERN_PITCH - 2)):
        first = _LEFT + _PATTERN_PITCH // 2 * (1 + row % 2)
        for x in range(first, _RIGHT - clearance, _PATTERN_PITCH):
            plies = [(x + dx - _LEFT) / (_RIGHT - _LEFT) * plot.last for dx in (-9, 9)]
            near = [_between(edges, ply) for ply in (*plies, *range(*map(math.ceil, plies)))]
            for band, style in enumerate(SEAT_STYLES[: len(edges[0]) - 1]):
                if all(
                    plot.y(edge[band + 1]) + clearance < y < plot.y(edge[band]) - clearance
                    for edge in near
                ):
                    yield Fill(moved(emblem(style.shape, _PATTERN_RADIUS), x, y), style.light)


def _between(edges: Sequence[Sequence[float]], ply: float) -> list[float]:
    before, share = int(ply), ply % 1
    return [a + (b - a) * share for a, b in zip(edges[before], edges[before + 1], strict=True)]


def _turning_marks(plot: _Plot, plies: Sequence[int]) -> Iterator[tuple[int, float, float]]:
    """Each one's number, its place, and the place of its badge, moved clear of the next."""
    limit: float = _RIGHT
    for number, ply in sorted(enumerate(plies, 1), key=lambda point: -point[1]):
        x = plot.x(min(ply, plot.last))
        limit = min(x, limit)
        yield number, x, limit
        limit -= _BADGE_PITCH
