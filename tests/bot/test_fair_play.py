"""The guard against help in a running match, asked directly."""

import pytest

from bot.coach import fair_play
from bot.matches.parts.options import First
from bot.matches.parts.seats import Player
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.refusals import Refused
from engine.record import read_record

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
    answers = []
    for check in (fair_play.check_may_study, fair_play.check_may_analyse):
        try:
            await check(services.store, user_id, list(read_record(text).states()))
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
