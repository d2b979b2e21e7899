"""Reasons with lines from the search. These belong in the AI worker."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from engine.coach.hints import Moves, explain, tempting_moves
from engine.coach.reasons import Common, Reason
from engine.coach.review import Job, Mistake, Note, Review
from engine.coach.reviewer import Reviewer
from engine.game import Move, State
from engine.record import Record
from engine.search.levels import Analysis
from engine.search.player import analyse

Shown = Callable[[Iterator[list[Job]]], Iterable[list[Job]]]

LINE_SECONDS = 0.15
_MOVES_COMPARED = 4
_ROUNDS = {2: 3, 3: 2, 4: 2}
"""How long a line is, by the number of players."""


def review_game(record: Record, seconds: float, shown: Shown = iter) -> Review:
    """In one go. `shown` may wrap the searches in a progress bar."""
    reviewer = Reviewer(record, seconds)
    for jobs in shown(reviewer.batches()):
        reviewer.take(analyse_each(jobs))
    return reviewer.review()


def analyse_each(jobs: Iterable[Job]) -> list[Analysis]:
    return [analyse(*job) for job in jobs]


def annotate(state: State, mistake: Mistake) -> Note:
    punishment = line_after(state, mistake.played)
    reason = explain(state, line_after(state, mistake.better), punishment, contrast=True)
    return Note(punishment, reason)


def advise(state: State, move: Move) -> Reason:
    line = line_after(state, move)
    reason = explain(state, line[:1])
    others = _other_lines(state, move)
    while reason.kind is Common.NONE and (other := next(others, None)):
        reason = explain(state, line, other)
    return replace(reason, line=line)


def _other_lines(state: State, move: Move) -> Iterator[Moves]:
    """Tempting moves: first with the best play after them, then with the greediest answer."""
    others = tempting_moves(state, move)[:_MOVES_COMPARED]
    yield from (line_after(state, other) for other in others)
    for other in others:
        if answers := tempting_moves(state.play(other)):
            yield other, answers[0]


def line_after(state: State, move: Move) -> Moves:
    """The move, and the best play of every side after it."""
    length = _ROUNDS[state.setup.players] * state.setup.players
    moves = [move]
    while (state := state.play(moves[-1])).turn and len(moves) < length:
        # The first reply is the one that is named, so it gets as long as all the others.
        share = 1 / 2 if len(moves) == 1 else 1 / 2 / (length - 2)
        moves.append(analyse(state, LINE_SECONDS * share).best)
    return tuple(moves)
