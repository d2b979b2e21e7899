"""Challenger goes on from what its last search learned of the position."""

from dataclasses import replace

import pytest

from engine.search import memory
from engine.search.budget import NEVER, Budget
from engine.search.levels import Level, SearchOptions
from engine.wallgo.ai import nodes
from engine.wallgo.ai.board import board_of, decode
from engine.wallgo.ai.network import shipped_mind
from engine.wallgo.ai.player import BENCH_RECORDS
from engine.wallgo.ai.search import think
from engine.wallgo.ai.tree import grow
from tests.engine.games import after

MIDDLE = after(BENCH_RECORDS[3])
KEEPER = SearchOptions(Level.CHALLENGER, game=1)


@pytest.fixture(autouse=True)
def nothing_kept(monkeypatch):
    monkeypatch.setattr(memory, "_kept", {})


def expected_reply(state, kept):
    edges = kept.root_edges()
    return state.play(decode(edges["move"][edges["visits"].argmax()]))


@pytest.mark.parametrize("most", [60_000, 40])
@pytest.mark.parametrize("record", BENCH_RECORDS[2::2] + BENCH_RECORDS[-1:])
def test_a_game_played_on_kept_trees_finds_each_node_at_its_position(record, most, monkeypatch):
    monkeypatch.setattr(nodes, "_MOST_KEPT", most)
    state, kept, inherited = after(record), None, 0
    while state.turn:
        tree = nodes.tree_for(board_of(state), 400, kept)
        inherited += tree.search["inherited"]
        best = tree.edges[
            grow(shipped_mind(state.setup.players), tree, board_of(state), 400, NEVER)
        ]
        assert {decode(move) for move in tree.root_edges()["move"]} <= set(state.legal_moves())
        keys = tree.nodes["key"][: tree.search["node_count"]]
        assert len(set(keys)) == len(keys)
        kept = nodes.branch_of(tree, best["child"])
        state = state.play(decode(best["move"]))
        if state.turn and kept.root_edges()["visits"].any():
            state = expected_reply(state, kept)
    assert inherited > 40


def test_after_the_expected_reply_one_playout_knows_what_the_last_search_found():
    played = MIDDLE.play(decode(think(MIDDLE, Budget(5000), keeper=KEEPER).move))
    kept = memory.recall(MIDDLE, KEEPER)
    memory.keep(MIDDLE, KEEPER, kept, kept.size)
    state = expected_reply(played, kept)
    assert think(state, Budget(1), keeper=KEEPER).depth > 1 == think(state, Budget(1)).depth


def test_a_tree_from_a_move_that_was_taken_back_changes_nothing():
    think(MIDDLE, Budget(2000), keeper=KEEPER)
    assert think(MIDDLE, Budget(300), keeper=KEEPER) == think(MIDDLE, Budget(300))


def test_no_lower_level_keeps_a_tree():
    think(MIDDLE, Budget(300), keeper=replace(KEEPER, level=Level.LEVEL_15))
    assert not memory._kept


def test_the_largest_kept_tree_leaves_room_for_another():
    assert nodes.new_tree(nodes._MOST_KEPT, growing=False).size < 16 << 20
