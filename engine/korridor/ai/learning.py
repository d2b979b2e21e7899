"""Back-propagation through the two-player network."""

import math
from typing import Any

import numpy as np

from engine.korridor.ai import features as rows
from engine.korridor.ai import network as net
from engine.korridor.ai.board import MAX_MOVES, Board, list_moves, step_targets
from engine.korridor.ai.features import DEEP, HIDDEN, LAYERS, PARTS, POLICY, WIDTH, Sight
from engine.korridor.ai.selfplay import UNTAUGHT
from engine.korridor.ai.wide import load as load_mask
from engine.korridor.ai.wide import widen
from engine.search.native import inline, inner, kernel, word
from engine.search.optimiser import MOVE_LOSS, VALUE_LOSS, Lessons, Method, Notes, add_to, unmix
from engine.search.vectors import gate, load, scaled, store, zeros
from engine.search.weights import Mind, Weights, aligned_records

_POLICY_WEIGHT = 0.1
_NEGLIGIBLE_LOGITS = 7
_FEATURE_SPREAD, _MATRIX_SPREAD = 0.05, 0.1


def first_weights(random: np.random.Generator) -> Weights:
    weights = random.normal(0, _FEATURE_SPREAD, (rows.ROWS, WIDTH)).astype(np.float32)
    weights[: rows.BOTH_STOCKS] *= _MATRIX_SPREAD / _FEATURE_SPREAD
    return weights


@inner
def _blame_moves(
    mind: Mind, notes: Notes, board: Board, sight: Sight, best: int, moves: Any, odds: Any
) -> None:
    net.prepare_policy(mind, sight)
    fences = load_mask(sight.masks, rows.FITTING) if board.fences[board.turn] else widen(0)
    count, top, mass = list_moves(step_targets(board), fences, moves), -math.inf, 0.0
    for index in range(count):
        odds[index] = net.move_logit(mind, sight, moves[index])
        top = max(top, odds[index])
    for index in range(count):
        # Most moves are so unlikely that leaving them out saves much and changes little.
        matters = odds[index] > top - _NEGLIGIBLE_LOGITS or moves[index] == best
        odds[index] = math.exp(odds[index] - top) if matters else 0.0
        mass += odds[index]
    policy, blame = load(sight.cells, POLICY), zeros(notes.blame)
    for index in range(count):
        if odds[index] > 0:
            error = odds[index] / mass
            if moves[index] == best:
                notes.losses[MOVE_LOSS] -= math.log(error)
                error -= 1
            blame += scaled(net.move_vector(mind, sight, moves[index]), _POLICY_WEIGHT * error)
            for row in rows.move_rows(sight, moves[index]):
                add_to(notes.slopes, row, scaled(policy, _POLICY_WEIGHT * error))
    store(notes.blame, POLICY, gate(blame, policy))
    for part in range(2 * PARTS):
        unmix(notes, rows.POLICY_MATRIX + part * WIDTH, part, word(POLICY), word(1))


@inline
def _blame_layers(mind: Mind, notes: Notes, board: Board, sight: Sight, error: float) -> None:
    stocks, race, value = net.whole_rows(board, sight)
    add_to(notes.slopes, value, scaled(load(sight.cells, DEEP), error))
    blame = scaled(load(mind.weights, value), error) + load(notes.blame, POLICY)
    blame = gate(blame, load(sight.cells, DEEP))
    store(notes.blame, DEEP, blame)
    store(notes.blame, HIDDEN, blame)
    unmix(notes, word(rows.DEEP_MATRIX), word(HIDDEN), word(DEEP), word(1))
    blame = gate(load(notes.blame, HIDDEN), load(sight.cells, HIDDEN))
    store(notes.blame, HIDDEN, blame)
    add_to(notes.slopes, stocks, blame)
    add_to(notes.slopes, race, blame)
    for layer in range(2 * PARTS):
        unmix(notes, rows.VALUE_MATRIX + layer * WIDTH, layer, word(HIDDEN), word(1))
        blame = gate(load(notes.blame, layer), load(sight.cells, layer))
        side, first = layer // PARTS, rows.FIRST_SIDE_ROW + layer % PARTS
        for index in range(sight.counts[side]):
            add_to(notes.slopes, first + PARTS * sight.features[side, index], blame)


@kernel
def _study(mind: Mind, notes: Notes, lessons: Lessons, sight: Sight, moves: Any, odds: Any) -> None:
    for number in range(len(lessons)):
        lesson = lessons[number]
        rows.see(lesson.board, sight, number & rows.MIRRORED)
        error = 1 / (1 + math.exp(-net.evaluate(mind, lesson.board, sight))) - lesson.chance
        notes.losses[VALUE_LOSS] += error * error
        for layer in range(LAYERS):
            store(notes.inputs, layer, scaled(load(sight.cells, layer), 1.0))
            store(notes.blame, layer, zeros(notes.blame))
        if lesson.move != UNTAUGHT:
            _blame_moves(mind, notes, lesson.board, sight, word(lesson.move), moves, odds)
        _blame_layers(mind, notes, lesson.board, sight, error)


def _find_slopes(mind: Mind, notes: Notes, lessons: Lessons) -> None:
    sight = aligned_records(rows.SIGHT_FIELDS, 1)[0]
    _study(mind, notes, lessons, sight, np.zeros(MAX_MOVES, np.int64), np.zeros(MAX_MOVES))


METHOD = Method(
    net.LAYOUT, LAYERS, first_weights, _find_slopes, batch=1024, decay=0.2, matrix_pace=0.5
)
