"""The guard against help in a running match, asked directly."""

from random import Random

import pytest
from sqlalchemy import select

from bot.coach import fair_play
from bot.coach.tables import guarded_boards
from bot.devtools.bench.midgame import random_record
from bot.matches.parts.options import First
from bot.matches.parts.seats import Player
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.refusals import Refused
from engine.likeness import images_of, key_of, shape_of
from engine.record import read_record
from engine.registry import all_setups

ANN, BOB, CAT = 1, 2, 3
KORRIDOR = "korridor 2: e2 e8 d2 e7 c3h e6 a7h f5v c2 g2h"
WALLGO = "wallgo show 2 pawns a1 b2 c5 f6 / b6 f2 d3 e4 walls a1n b2e c5n / d3e e4n f2n:"


async def running(services, text):
    record = read_record(text)
    request = Request(
        game=record.setup.game,
        club_id=1,
        opponent=Player.person(BOB),
        first=First.ME,
        record=record,
    )
    match = await services.matches.open(Caller(ANN), request)
    return await services.matches.accept(Caller(BOB), match.id)


async def is_refused(services, user_id, text):
    answers, guard, record = [], services.fair_play, read_record(text)
    for check, line in (
        (guard.check_may_study, record),
        (guard.check_may_analyse, list(record.states())),
    ):
        try:
            await check(user_id, line)
            answers.append(False)
        except Refused:
            answers.append(True)
    assert answers[0] == answers[1]
    return answers[0]


DISGUISES = {
    KORRIDOR: {
        "mirrored": "korridor 2: e2 e8 f2 e7 f3h e6 h7h c5v g2 b2h",
        "as a position": "korridor 2 pawns c2 / e6 fences c3h a7h / f5v g2h",
        "turned round": "korridor 2 pawns e4 / g8 fences c4v b7h / f6h h2h turn 2",
        "with one more fence": "korridor 2 pawns c2 / e6 fences c3h a7h h8h / f5v g2h",
        "a move ahead": "korridor 2 pawns b2 / e6 fences c3h a7h / f5v g2h turn 2",
    },
    WALLGO: {
        "mirrored": "wallgo show 2 pawns g1 f2 e5 b6 / f6 b2 d3 c4 walls g1n e2e e5n c3e c4n b2n",
        "a quarter turn": "wallgo 2 pawns a7 b6 e5 f2 / f6 b2 c4 d3 walls a7e b5n e5e c3n d3e b2e",
        "other colours and rules": (
            "wallgo free 2 pawns b6 f2 d3 e4 / a1 b2 c5 f6 walls a1n b2e c5n d3e e4n f2n turn 2"
        ),
        "with one more wall": WALLGO.replace("f2n", "f2n g6n"),
    },
}


@pytest.mark.parametrize("text", DISGUISES, ids=["korridor", "wallgo"])
async def test_no_disguise_gets_help_until_the_match_is_over(house, text):
    services = house.services
    match = await running(services, text)
    for name, disguise in DISGUISES[text].items():
        assert await is_refused(services, BOB, disguise), name
        assert not await is_refused(services, CAT, disguise), name
    for other in ("korridor 2:", "korridor 2: e2 e8 e3 e7 d4h", "wallgo 2: d5 d3 e4 c3 b2c2n"):
        assert not await is_refused(services, BOB, other), other
    await services.matches.resign(Caller(ANN), match.id)
    assert not await is_refused(services, BOB, text)


async def rated(services, moves):
    request = Request(game="korridor", club_id=1, opponent=Player.person(BOB), first=First.ME)
    match = await services.matches.open(Caller(ANN), request)
    match = await services.matches.accept(Caller(BOB), match.id)
    for move in moves:
        mover = Caller(match.mover.user_id)
        match = await services.matches.move(mover, match.id, match.position, move)
    return match


async def test_no_disguise_of_a_rated_board_helps_anyone(house, any_database_url):
    services = house.services
    match = await rated(services, KORRIDOR.split()[2:])
    disguises = DISGUISES[KORRIDOR] | {"a move ahead": f"{KORRIDOR} b2"}
    for name, disguise in disguises.items():
        assert await is_refused(services, CAT, disguise), name
    assert not await is_refused(services, CAT, KORRIDOR.removesuffix(" c2 g2h"))
    assert not await is_refused(services, CAT, f"{KORRIDOR} b2 e5 a2 e4 a3 d4")
    await services.matches.resign(Caller(ANN), match.id)
    assert not await is_refused(services, CAT, KORRIDOR)
    async with services.db.read() as conn:
        assert not (await conn.execute(select(guarded_boards))).all()


async def test_a_match_that_ran_before_its_board_was_kept_is_guarded_too(house):
    services = house.services
    match = await rated(services, KORRIDOR.split()[2:])
    async with services.db.write() as conn:
        await conn.execute(guarded_boards.delete())
    await services.db.commit(services.scheduler.owing(fair_play.GUARD, match.id))
    await house.clock.wait(1)
    assert await is_refused(services, CAT, KORRIDOR)


def test_boards_share_a_key_just_when_they_are_images_of_each_other():
    random, by_key = Random(1), {}
    for setup in all_setups():
        for shape in map(shape_of, random_record(setup, random).states()):
            images = images_of(shape)
            assert set(map(key_of, images)) == {key_of(shape)}
            assert by_key.setdefault(key_of(shape), images) == images
    assert len(by_key) > 100
