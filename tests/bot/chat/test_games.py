"""Over random games of every set-up, the buttons lead to the legal moves and to no others."""

import random
from dataclasses import replace

import pytest

from bot.chat.games import INTERFACES
from bot.chat.games.base import PLAY, UnknownStep
from bot.chat.layout import build
from bot.chat.screens.board import Viewing, board_screen
from bot.matches import lobby
from bot.matches.model import Offer, OfferKind, Options, Player, Status
from engine.record import read_record
from engine.registry import all_setups, start


def some_positions(setup, every):
    rng, state = random.Random(str(setup)), start(setup)
    while not state.outcome and state.ply < 70:
        if state.ply % every == 0 and not state.must_pass():
            yield state
        # Keeping the breakers makes for the positions with the most buttons.
        state = state.play(rng.choice([m for m in state.legal_moves() if "x" not in str(m)]))


def explore(state):
    """Every prompt that the buttons lead to, and every move that they play."""
    prompts, moves, waiting = {}, set(), [""]
    while waiting:
        step = waiting.pop()
        if step.startswith(PLAY):
            moves.add(step.removeprefix(PLAY))
        elif step not in prompts:
            prompts[step] = INTERFACES[state.setup.game].prompt(state, step)
            waiting += [b.target for row in prompts[step].rows for b in row if not b.disabled]
    return prompts, moves


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_the_buttons_offer_exactly_the_legal_moves(setup):
    for state in some_positions(setup, every=7):
        prompts, moves = explore(state)
        assert moves == set(map(str, state.legal_moves()))
        for step, prompt in prompts.items():
            assert all(len(row) <= 4 for row in prompt.rows)
            is_first_step = not step or (len(step) == 2 and step[1].isdigit() and step[0] != "x")
            assert is_first_step or "Back" in [b.label for row in prompt.rows for b in row]


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_any_other_step_is_refused_or_harmless(setup):
    rng = random.Random(1)
    for state in some_positions(setup, every=15):
        legal = {f"{PLAY}{move}" for move in state.legal_moves()}
        for _ in range(150):
            step = "".join(
                rng.choices(
                    ["b2", "c3", "d4", "x", "0", "1", "n", "e", "f", "h", "z"], k=rng.randint(1, 5)
                )
            )
            try:
                prompt = INTERFACES[setup.game].prompt(state, step)
            except UnknownStep:
                continue
            targets = [b.target for row in prompt.rows for b in row if not b.disabled]
            assert {target for target in targets if target.startswith(PLAY)} <= legal


async def test_the_fullest_board_fits_in_a_message():
    record = read_record("wallgo free 2 breaker: a1 a7 g1 b7 a2 f7 d4 g7")
    players = [Player(1, "ann"), Player(2, "bob")]
    match = replace(
        lobby.draft(1, Options("wallgo", 2, "free", {"breaker": True}), players, 0),
        id=10**15 - 1,
        status=Status.PLAYING,
        moves=tuple(map(str, record.moves)),
        offers=(Offer(OfferKind.RESTART, 1, 1, (2,), 0), Offer(OfferKind.DRAW, 2, 2, (1,), 0)),
    )
    assert len(match.state.destinations(24)) == 13
    view, _files = build(await board_screen(match, Viewing(1, touch_board=True), "d4"))
    assert 35 <= view.total_children_count <= 40
