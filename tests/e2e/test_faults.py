"""Discord's errors, a failing database, a dead worker and forged buttons."""

import asyncio
import os
import random
import signal
import sqlite3
from contextlib import closing

import discord
import pytest

from bot.chat.common import context, routes
from bot.chat.common.layout import in_rows
from bot.devtools.simulation import interactions
from bot.matches.limits import Allowance
from bot.matches.parts.result import MatchEnding
from tests.e2e.club import OPENINGS

BOARD = "/channels/*/messages/*"


def connect(database_url):
    return closing(sqlite3.connect(database_url.removeprefix("sqlite:///"), isolation_level=None))


@pytest.mark.parametrize(("status", "code"), [(429, 30046), (404, 10008), (400, 50083)])
async def test_a_board_that_cannot_be_edited_is_posted_afresh(club, status, code):
    await club.challenge("korridor")
    old = club.board
    club.env.inject_error("PATCH", BOARD, status=status, code=code)
    await club.play("e2")
    assert [board.id != old.id for board in club.boards()] == [True]
    assert club.mover() is club.bob


@pytest.mark.parametrize("status", [429, 500, 403])
async def test_a_board_that_could_not_be_shown_is_shown_by_the_sweep(club, status):
    await club.challenge("korridor")
    club.env.inject_error("PATCH", BOARD, status=status, times=3)
    await club.play("e2")
    assert club.mover() is club.ann
    await club.env.advance_time(60)
    assert club.mover() is club.bob


async def test_nobody_loses_on_time_to_a_board_that_was_not_shown(club):
    await club.challenge("korridor", clock="30s")
    club.env.inject_error("PATCH", BOARD, times=None)
    await club.play("e2")
    await club.env.advance_time(100)
    club.env.backend.faults.clear()
    while club.mover() is not club.bob:
        await club.env.advance_time(5)
    assert club.deadline() == pytest.approx(30, abs=6)


@pytest.mark.parametrize("sweep_seconds", [3600])
async def test_a_channel_that_stays_shut_is_given_up_without_a_loser(club):
    await club.challenge("korridor", clock="1d")
    club.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await club.play("e2")
    await club.env.advance_time(75 * 3600)
    match = await club.env.bot.services.store.load(1)
    assert (match.result.ending, match.moves) == (MatchEnding.UNREACHABLE, ("e2",))


async def test_a_move_whose_answer_is_lost_is_shown_through_the_channel(club):
    await club.challenge("korridor")
    club.env.inject_error("POST", "/interactions/*", times=2)
    await club.tap(club.ann, "e2")
    assert club.mover() is club.bob


@pytest.mark.logs_errors
async def test_a_move_that_cannot_be_stored_is_not_shown(club, database_url):
    await club.challenge("korridor")
    with connect(database_url) as other:
        other.execute("BEGIN EXCLUSIVE")
        answer = await club.tap(club.ann, "e2")
    assert "not saved" in club.text(answer)
    assert club.mover() is club.ann and await club.moves() == []


@pytest.mark.logs_errors
@pytest.mark.parametrize("damage", ["details = '{'", "moves = 'e2 e2'", "details = '{}'"])
async def test_an_unreadable_match_stops_no_other(any_database_url, club, damage):
    async def run(statement):
        async with club.env.bot.services.db.write() as conn:
            return (await conn.exec_driver_sql(statement)).all()

    await club.challenge("korridor", clock="30s")
    await club.challenge("korridor", guest=club.cat)
    stored = await run(f"UPDATE matches SET {damage} WHERE id = 1 RETURNING details, moves")
    assert "cannot be read" in club.text(await club.tap(club.ann, "e2", club.boards()[0]))
    await club.restart()
    await club.env.advance_time(60)
    await club.play("e2")
    assert club.mover() is club.cat
    assert await run("SELECT details, moves FROM matches WHERE id = 1") == stored


@pytest.mark.own_worker
async def test_a_killed_worker_is_replaced_and_the_move_is_made(club, game):
    await club.slash(club.ann, game, ai="easy", first="last")
    os.kill(club.env.bot.services.worker.pid, signal.SIGKILL)
    await club.slash(club.bob, game, ai="easy", first="last")
    assert club.mover() is club.bob


async def test_other_taps_are_answered_while_an_ai_thinks(club):
    club.hold_the_ai()
    await club.slash(club.cat, "korridor", ai="easy", first="last")
    await club.challenge("korridor")
    await club.tap(club.ann, "e2")
    assert "is thinking" in club.text(club.boards()[0]) and club.mover() is club.bob


