"""`/hint` and the Hint button."""

import re

import pytest

from tests.e2e.coaching import LINES, NO_HELP, answer_to, hurry, record_text


@pytest.fixture(autouse=True)
def _quick_coach(monkeypatch):
    hurry(monkeypatch)


async def against_easy(club, game, moves):
    await club.slash(club.ann, game, ai="easy", first="me", **{"from": record_text(game, moves)})


async def test_a_hint_is_private_gives_a_reason_and_can_be_played(club, game):
    await against_easy(club, game, LINES[game][:6])
    await club.restart()
    hint = await club.tap(club.ann, "Hint")
    move, reason = re.search(r"Try `(\w+)`.*\n\*\*(.+)\*\*", club.text(hint)).groups()
    assert hint.ephemeral
    assert reason.endswith(".")
    assert "{" not in reason
    assert await club.picture(hint) != await club.picture()
    assert len(await club.moves()) == 6

    drawn = await club.picture(hint)
    await club.restart()
    await club.tap(club.ann, "Show why", hint)
    assert f"Try `{move}`" in club.text(hint) and "-# 1/" in club.text(hint)
    assert await club.picture(hint) != drawn
    while "Next" in club.buttons(hint):
        await club.tap(club.ann, "Next", hint)
    await club.tap(club.ann, "From the start", hint)

    stale = await club.slash(club.ann, "hint")
    assert "Try `" in club.text(stale)
    await club.tap(club.ann, "Play it", hint)
    assert hint.response is None
    assert (await club.moves())[6] == move
    await club.tap(club.ann, "Play it", stale)
    assert "moved on" in club.text(stale)
    assert len(await club.moves()) == 8


@pytest.mark.own_worker
async def test_no_hint_without_a_game_for_a_watcher_or_between_people(club, game):
    assert "no game against the AI" in club.text(await club.slash(club.ann, "hint"))
    await club.challenge(game)
    assert "Hint" not in club.buttons()
    assert "no hints in a match between people" in club.text(await club.slash(club.ann, "hint"))
    assert "no hints" in await answer_to(club, club.ann, club.board, "hint:1")

    await club.slash(club.cat, game, ai="easy", first="me")
    assert "You are watching" in club.text(await club.tap(club.dan, "Hint"))
    assert club.env.bot.services.worker.pid is None


async def test_a_game_against_the_ai_is_no_window_on_a_match_between_people(club, game):
    await against_easy(club, game, LINES[game][:2])
    practice = club.board
    await club.challenge(game)
    for number, move in enumerate(LINES[game][:4], 1):
        match = await club.env.bot.services.store.load(2)
        await answer_to(club, club.mover(), club.board, f"pick:2:{match.position}:={move}")
        if number in (2, 3):
            assert NO_HELP in club.text(await club.tap(club.ann, "Hint", practice))
            assert NO_HELP in club.text(await club.slash(club.ann, "hint"))
    # Now the two games only share an opening.
    assert "Try `" in club.text(await club.slash(club.ann, "hint"))


async def test_one_hint_at_a_time_and_none_on_the_ais_turn(club):
    await club.slash(club.ann, "korridor", ai="easy", first="me")
    club.hold_the_ai()
    first = await club.tap(club.ann, "Hint")
    assert "The coach is thinking" in club.text(first)
    assert "still thinking" in club.text(await club.tap(club.ann, "Hint"))
    await club.tap(club.ann, "e2")
    assert "not your turn" in club.text(await club.tap(club.ann, "Hint"))
    await club.env.bot.close()
    assert "had to stop" in club.text(first)
