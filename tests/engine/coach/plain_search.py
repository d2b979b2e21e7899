"""Searches over the plain rules, which share nothing with the compiled provers."""

from dataclasses import replace
from functools import cache

from engine.korridor.moves import ALL_FENCES, Step
from engine.korridor.paths import distance
from engine.wallgo.territory import inhabited_regions


class TooLargeError(Exception):
    pass


class PlainSearch:
    def __init__(self, positions):
        self.left = positions
        self.known = {}

    def winning_moves(self, state, within):
        solver = state.turn
        return [move for move in state.legal_moves() if self.wins(state.play(move), solver, within)]

    def wins(self, state, solver, within):
        """`within` counts the solver's move that led here."""
        if within:
            return self.arrives(state, solver, within - 1)
        if self.forces(state, 3 - solver, draw_will_do=True):
            return False
        assert self.forces(state, solver, draw_will_do=False), "neither side can prove its result"
        return True

    def play(self, state, move):
        self.left -= 1
        if self.left < 0:
            raise TooLargeError
        return state.play(move)

    def arrives(self, state, solver, moves):
        """Korridor: whether the solver wins within so many of their own moves."""
        if state.outcome:
            return state.outcome.winners == {solver}
        if state.scores()[solver - 1] > moves + possible_jumps(state, solver, moves):
            return False
        key = (state.position_key(), state.fences_left, moves)
        if key not in self.known:
            solving = state.turn == solver
            results = (
                self.arrives(after, solver, moves - solving)
                for after in self.korridor_children(state, solver, moves)
            )
            self.known[key] = any(results) if solving else all(results)
        return self.known[key]

    def korridor_children(self, state, solver, moves):
        steps = [self.play(state, Step(square)) for square in state.pawn_targets()]
        yield from sorted(steps, key=lambda after: after.scores()[state.turn - 1])
        spare = moves - 1 + possible_jumps(replace(state, turn=3 - solver), solver, moves - 1)
        if state.turn != solver or state.scores()[solver - 1] <= spare:
            legal = (fence for fence in ALL_FENCES if not state.fence_refusal(fence))
            fenced = [self.play(state, fence) for fence in legal]
            yield from sorted(fenced, key=lambda after: -after.scores()[2 - state.turn])

    def forces(self, state, hero, draw_will_do):
        """Wall Go: the hero stays out of their own territory, and the rival may wait for free."""
        if state.outcome:
            return hero in state.outcome.winners and (
                draw_will_do or len(state.outcome.winners) == 1
            )
        fight = contested(state)
        walls = tuple(closed & fight for closed in state.barriers)
        pawns = tuple(own & fight for own in state.pawns)
        key = (fight, walls, pawns, state.standings(), state.turn, hero, draw_will_do)
        if key not in self.known:
            turns = (m for m in state.legal_moves() if fight >> getattr(m, "start", 99) & 1)
            children = [self.play(state, turn) for turn in turns]
            children.sort(key=lambda after: promise(after, state.turn), reverse=True)
            if state.turn != hero:
                children.append(replace(state, turn=hero))
            results = (self.forces(after, hero, draw_will_do) for after in children)
            self.known[key] = any(results) if state.turn == hero else all(results)
        return self.known[key]


def possible_jumps(state, seat, moves):
    """At most one with each of the seat's moves from the time that the pawns can have met."""
    apart = distance(state.pawns[0], 1 << state.pawns[1], state.barriers) or 99
    steps_before_first_move = state.turn != seat
    return sum(steps_before_first_move + 2 * move >= apart - 1 for move in range(moves))


def contested(state):
    regions = inhabited_regions(state.pawns, state.barriers)
    return sum(squares for squares, seats in regions if len(seats) > 1)


def promise(state, seat):
    sizes = [mask.bit_count() for mask in state.projected()]
    return sizes[seat - 1] - sizes[2 - seat], -contested(state).bit_count()


@cache
def really_wins(state, seat):
    """Wall Go, trying every legal move of both players."""
    if state.outcome:
        return state.outcome.winners == {seat}
    results = (really_wins(bare(state.play(move)), seat) for move in state.legal_moves())
    return any(results) if state.turn == seat else all(results)


def bare(state):
    """Without the history that makes equal positions differ."""
    return replace(state, walls=(), ply=99, last_move=None, last_mover=None, last_pawns=(None,) * 4)
