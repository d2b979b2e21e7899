"""Over random games of every set-up, the buttons lead to the legal moves and to no others."""

import random
from dataclasses import replace

import pytest

from bot.chat.common.layout import build
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY, Looks, UnknownStep
from bot.chat.matches.games.korridor import fences_beside
from bot.chat.matches.screens.board import Viewing, board_screen
from bot.clocks.controls import CLOCKS
from bot.devtools.bench.buttons import steps_to
from bot.matches import deadlines, lobby
from bot.matches.model import Status
from bot.matches.parts.offers import Offer, OfferKind, Offers
from bot.matches.parts.options import Options
from bot.matches.parts.seats import Player
from engine.grid import Side
from engine.record import read_record
from engine.registry import all_setups, start
from tests.bot.matches.drafts import after, running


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


def plays_a_move(row):
    return any(button.target.startswith(PLAY) and not button.disabled for button in row)


def assert_no_move_appears_under_a_tap(prompt, prompts):
    """Whether the client keeps the message's top still, or its bottom."""
    for from_top, row in enumerate(prompt.rows):
        from_bottom = len(prompt.rows) - 1 - from_top
        for button in row:
            if button.disabled or button.target.startswith(PLAY):
                continue
            rows = prompts[button.target].rows
            under = [*rows[from_top : from_top + 1], *rows[::-1][from_bottom : from_bottom + 1]]
            assert not any(map(plays_a_move, under)), button


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_the_buttons_offer_exactly_the_legal_moves(setup):
    for state in some_positions(setup, every=7):
        prompts, moves = explore(state)
        assert moves == set(map(str, state.legal_moves()))
        for step, prompt in prompts.items():
            assert all(0 < len(row) <= 4 for row in prompt.rows) and len(prompt.rows) <= 7
            assert_no_move_appears_under_a_tap(prompt, prompts)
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
    players = [Player.person(1, "ann"), Player.person(2, "bob")]
    match = replace(
        lobby.draft(1, Options("wallgo", 2, "free", {"breaker": True}), players, 0),
        id=10**15 - 1,
        status=Status.PLAYING,
        moves=tuple(map(str, record.moves)),
        offers=Offers(
            (Offer(OfferKind.RESTART, 1, 1, (2,), 0), Offer(OfferKind.DRAW, 2, 2, (1,), 0))
        ),
    )
    assert len(match.state.destinations(24)) == 13
    view, _files = build(await board_screen(match, Viewing(1, touch_board=True), "d4"))
    assert 35 <= view.total_children_count <= 40


def labels(state, step, **looks):
    rows = INTERFACES[state.setup.game].prompt(state, step, Looks(**looks)).rows
    return [" ".join("." if b.disabled else b.label for b in row) for row in rows]


def test_the_destinations_lie_as_on_the_board():
    state = read_record("wallgo free 2: a1 a7 g1 b7 a2 f7 d4 f4").final_state()
    assert labels(state, "d4")[1:] == [
        ". . d6",
        ". c5 d5 e5",
        "b4 c4 Stay e4",
        ". c3 d3 e3",
        ". . d2",
    ]
    assert labels(state, "g1")[1:] == [". . g3", ". f2 g2", "e1 f1 Stay", ". . .", ". . ."]


@pytest.mark.parametrize(
    ("top", "ring"),
    [
        (Side.NORTH, [". d5━ e5━", "d5┃ . . e5┃", "d4┃ . . e4┃", ". d4━ e4━"]),
        (Side.SOUTH, [". e4━ d4━", "e4┃ . . d4┃", "e5┃ . . d5┃", ". e5━ d5━"]),
        (Side.EAST, [". e5━ e4━", "e5┃ . . e4┃", "d5┃ . . d4┃", ". d5━ d4━"]),
    ],
)
def test_the_fences_beside_a_pawn_ring_it_from_any_side(top, ring):
    state = read_record("korridor 2 pawns a1 / e5:").final_state()
    assert labels(state, "p2", top=top)[:4] == ring


def test_any_fence_beside_any_pawn_takes_three_taps():
    state = read_record("korridor 4: e2 b5 e8 h5").final_state()
    for pawn in state.pawns:
        assert {len(steps_to(state, fence)) for fence in fences_beside(pawn)} == {3}


def test_the_pawn_nearest_the_last_move_is_offered_and_clear_reaches_share_a_picture():
    state = read_record("wallgo show 2: d5 d3 e4 c3 b2a1n b6d6s").final_state()
    first, corner, apart = (INTERFACES["wallgo"].prompt(state, step) for step in ("", "a1", "c3"))
    assert "**a1**" in first.text and first.marks == corner.marks != apart.marks
    assert len(set(first.marks.targets)) == len(first.marks.targets) <= 16 and first.marks.others


@pytest.mark.parametrize(
    ("clock", "lines"),
    [
        ("3+2", ["**ann** (Red) · ⏱ **2:54**", "**bob** (Blue) · ⏱ **3:02**", "⏱ <t:192:R>"]),
        ("tv", ["**ann** (Red) · ⏰ late 1 of 3", "A random move follows <t:180:R>"]),
    ],
)
async def test_the_board_shows_each_kind_of_clock(clock, lines):
    match = running(game="wallgo", moves="d5 d3 e4 c3", clock=CLOCKS[clock])
    match = deadlines.time_is_up(match, 90) if clock == "tv" else after(match, "b2b3n", now=10)
    text = "\n".join(p for p in (await board_screen(match, Viewing(2))).parts if isinstance(p, str))
    assert [line for line in lines if line not in text] == []
