"""Whole games from the command to the scorecard, with restarts on the way."""

import random

import pytest

from bot.chat.matches.games.base import PLAY
from engine.korridor.moves import Step

pytestmark = pytest.mark.usefixtures("shared_worker")

RESTART_EVERY = 17


def choose_move(state, rng):
    """Random, but in Korridor mostly towards the goal, so that games stay short."""
    moves = state.legal_moves()
    steps = [move for move in moves if isinstance(move, Step)]
    if steps and rng.random() < 0.8:
        return min(steps, key=lambda move: state.play(move).scores()[state.turn - 1])
    return rng.choice(moves)


def steps_to(move):
    """The steps that the buttons carry on the way to a move."""
    text = str(move)
    walk, _, wall = text.partition("x")
    if text[-1] in "hv":
        return ["f", f"f{text[0]}", text]
    if len(walk) == 5:
        broken = f"x{wall}" if wall else ""
        return [*(["x0", broken] if wall else []), walk[:2] + broken, walk[:4] + broken]
    return [text[0]] if type(move).__name__ == "Placement" else []


async def play_by_taps(club, person, move):
    def offered():
        return {id_.rstrip("~").split(":")[-1]: id_ for id_ in club.all_buttons()}

    for step in [*steps_to(move), f"{PLAY}{move}"]:
        while step not in offered():
            await club.tap(person, "Other walls")
        answer = await person.click(club.board, custom_id=offered()[step])
        assert not answer.ephemeral, club.text(answer)


async def play_by_command(club, person, move):
    answer = await club.slash(person, "move", move=str(move).upper())
    assert f"You played `{move}`" in club.text(answer)


async def play_out(club, play, seed):
    rng, turns = random.Random(seed), 0
    while person := club.mover():
        before = await club.record(person)
        move = choose_move(before.final_state(), rng)
        await play(club, person, move)
        turns += 1
        if turns % RESTART_EVERY == 3:
            await club.restart()
    record = await club.record()
    assert record.moves[len(before.moves)] == move
    state = record.final_state()
    assert state.outcome
    assert len(club.boards()) == 1
    assert ("wins!" if len(state.outcome.winners) == 1 else "Draw between") in club.text()
    assert {"Play again", "Close"} <= set(club.buttons())
    return state


ways = pytest.mark.parametrize("play", [play_by_taps, play_by_command])


@ways
async def test_two_people(club, game, play):
    await club.challenge(game)
    state = await play_out(club, play, seed=1)
    if game == "wallgo":
        for total in filter(None, state.scores()):
            assert f"total **{total}**" in club.text()


@ways
async def test_one_person_against_the_ai(club, game, play):
    await club.slash(club.ann, game, ai="easy")
    await play_out(club, play, seed=2)


@ways
async def test_four_mixed_seats(club, game, play):
    await club.gather(game, [club.ann, club.bob], ais=["easy", "normal"])
    state = await play_out(club, play, seed=3)
    assert state.setup.players == 4


async def test_three_people_under_the_free_rules_on_each_database(any_database_url, club):
    await club.gather("wallgo", [club.ann, club.bob, club.cat], rules="free")
    state = await play_out(club, play_by_taps, seed=4)
    assert str(state.setup) == "wallgo free 3 breaker"
    assert not all(state.breakers)
    assert club.text().count("rating ") == 3
