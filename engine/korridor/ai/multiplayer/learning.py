"""Back-propagation through the four-player network."""

import math
from typing import Any

import numpy as np

from engine.korridor.ai.board import BOARD, MAX_SEATS, Array
from engine.korridor.ai.features import PARTS, WIDTH
from engine.korridor.ai.multiplayer import features as rows
from engine.korridor.ai.multiplayer import network as net
from engine.korridor.ai.multiplayer.features import DEEP, HIDDEN, LAYERS, POLICY
from engine.korridor.ai.multiplayer.tree import SEARCH_FIELDS, WIDEST, Search, rate_moves
from engine.korridor.ai.wide import widen
from engine.search.native import inner, kernel, word
from engine.search.optimiser import MOVE_LOSS, VALUE_LOSS, Lessons, Method, Notes, add_to, unmix
from engine.search.vectors import gate, load, scaled, store, zeros
from engine.search.weights import Mind, Weights, aligned_records

_POLICY_WEIGHT = 0.3
_NEGLIGIBLE = 3e-4
"""Most moves' errors are so small that leaving them out saves much and changes little."""
_SPREAD = 0.05
_ALL_SEATS = (1 << MAX_SEATS) - 1


def first_weights(random: np.random.Generator) -> Weights:
    return random.normal(0, _SPREAD, (rows.ROWS, WIDTH)).astype(np.float32)


@inner
def _blame_moves(mind: Mind, notes: Notes, boards: Array, search: Search, lesson: Any) -> None:
    count, odds = rate_moves(search, mind, boards, widen(0)), search.logits
    if count == 1:
        return
    top, mass = -math.inf, 0.0
    for index in range(count):
        top = max(top, odds[index])
    for index in range(count):
        odds[index] = math.exp(odds[index] - top)
        mass += odds[index]
    for index in range(count):
        move, share = search.moves[index], 0.0
        for place in range(WIDEST):
            share += lesson.shares[place] * (lesson.moves[place] == move)
        if share:
            notes.losses[MOVE_LOSS] -= share * math.log(odds[index] / mass / share)
        error = odds[index] / mass - share
        if abs(error) > _NEGLIGIBLE:
            for seat in range(MAX_SEATS):
                vector = net.move_vector(mind, boards[0], search, move, seat)
                add_to(notes.blame, POLICY + seat, scaled(vector, _POLICY_WEIGHT * error))
                slope = scaled(load(search.cells, POLICY + seat), _POLICY_WEIGHT * error)
                for row in rows.move_rows(boards[0], search, move, seat):
                    add_to(notes.slopes, row, slope)
    _pass_gates(notes, search, word(POLICY))
    for part in range(PARTS):
        matrix = rows.POLICY_MATRIX + part * WIDTH
        unmix(notes, matrix, part * MAX_SEATS, word(POLICY), word(_ALL_SEATS))


@inner
def _pass_gates(notes: Notes, search: Search, layer: int) -> None:
    for row in range(layer, layer + MAX_SEATS):
        store(notes.blame, row, gate(load(notes.blame, row), load(search.cells, row)))


@inner
def _unmix_round(notes: Notes, matrix: int, source: int, target: int) -> None:
    """For each matrix, first the seats whose input comes later, then those where it wraps round."""
    for onward in range(MAX_SEATS):
        first, later = matrix + onward * WIDTH, MAX_SEATS - onward
        unmix(notes, first, source + onward, target, (1 << later) - 1)
        if onward:
            unmix(notes, first, source, target + later, (1 << onward) - 1)


@inner
def _blame_layers(mind: Mind, notes: Notes, search: Search, lesson: Any) -> None:
    for seat in range(MAX_SEATS):
        error, deep = search.chances[seat] - lesson.chances[seat], load(search.cells, DEEP + seat)
        notes.losses[VALUE_LOSS] += error * error
        add_to(notes.slopes, rows.VALUE, scaled(deep, error))
        blame = scaled(load(mind.weights, rows.VALUE), error) + load(notes.blame, POLICY + seat)
        store(notes.blame, DEEP + seat, gate(blame, deep))
        store(notes.blame, HIDDEN + seat, gate(blame, deep))
    _unmix_round(notes, word(rows.DEEP_MATRIX), word(HIDDEN), word(DEEP))
    _pass_gates(notes, search, word(HIDDEN))
    for part in range(PARTS):
        layer = part * MAX_SEATS
        _unmix_round(notes, rows.HIDDEN_MATRIX + layer * WIDTH, layer, word(HIDDEN))
        _pass_gates(notes, search, layer)
        for seat in range(MAX_SEATS):
            blame = load(notes.blame, layer + seat)
            for index in range(search.counts[seat]):
                row = rows.FIRST_SEAT_ROW + part + PARTS * search.features[seat, index]
                add_to(notes.slopes, row, blame)


@kernel
def _study(mind: Mind, notes: Notes, lessons: Lessons, search: Search, boards: Array) -> None:
    for number in range(len(lessons)):
        lesson = lessons[number]
        boards[0], search.departed = lesson.board, lesson.departed
        search.trusted = lesson.trusted
        rows.see(boards[0], search)
        net.evaluate(mind, boards[0], search)
        for layer in range(LAYERS):
            store(notes.inputs, layer, scaled(load(search.cells, layer), 1.0))
            store(notes.blame, layer, zeros(notes.blame))
        _blame_moves(mind, notes, boards, search, lesson)
        _blame_layers(mind, notes, search, lesson)


def _find_slopes(mind: Mind, notes: Notes, lessons: Lessons) -> None:
    _study(mind, notes, lessons, aligned_records(SEARCH_FIELDS, 1)[0], np.zeros(2, BOARD))


# One pass, since with more it learns each game's winner by heart.
METHOD = Method(
    net.LAYOUT,
    LAYERS,
    first_weights,
    _find_slopes,
    batch=1024,
    decay=0.2,
    matrix_pace=0.5,
    passes=1,
)
