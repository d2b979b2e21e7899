"""Pins what the searches do, so that an accidental change shows.

A deliberate change to a search or its weights changes these figures. Win a match in the arena with
it first, and then write the new ones here.
"""

from importlib import import_module

import pytest

from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move
from tests.engine.games import after

SIGNATURES = {
    "wallgo": """
        c5/5/144 d5d4s/9/232 b5b3s/9/460 d4d3n/10/327 f4g5n/11/555 d4d3e/8/201
        e3f3n/6/203 d2c1n/9/271
    """,
    "korridor": """
        c2h/10/3302 h7h/8/3299 c5v/9/3299 d5v/15/500 d3/12/500
    """,
}
"""For each position of `wallgo bench`: the move, the depth and the nodes."""


@pytest.mark.parametrize("game", SIGNATURES)
def test_the_search_is_as_it_was(game):
    records = import_module(f"engine.{game}.ai.player").BENCH_RECORDS
    choices = [choose_move(after(record), SearchOptions(Level.LEVEL_11)) for record in records]
    assert [f"{each.move}/{each.depth}/{each.nodes}" for each in choices] == SIGNATURES[
        game
    ].split()
