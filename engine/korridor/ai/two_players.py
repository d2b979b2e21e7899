"""The two-player AI: what it asks of the search, and how it behaves in a decided game."""

from random import Random

import numpy as np

from engine.korridor.ai import race
from engine.korridor.ai.alphabeta import BARRED, DECIDED, MAX_PLY, SCALE, WIN
from engine.korridor.ai.board import FIRST_STEP, PASS_MOVE, Array, decode_move, encode_board
from engine.korridor.ai.network import shipped_mind
from engine.korridor.ai.options import Option, best_steps, noticed, retraces, unseen_fences
from engine.korridor.ai.searcher import Searcher, chance_of
from engine.korridor.ai.variety import variety_at
from engine.korridor.rules import MOVE_LIMIT, KorridorState
from engine.search import memory
from engine.search.attention import Attention
from engine.search.budget import Budget
from engine.search.ladder import attention_for
from engine.search.levels import Analysis, Choice, SearchOptions

GLANCE = 1 / 40
"""The share of the budget for each of two first looks: at the best move, and at all others."""
CLEAR = 4 * SCALE
"""A lead, or a gap between two moves, that leaves no doubt: 98%."""
ONWARD_BONUS = 4
CLEAR_ONWARD_BONUS = SCALE
RETRACE_PENALTY = SCALE
BEST_SHARE = 0.6
"""What an analysis spends on the best move, when it has a played one to search too."""
SCORE_PER_STEP = 0.5 * SCALE
"""The median worth of having the move, in self-play."""
SUREST = 5 * SCALE


def choose(
    state: KorridorState, options: list[Option], budget: Budget, asked: SearchOptions
) -> Choice:
    if not any(state.fences_left):
        return Choice(_best_in_race(options, _race_scores(state, options)).move, len(options), 1)
    attention = attention_for(state, asked)
    unseen = unseen_fences(state, attention) if best_steps(options) else 0
    options, boards = noticed(options, unseen), encode_board(state)
    searcher = _searcher(state, asked, budget, unseen)
    onward = best_steps(options)
    purposeful = onward + [option for option in options if option.hinders] or options
    bonus = _preferences(state, purposeful if attention.whim else options, attention, asked)
    found = searcher.search(boards, bonus, budget.share(GLANCE))
    others = bonus.copy()
    others[found.move] = BARRED
    if (others == BARRED).all():
        return Choice(decode_move(found.move), found.nodes, found.depth)
    second = searcher.search(boards, others, budget.share(GLANCE))
    nodes, hope = found.nodes + second.nodes, found.fallbacks
    forced = second.scores[0] < -DECIDED and found.scores[0] > -CLEAR
    if not forced:
        if found.scores[0] > CLEAR:
            bonus[[step.code for step in onward]] += CLEAR_ONWARD_BONUS
        elif found.scores[0] < -CLEAR:
            bonus = np.where(_only(purposeful) == BARRED, BARRED, bonus)
        found = searcher.search(boards, bonus, budget.share(1 - 2 * GLANCE))
        nodes += found.nodes
    move = found.move
    if found.scores[0] < -CLEAR:
        # Against perfect play all moves lose alike, so take the one that was hardest to refute.
        wanted = found.fallbacks + hope if found.scores[0] < -DECIDED else (found.move,)
        codes = [option.code for option in purposeful]
        move = next((code for code in wanted if code in codes), codes[0])
    return Choice(decode_move(move), nodes, found.depth)


def analyse(
    state: KorridorState,
    options: list[Option],
    budget: Budget,
    played: Option | None,
) -> Analysis:
    if any(state.fences_left):
        best, scores = _search_scores(state, options, budget, played)
    else:
        scores = _race_scores(state, options)
        best = _best_in_race(options, scores)
    chance = chance_of(scores[best])
    chances = (chance, 1 - chance) if state.turn == 1 else (1 - chance, chance)
    if played is None:
        return Analysis(best.move, chances, None, None)
    high, low = (min(max(scores[option], -SUREST), SUREST) for option in (best, played))
    loss = (high - low) / SCORE_PER_STEP
    if high == low and abs(high) == SUREST:  # The result stands, so only the race itself tells.
        loss = best.gain + best.delay - played.gain - played.delay if played.left else 0
    return Analysis(best.move, chances, min(chance_of(scores[played]), chance), max(loss, 0.0))


def _searcher(state: KorridorState, asked: SearchOptions, budget: Budget, unseen: int) -> Searcher:
    """The last move's, if it was kept. Near the move limit, a score depends on the move number."""
    if state.ply + MAX_PLY >= MOVE_LIMIT:
        return Searcher(shipped_mind(), budget, unseen)
    searcher: Searcher | None = memory.recall(state, asked)
    if not (searcher and searcher.has_room_for(budget)):
        searcher = Searcher(shipped_mind(), budget, unseen)
    memory.keep(state, asked, searcher, searcher.size)
    return searcher


def _only(options: list[Option]) -> Array:
    bonus = np.full(PASS_MOVE, BARRED)
    bonus[[option.code for option in options]] = 0
    return bonus


def _preferences(
    state: KorridorState, options: list[Option], attention: Attention, asked: SearchOptions
) -> Array:
    rng, bonus = Random(~attention.seed), _only(options)
    noise = max(variety_at(state) * asked.varied, int(attention.whim * SCORE_PER_STEP))
    for option in options:
        bonus[option.code] = (
            int(rng.random() * noise * (option.gain > 0 or option.is_fence))
            + ONWARD_BONUS * (option.gain > 0)
            - RETRACE_PENALTY * retraces(state, option)
        )
    return bonus


def _search_scores(
    state: KorridorState, options: list[Option], budget: Budget, played: Option | None
) -> tuple[Option, dict[Option, float]]:
    searcher, boards = Searcher(shipped_mind(), budget), encode_board(state)
    found = searcher.search(boards, _only(options), budget.share(BEST_SHARE if played else 1))
    best = next(option for option in options if option.code == found.move)
    if found.scores[0] < -DECIDED:
        best = next(iter(best_steps(options)), best)
    scores = {best: found.scores[0]}
    if played and played != best:
        rest = budget.share(1 - BEST_SHARE)
        # A forced win ends its search early, too shallow to judge another move.
        if found.scores[0] <= DECIDED:
            rest = Budget(rest.nodes, rest.seconds, found.depth)
        scores[played] = searcher.search(boards, _only([played]), rest).scores[0]
        best = played if scores[played] > max(found.scores[0], -DECIDED) else best
    return best, scores


def _race_scores(state: KorridorState, steps: list[Option]) -> dict[Option, float]:
    rival = (state.turn or 1) % 2
    lengths = race.solve(state)[rival, state.pawns[rival]]
    scores: dict[Option, float] = {}
    for step in steps:
        length = int(lengths[step.code - FIRST_STEP])
        drawn = length == race.ENDLESS or state.ply + length >= MOVE_LIMIT
        scores[step] = 0 if drawn else length - WIN if length % 2 else WIN - length
    return scores


def _best_in_race(steps: list[Option], scores: dict[Option, float]) -> Option:
    """The quickest win; or else the best result, by the step that ends nearest to the goal."""
    return max(steps, key=lambda step: (max(scores[step], -DECIDED), step.gain, scores[step]))