@pytest.mark.parametrize("action", ["tap", "refused tap", "move", "board"])
async def test_a_slow_answer_is_deferred_and_still_arrives(club, monkeypatch, action):
    await club.challenge("korridor")
    monkeypatch.setattr(context, "_DEFER_AFTER_SECONDS", 0.01)
    store = club.env.bot.services.store
    load = store.load

    async def slow_load(match_id):
        await asyncio.sleep(0.05)
        return await load(match_id)

    monkeypatch.setattr(store, "load", slow_load)
    if "tap" in action:
        answer = await club.tap(club.ann if action == "tap" else club.bob, "e2")
    else:
        answer = await club.slash(club.ann, action, **({"move": "e2"} if action == "move" else {}))
    callbacks = [each for each in club.env.http_requests if each.path.endswith("/callback")]
    assert "deferred" in discord.InteractionResponseType(callbacks[-1].json["type"]).name
    assert len(club.boards()) == 1
    assert club.mover() is (club.bob if action in ("tap", "move") else club.ann)
    if action == "refused tap":
        assert answer.followups[0].ephemeral


async def test_forged_buttons_change_nothing(club, game):
    await club.challenge(game)
    await club.play(*OPENINGS[game])
    before = await club.env.bot.services.store.load(1)
    board, rng = club.board, random.Random(5)
    words = [
        "1",
        "1",
        "0",
        "5",
        "-1",
        "9" * 30,
        "",
        "=e4",
        "=b2c2n",
        "draw",
        "x9",
        "٣",
        "'; --",
        "wallgo",
    ]
    forged = [
        ":".join([name, *rng.choices(words, k=rng.randint(0, 4))])
        for name in [*sorted(routes._routes.keys() - {"board"}), "", "nothing"]
        for _ in range(2)
    ]
    elsewhere = club.guild.create_text_channel("elsewhere")
    await club.dan.slash(elsewhere, "korridor")
    for batch in in_rows(forged, 8):
        answers = [interactions.tap(club.env, club.cat, board, custom_id) for custom_id in batch]
        await club.env.settle()
        assert all(answer.acknowledged for answer in answers), batch
    for custom_id in ("resign:1", "pick:1:5:=e4", "pick:1:5:=b2c2n", "record:1", "zoom:1"):
        answer = interactions.tap(club.env, club.dan, club.boards(elsewhere)[0], custom_id)
        await club.env.settle()
        assert "does not work any more" in club.text(answer)
    after = await club.env.bot.services.store.load(1)
    assert (after.revision, after.moves) == (before.revision, before.moves)


async def test_taps_and_ai_games_past_their_limits_are_refused(club):
    services = club.env.bot.services
    services.matches.ai_games = Allowance(1, 3600)
    services.taps = Allowance(2, 3600)
    await club.slash(club.ann, "korridor", ai="easy", first="me")
    assert "in an hour" in club.text(await club.slash(club.ann, "korridor", ai="easy"))
    assert "too fast" in club.text(await club.tap(club.ann, "e2"))
    assert "too fast" in club.text(await club.slash(club.ann, "move", move="e2"))
    assert await club.moves(club.bob) == []


async def test_the_time_that_a_board_takes_to_arrive_is_given_back(club, monkeypatch):
    await club.challenge("korridor", clock="30s")
    stage, delays = club.env.bot.surface, [15]
    show = stage.show

    async def rate_limited(board, match):
        if delays:
            await club.env.external_wait(asyncio.sleep(delays.pop()), reason="a rate limit")
        return await show(board, match)

    monkeypatch.setattr(stage, "show", rate_limited)
    await club.play("e2")
    await club.env.advance_time(16)
    assert club.mover() is club.bob
    assert club.deadline() == pytest.approx(29, abs=2)


async def test_a_refused_announcement_is_sent_later_and_once(club):
    await club.challenge("korridor", clock="30s")
    await club.env.advance_time(25)
    club.env.inject_error("POST", "/channels/*/messages", status=503)
    await club.env.advance_time(90)
    assert len(club.notices("ran out of time")) == 1


async def test_a_failed_look_at_the_channel_grants_no_new_clock(club):
    await club.under_way("korridor", clock="90s")
    club.env.inject_error("GET", "/channels/*", times=2)
    await club.env.advance_time(115)
    assert "**bob** wins" in club.text()


async def test_a_tap_on_a_board_that_is_behind_brings_it_up_to_date(club):
    await club.challenge("korridor")
    club.env.inject_error("PATCH", BOARD, status=403, code=50013, times=None)
    await club.play("e2")
    await club.tap(club.bob, "Fence")
    assert club.mover() is club.bob
    await club.tap(club.bob, "e8")
    assert await club.moves() == ["e2", "e8"]


async def test_a_tap_that_outlasts_a_shutdown_is_dropped_quietly(club, monkeypatch):
    await club.challenge("korridor")
    monkeypatch.setattr("bot.services._LAST_ANSWERS_SECONDS", 0.01)
    store, reached, release = club.env.bot.services.store, asyncio.Event(), asyncio.Event()
    load = store.load

    async def held(match_id):
        reached.set()
        await release.wait()
        return await load(match_id)

    monkeypatch.setattr(store, "load", held)
    answer = interactions.tap(club.env, club.ann, club.board, "pick:1:1:=e2")
    await reached.wait()
    await club.env.bot.close()
    release.set()
    await club.restart()
    assert answer.response is None and await club.moves() == []
