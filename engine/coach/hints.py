"""Choosing the reason for a move, by comparing what follows with and without it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from engine.coach.games import explainer
from engine.coach.reasons import Common, Fact, Reason, fact
from engine.game import Move, State

Moves = tuple[Move, ...]

_WORTH_SAYING = 1


def explain(state: State, line: Moves, otherwise: Moves = (), *, contrast: bool = False) -> Reason:
    """Why the first move of `line` is good. It tries every reply: keep it off an event loop.

    `otherwise` is the line of another move. With `contrast`, the question is why this move is
    better than that one, so what both achieve does not count.
    """
    facts = _facts(state, line[0])
    telling = _unshared(state, facts, line[0], otherwise[0]) if contrast and otherwise else facts
    # A square or a step by mere counting is no account of why another move was a mistake.
    counted = explainer(state.setup.game).BY_COUNT if contrast else frozenset()
    found = (
        [it for it in telling if it.weight >= _WORTH_SAYING * (1 + (it.reason.kind in counted))]
        or _by_answers(state, line, otherwise)
        or _by_lines(state, line, otherwise)
        or telling
        or facts
    )
    reason = max(found, key=lambda each: each.weight).reason if found else Reason(Common.NONE)
    return replace(reason, line=line, otherwise=reason.otherwise or (otherwise if contrast else ()))


def tempting_moves(state: State, besides: Move | None = None) -> list[Move]:
    """The other moves, in the order of someone who counts and does not look ahead."""
    seat, lead = state.turn or 1, explainer(state.setup.game).lead
    others = [move for move in state.legal_moves() if move != besides]
    return sorted(others, key=lambda move: -lead(state.play(move), seat))


def played_out(state: State, line: Sequence[Move]) -> State:
    return reduce(lambda before, move: before.play(move), line, state)


def _facts(state: State, move: Move) -> list[Fact]:
    after = state.play(move)
    if _won(after, state):
        return [fact(float("inf"), Common.WINS)]
    if state.legal_moves() == [move]:
        return [fact(_WORTH_SAYING, Common.ONLY_MOVE)]
    return list(explainer(state.setup.game).facts(state, move, after))


def _unshared(state: State, facts: list[Fact], move: Move, other: Move) -> list[Fact]:
    game, seat = explainer(state.setup.game), state.turn or 1
    others = sorted(_facts(state, other), key=lambda each: each.weight)
    shared = {each.reason.kind: each.weight for each in others}
    if game.lead(state.play(move), seat) <= game.lead(state.play(other), seat):
        shared |= dict.fromkeys(game.BY_COUNT, float("inf"))
    return [each for each in facts if each.weight > shared.get(each.reason.kind, 0)]


def _by_answers(state: State, line: Moves, otherwise: Moves) -> list[Fact]:
    """The other move has an answer that hurts more than any answer to this one."""
    own = state.play(line[0])
    if len(otherwise) < 2 or own.turn in (None, state.turn):
        return []
    game, seat = explainer(state.setup.game), state.turn or 1
    answers = [own.play(move) for move in own.legal_moves()]
    if any(each.outcome and not _won(each, state) for each in answers):
        return []
    least = min(game.lead(each, seat) for each in answers)
    if least - game.lead(played_out(state, otherwise[:2]), seat) < 1:
        return []
    kind, answer = game.KINDS["BETTER_ANSWERED"], str(otherwise[1])
    return [fact(_WORTH_SAYING, kind, otherwise=otherwise, answer=answer, seat=own.turn or 1)]


def _by_lines(state: State, line: Moves, otherwise: Moves) -> list[Fact]:
    """Where no single move shows the point, the ends of the two lines may."""
    if len(otherwise) < 2:
        return []
    own, other = played_out(state, line), played_out(state, otherwise)
    if _won(own, state) and other.outcome and not _won(other, state):
        return [fact(_WORTH_SAYING, Common.LINE_WINS, otherwise=otherwise)]
    if own.outcome and not _won(own, state) and not other.outcome:
        return []
    game, seat = explainer(state.setup.game), state.turn or 1
    gain = int(game.lead(own, seat)) - int(game.lead(other, seat))
    if gain < 1 or _won(other, state) or (own.ply != other.ply and not own.outcome):
        return []
    return [fact(_WORTH_SAYING, game.KINDS["LINE_GAINS"], otherwise=otherwise, count=gain)]


def _won(end: State, start: State) -> bool:
    return end.outcome is not None and end.outcome.winners == {start.turn}
