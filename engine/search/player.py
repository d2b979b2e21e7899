"""The front door of the AI: picks the game's player and loads its kernels on first use."""

import time
from dataclasses import replace
from importlib import import_module
from typing import Protocol, cast

from engine.errors import IllegalMoveError, Refusal
from engine.game import Move, Setup, State
from engine.search.ladder import level_afforded
from engine.search.levels import Analysis, Choice, Line, SearchOptions

LINE_LENGTH = 6
_REPLIES_SHARE = 0.25


class GamePlayer(Protocol):
    """What `engine.<game>.ai.player` provides. Its states always have a player to move."""

    def choose(self, state: State, options: SearchOptions) -> Choice: ...

    def analyse(self, state: State, seconds: float, played: Move | None) -> Analysis: ...

    def best_moves(self, state: State, count: int, seconds: float) -> list[Line]: ...

    def warm_up(self, setup: Setup) -> None: ...


def kernel_family(setup: Setup) -> tuple[str, bool]:
    """Set-ups of one family share their compiled kernels."""
    return setup.game, setup.players > 2


def choose_move(state: State, options: SearchOptions) -> Choice:
    player, began = _player_for(state), time.perf_counter()
    choice = player.choose(state, options)
    seconds = time.perf_counter() - began
    return replace(choice, level=level_afforded(state, options, choice.nodes, seconds))


def analyse(state: State, seconds: float, played: Move | None = None) -> Analysis:
    """Search with a node budget worth about `seconds` on one core, and never much longer."""
    return _player_for(state).analyse(state, seconds, played)


def best_lines(state: State, count: int, seconds: float, length: int = LINE_LENGTH) -> list[Line]:
    """Up to `count` different moves, best first, each with a line of up to `length` moves."""
    lines = _player_for(state).best_moves(state, count, seconds * (1 - _REPLIES_SHARE))
    each = seconds * _REPLIES_SHARE / max(len(lines) * (length - 1), 1)
    return [_continued(state, line, length, each) for line in lines]


def _continued(state: State, line: Line, length: int, seconds: float) -> Line:
    moves = [line.moves[0]]
    while (state := state.play(moves[-1])).turn and len(moves) < length:
        moves.append(analyse(state, seconds).best)
    return Line(tuple(moves), line.chances)


def warm_up(setup: Setup) -> None:
    """Compile, or load from the disk cache, every kernel of this set-up's family and no other."""
    _load(setup).warm_up(setup)


def _player_for(state: State) -> GamePlayer:
    if state.turn is None:
        raise IllegalMoveError(Refusal.GAME_OVER)
    return _load(state.setup)


def _load(setup: Setup) -> GamePlayer:
    return cast(GamePlayer, import_module(f"engine.{setup.game}.ai.player"))
