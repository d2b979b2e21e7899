"""The four-player AI: what it asks of the search, and how it behaves in a decided game."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from engine.game import Seat
from engine.korridor.ai.board import PASS_MOVE, Array, encode_board
from engine.korridor.ai.multiplayer.network import shipped_mind
from engine.korridor.ai.multiplayer.searcher import Searcher
from engine.korridor.ai.multiplayer.tree import BARRED
from engine.korridor.ai.options import Option, best_steps, noticed, retraces, unseen_fences
from engine.korridor.rules import KorridorState
from engine.search.budget import Budget
from engine.search.ladder import attention_for
from engine.search.levels import Analysis, Choice, SearchOptions

HOPELESS = 0.004
ONWARD_EDGE = 1.02
"""Any other move must beat a step towards the goal by this factor,"""
FAIR_TRIAL = 0.1
"""if that step had this share of its visits. Moves within that factor count as equal."""
CAUTION = 0.35
"""The standard errors that are taken off a move's chance, for having few visits."""
FAR_AHEAD = 0.9
"""With such a chance after a step towards its goal, it takes that step."""
VARIETY = 0.5
"""The most that luck adds to a move's logit, so that games differ. A whim may add more."""
OPENING_EDGE, OPEN_GAME = 1.08, 0.35
"""While no fence stands and no seat has such a chance, any move within that factor may be drawn.
Steps towards the goal would otherwise open every game alike."""
BEST_SHARE = 0.6
"""What an analysis spends on the best move, when it has a played one to search too."""
LOG_ODDS_PER_STEP = 0.5
"""A convention. A step ahead draws the rivals' fences, so it has no steady worth."""
SUREST = 0.995
_EVERY_SEAT = 0b1111


@dataclass(frozen=True, slots=True)
class Candidate:
    option: Option
    visits: int
    chances: tuple[float, ...]
    worth: float
    """The chance of the mover's side."""

    @property
    def safe_worth(self) -> float:
        return self.worth - CAUTION * math.sqrt(abs(self.worth * (1 - self.worth)) / self.visits)


def choose(
    state: KorridorState, options: list[Option], budget: Budget, asked: SearchOptions
) -> Choice:
    attention = attention_for(state, asked)
    unseen = unseen_fences(state, attention)
    if _is_about_to_end(state, options, asked.departed):
        options = best_steps(options) or options
    options = [option for option in options if not retraces(state, option)] or options
    options = _hindering(noticed(options, unseen))
    if attention.whim:
        options = best_steps(options) + [option for option in options if option.hinders] or options
    rng, bonus = Random(~attention.seed), _only(options)
    for option in options:
        bonus[option.code] = rng.random() * max(VARIETY * asked.varied, attention.whim)
    searcher = Searcher(shipped_mind(), budget, unseen, _mask(asked.allies - asked.departed))
    # A departed mover plays as if it could win, or it would have nothing to go by.
    departed = _mask(asked.departed - {state.turn})
    trusted = searcher.sides[(state.turn or 1) - 1]
    candidates = _search(searcher, state, options, bonus, budget, trusted, departed)
    nodes = sum(candidate.visits for candidate in candidates)
    if not asked.varied:
        chosen = _pick(candidates, options)
    elif state.fences or attention.whim or max(candidates[0].chances) > OPEN_GAME:
        chosen = _pick([_drawn(candidates, ONWARD_EDGE, rng), *candidates], options)
    else:
        chosen = _drawn(candidates, OPENING_EDGE, rng).option
    return Choice(chosen.move, nodes, searcher.depth)


def analyse(
    state: KorridorState,
    options: list[Option],
    budget: Budget,
    played: Option | None,
) -> Analysis:
    searcher = Searcher(shipped_mind(), budget)

    def judge(moves: list[Option], share: float) -> list[Candidate]:
        return _search(searcher, state, moves, _only(moves), budget.share(share), _EVERY_SEAT)

    options = _hindering(options)
    candidates = judge(options, BEST_SHARE if played else 1)
    chosen = _pick(candidates, options)
    best = next((each for each in candidates if each.option == chosen), candidates[0])
    if played is None:
        return Analysis(chosen.move, best.chances, None, None)
    other = best if played == chosen else judge([played], 1 - BEST_SHARE)[0]
    loss = max(_log_odds(best.worth) - _log_odds(other.worth), 0) / LOG_ODDS_PER_STEP
    return Analysis(chosen.move, best.chances, min(other.worth, best.worth), loss)


def _search(
    searcher: Searcher,
    state: KorridorState,
    options: list[Option],
    bonus: Array,
    budget: Budget,
    trusted: int,
    departed: int = 0,
) -> list[Candidate]:
    """The moves that it tried, the best first."""
    by_code, side = {each.code: each for each in options}, searcher.sides[(state.turn or 1) - 1]
    candidates = []
    for node in searcher.search(encode_board(state), bonus, budget, trusted, departed):
        if node["visits"]:
            chances = node["chances"].astype(float)
            shares = tuple((chances / chances.sum()).tolist())
            worth = sum(share for seat, share in enumerate(shares) if side >> seat & 1)
            candidates.append(Candidate(by_code[node["move"]], int(node["visits"]), shares, worth))
    enough = FAIR_TRIAL * max(each.visits for each in candidates)
    return sorted(candidates, key=lambda each: (each.visits < enough, -each.safe_worth))


def _drawn(candidates: list[Candidate], edge: float, rng: Random) -> Candidate:
    """One of the nearly equal moves, drawn by its visits."""
    best = candidates[0]
    near = [
        each
        for each in candidates
        if each.visits >= best.visits * FAIR_TRIAL and each.worth * edge >= best.worth
    ]
    return rng.choices(near, [each.visits for each in near])[0]


def _pick(candidates: list[Candidate], options: list[Option]) -> Option:
    """The best move, but a step towards the goal when that is as good or all is lost."""
    best, steps = candidates[0], best_steps(options)
    onward = next((candidate for candidate in candidates if candidate.option in steps), None)
    if onward is None:
        return steps[0] if steps and not HOPELESS < best.worth < FAR_AHEAD else best.option
    as_good = onward.visits >= best.visits * FAIR_TRIAL and best.worth < onward.worth * ONWARD_EDGE
    decided = best.worth < HOPELESS or (onward.worth > FAR_AHEAD and best.worth < SUREST)
    return (onward if as_good or decided else best).option


def _is_about_to_end(
    state: KorridorState, options: list[Option], departed: frozenset[Seat]
) -> bool:
    """Whether another seat is a step from its goal, and no move of ours can change that."""
    others = set(state.setup.seats) - departed - {state.turn}
    return any(all(option.distances[seat - 1] == 1 for option in options) for seat in others)


def _hindering(options: list[Option]) -> list[Option]:
    """Without the fences that cost no other seat a step."""
    return [option for option in options if option.delay or not option.is_fence] or options


def _only(options: list[Option]) -> Array:
    bonus = np.full(PASS_MOVE + 1, BARRED)
    bonus[[option.code for option in options]] = 0
    return bonus


def _mask(seats: frozenset[Seat]) -> int:
    return sum(1 << seat - 1 for seat in seats)


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return math.log(chance / (1 - chance))
