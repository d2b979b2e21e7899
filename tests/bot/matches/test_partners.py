"""Pairs on the services: whom a block keeps apart, and who may come back."""

import pytest

from bot.matches.model import Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First, SideKind
from bot.matches.reasons import Reason
from bot.matches.requests import Request
from bot.refusals import Refused
from bot.tournaments.model import Format
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER
from tests.bot.tournaments.test_running import HOST, Hall


async def gathered(house):
    """Ann and Cat against Bob and Dan."""
    request = Request(
        game="korridor", club_id=SERVER, side=SideKind.PAIR, first=First.ME, clock="5m"
    )
    house.match_id = (await house.matches.open(ANN, request, house.board_in(1))).id
    for who in (BOB, CAT, DAN):
        await house.matches.join(who, house.match_id)
    return house.match_id


async def refusal(call):
    with pytest.raises(Refused) as caught:
        await call
    return caught.value.reason


@pytest.mark.parametrize("other", [CAT, DAN], ids=["a partner", "an opponent"])
async def test_a_block_keeps_two_out_of_one_lobby_and_one_rematch(house, other):
    matches, blocking, number = house.matches, house.services.blocking, await gathered(house)

    async def unblock():
        [block] = await house.services.blocks.of_user(ANN.user_id)
        await house.services.blocks.remove(ANN.user_id, block)

    await blocking.block_player(ANN, other.player)
    for team in (1, 2):
        assert await refusal(matches.join(other, number, team)) is Reason.BLOCKED
    await unblock()
    await matches.join(other, number)
    await matches.start(ANN, number)
    await house.play("e2 e8")
    for who in (BOB, DAN):
        await matches.resign(who, number)

    for who in (BOB, ANN):
        match = await matches.offer(who, number, OfferKind.REMATCH, 0)
    await blocking.block(ANN, number, match.chair_of(other.user_id))
    assert not (await house.match()).offers.open
    [offer] = (await matches.offer(BOB, number, OfferKind.REMATCH, 0)).offers.open
    for who in (ANN, other):
        assert await refusal(matches.answer(who, number, offer.serial, True)) is Reason.BLOCKED


async def test_a_match_outlasts_a_block_but_nobody_comes_back_past_one(house):
    matches, number = house.matches, await gathered(house)
    await matches.start(ANN, number)
    await matches.leave_pair(CAT, number)
    await house.services.blocking.block_player(ANN, CAT.player)
    assert (await house.play("e2 e8")).status is Status.PLAYING
    assert await refusal(matches.rejoin(CAT, number)) is Reason.BLOCKED


async def test_only_ones_own_tournament_game_bars_the_way_back(house):
    matches, number, hall = house.matches, await gathered(house), Hall(house)
    await matches.start(ANN, number)
    for who in (CAT, DAN):
        await matches.leave_pair(who, number)
    await house.play("e2 e8")
    await hall.open(0, begin=False, format=Format.ARENA)
    for who in (DAN, HOST.caller):
        await hall.service.join(who, hall.id)
    await hall.service.start(HOST, hall.id)
    await house.wait(10)
    [table] = await hall.games()

    assert await refusal(matches.rejoin(DAN, number)) is Reason.IN_A_LIVE_GAME
    assert (await matches.rejoin(CAT, number)).is_played_by(CAT.user_id)
    await matches.resign(DAN, table.id)
    await hall.service.leave(DAN, hall.id)
    assert (await matches.rejoin(DAN, number)).is_played_by(DAN.user_id)
