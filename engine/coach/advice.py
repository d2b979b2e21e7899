"""Reasons with lines from the search. These belong in the AI worker."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from engine.coach.hints import Moves, explain, tempting_moves
from engine.coach.reasons import Common, Reason
from engine.coach.review import Job, Mistake, Note, Review, build_review, review_jobs, second_looks
from engine.game import Move, State
from engine.record import Record
from engine.search.player import analyse

Shown = Callable[[list[Job]], Iterable[Job]]

LINE_SECONDS = 0.15
_MOVES_COMPARED = 4
_ROUNDS = {2: 3, 3: 2, 4: 2}
"""How long a line is, by the number of players."""


def review_game(record: Record, seconds: float, shown: Shown = iter) -> Review:
    """In one go. `shown` may wrap the searches in a progress bar."""
    jobs = review_jobs(record, seconds)
    analyses = [analyse(*job) for job in shown(jobs)]
    return build_review(record, analyses, [analyse(*job) for job in second_looks(jobs, analyses)])


def annotate(state: State, mistake: Mistake) -> Note:
    punishment = line_after(state, mistake.played)
    reason = explain(state, line_after(state, mistake.better), punishment, contrast=True)
    return Note(punishment, reason)


def advise(state: State, move: Move) -> Reason:
    line = line_after(state, move)
    reason = explain(state, line[:1])
    if reason.kind is Common.NONE:
        for other in tempting_moves(state, move)[:_MOVES_COMPARED]:
            reason = explain(state, line, line_after(state, other))
            if reason.kind is not Common.NONE:
                break
    return replace(reason, line=line)


def line_after(state: State, move: Move) -> Moves:
    """The move, and the best play of every side after it."""
    length = _ROUNDS[state.setup.players] * state.setup.players
    moves = [move]
    while (state := state.play(moves[-1])).turn and len(moves) < length:
        # The first reply is the one that is named, so it gets as long as all the others.
        share = 1 / 2 if len(moves) == 1 else 1 / 2 / (length - 2)
        moves.append(analyse(state, LINE_SECONDS * share).best)
    return tuple(moves)
