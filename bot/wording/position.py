"""A position in words, for people who cannot see its picture. Plain text, with no markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from bot.i18n import N_, _, ngettext
from bot.wording.games import GAME_WORDS
from engine.game import Seat, State
from engine.grid import Side, squares_of
from engine.korridor import moves as korridor
from engine.korridor.rules import GOAL_SIDES, KorridorState
from engine.registry import GAMES
from engine.wallgo import moves as wallgo
from engine.wallgo.rules import WallGoState
from rendering.seats import SEAT_STYLES

_GOALS = {
    Side.NORTH: N_("heading for rank 9"),
    Side.SOUTH: N_("heading for rank 1"),
    Side.EAST: N_("heading for column i"),
    Side.WEST: N_("heading for column a"),
}


def text_board(state: State, names: Sequence[str] = ()) -> str:
    """The whole position, a sentence a line. `names` are the seats' players, if it has any."""
    return "\n".join(_lines(state, names))


def alt_text(state: State, limit: int = 1024) -> str:
    """As much of the text board as fits: pawns, walls and then the rest, in whole lines."""
    kept = ""
    for line in _lines(state, ()):
        if len(kept) + len(line) < limit:
            kept += f"{line} "
    return kept.rstrip()


def _lines(state: State, names: Sequence[str]) -> Iterator[str]:
    def who(seat: Seat) -> str:
        colour = _(SEAT_STYLES[seat - 1].name)
        return f"{colour} ({names[seat - 1]})" if names else colour

    describe_seat, describe_board = _DESCRIPTIONS[state.setup.game]
    heading = _("{game} board.").format(game=_(GAMES[state.setup.game].title))
    if state.turn:
        heading += " " + _("{player} to move.").format(player=who(state.turn))
    yield heading
    for seat in state.setup.seats:
        yield f"{who(seat)}: {'; '.join(describe_seat(state, seat))}."
    yield from describe_board(state)
    if state.last_move and state.last_mover:
        yield _("Last move: {move}").format(move=f"{who(state.last_mover)}, {state.last_move}.")


def _listed(words: str, names: Iterable[str]) -> Iterator[str]:
    if squares := ", ".join(sorted(names)):
        yield _(words).format(squares=squares)


def _wallgo_seat(state: WallGoState, seat: Seat) -> Iterator[str]:
    pawns = map(wallgo.GRID.name, squares_of(state.pawns[seat - 1]))
    yield from _listed(N_("pawns on {squares}"), pawns)
    yield _("{count} secured").format(count=state.scores()[seat - 1] - state.added(seat))
    yield from GAME_WORDS[state.setup.game].handicap_of(state, seat)
    if state.has_breakers:
        yield _("breaker available") if state.breakers[seat - 1] else _("breaker used")


def _wallgo_board(state: WallGoState) -> Iterator[str]:
    name = wallgo.GRID.name
    if not state.walls:
        yield _("No walls yet.")
    yield from _listed(N_("Walls north of {squares}."), map(name, squares_of(state.barriers.north)))
    yield from _listed(N_("Walls east of {squares}."), map(name, squares_of(state.barriers.east)))
    for style, own in zip(SEAT_STYLES, state.territories(), strict=False):
        for line in _listed(N_("territory {squares}"), map(name, squares_of(sum(own)))):
            yield f"{_(style.name)}: {line}."


def _korridor_seat(state: KorridorState, seat: Seat) -> Iterator[str]:
    steps, fences = state.scores()[seat - 1], state.fences_left[seat - 1]
    yield _("pawn on {square}").format(square=korridor.GRID.name(state.pawns[seat - 1]))
    yield _(_GOALS[GOAL_SIDES[state.setup.players][seat - 1]])
    yield ngettext("{count} step to go", "{count} steps to go", steps).format(count=steps)
    yield ngettext("{count} fence left", "{count} fences left", fences).format(count=fences)
    yield from GAME_WORDS[state.setup.game].handicap_of(state, seat)


def _korridor_board(state: KorridorState) -> Iterator[str]:
    def along(horizontal: bool) -> Iterator[str]:
        name, second = korridor.GRID.name, 1 if horizontal else korridor.GRID.size
        for fence, _builder in state.fences:
            if fence.horizontal == horizontal:
                yield f"{fence} ({name(fence.square)} {name(fence.square + second)})"

    if not state.fences:
        yield _("No fences yet.")
    yield from _listed(N_("Fences north of two squares: {squares}."), along(True))
    yield from _listed(N_("Fences east of two squares: {squares}."), along(False))


_DESCRIPTIONS: dict[
    str, tuple[Callable[[Any, Seat], Iterator[str]], Callable[[Any], Iterator[str]]]
] = {"wallgo": (_wallgo_seat, _wallgo_board), "korridor": (_korridor_seat, _korridor_board)}
