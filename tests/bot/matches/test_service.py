import asyncio
import subprocess
import sys

import pytest
from sqlalchemy import select

from bot.accounts.blocks import BlockRefusal
from bot.matches import codec, invitations, phrases
from bot.matches.model import Status
from bot.matches.parts.offers import OfferKind
from bot.matches.reasons import Reason
from bot.matches.requests import Request
from bot.matches.service import Caller
from bot.matches.tables import matches
from bot.refusals import Refused
from bot.storage.documents import NewerDocument
from tests.bot.house import ANN, BOB, CAT

RACE = "e2 d9 e3 d8 e4 d7 e5 d6 e6 d5 e7 d4 e8 d3 e9"

WITHOUT_DISCORD = """
import asyncio, random, sys
sys.modules["discord"] = None
from tests.bot.house import House

async def main():
    house = await House().open()
    for game in ("wallgo", "korridor"):
        await house.challenge(game=game)
        match, rng = await house.match(), random.Random(1)
        while match.turn:
            match = await house.play(str(rng.choice(match.state.legal_moves())))
        print(match.status, len(match.result.ratings))
    await house.services.close()

asyncio.run(main())
"""


def test_whole_matches_are_played_where_discord_cannot_be_imported():
    done = subprocess.run([sys.executable, "-c", WITHOUT_DISCORD], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["finished 2", "finished 2"], done.stderr


async def refusal(work):
    with pytest.raises(Refused) as caught:
        await work
    return caught.value.reason


async def test_a_request_that_arrives_twice_is_acted_on_once(any_database_url, house):
    who = Caller(ANN.user_id, "ann", cause=5)
    twice = [house.matches.open(who, Request(game="korridor", club_id=7)) for _ in range(2)]
    first, second = await asyncio.gather(*twice)
    assert first.id == second.id
    await house.challenge()
    moves = [house.matches.move(who, house.match_id, 1, "e2") for _ in range(2)]
    assert [match.moves for match in await asyncio.gather(*moves)] == [("e2",), ("e2",)]


async def test_a_match_of_a_newer_release_is_left_alone(any_database_url, house):
    await house.challenge(1, clock="30s")
    await house.play("e2 e8")
    db, newer = house.services.db, f'{{"v":{codec.FORMAT.version + 1},"crowd":true,'
    async with db.write() as conn:
        ours = await conn.scalar(select(matches.c.details))
        theirs = newer + ours.partition(",")[2]
        await conn.execute(matches.update().values(details=theirs))
    with pytest.raises(NewerDocument, match="left alone"):
        await house.matches.move(ANN, house.match_id, 3, "e3")
    await house.wait(60)
    async with db.write() as conn:
        assert await conn.scalar(select(matches.c.details)) == theirs
        await conn.execute(matches.update().values(details=ours))
    # Its deadline was kept for a process that can read it.
    await house.wait(60)
    assert (await house.match()).result.winners == {2}


@pytest.mark.parametrize(
    "typed", ["{}", "/accept code:{}", "`{}` ", "join me! {} (it expires)", "lower", "wide"]
)
async def test_an_invitation_seats_whoever_brings_its_code(house, typed):
    lobby = await house.matches.open(ANN, Request(game="wallgo", by_code=True))
    code = invitations.code(lobby)
    wide = "".join(chr(ord(char) + 0xFEE0) for char in code)
    text = {"lower": code.lower().replace("-", " "), "wide": wide}.get(typed, typed.format(code))
    joined = await house.matches.use_invitation(BOB, text)
    assert [player.name for player in joined.players].count("bob") == 1


async def test_a_wrong_code_or_the_wrong_friend_gets_no_seat(house):
    request = Request(game="korridor", opponent=BOB.player, by_code=True)
    lobby, use = await house.matches.open(ANN, request), house.matches.use_invitation
    plain = await house.matches.open(ANN, Request(game="korridor", club_id=7))
    assert await refusal(use(BOB, "hello")) is Reason.NOT_A_CODE
    for match_id in (lobby.id, plain.id, 999):
        assert await refusal(use(BOB, f"{match_id}-AAAAAAAA")) is Reason.NO_SUCH_INVITATION
    assert await refusal(use(CAT, invitations.code(lobby))) is Reason.NOT_CHALLENGED
    match = await use(BOB, invitations.code(lobby))
    assert match.status is Status.PLAYING and not match.rated


async def test_phrases_are_few_and_fade(house):
    await house.challenge()
    say, match_id = house.matches.say, house.match_id
    await say(ANN, match_id, "hello")
    match = await say(ANN, match_id, "luck")
    assert [said.phrase for said in phrases.fresh(match)] == ["luck"]
    assert await refusal(say(ANN, match_id, "oops")) is Reason.SAID_ENOUGH
    assert await refusal(say(BOB, match_id, "my own words")) is Reason.NO_SUCH_PHRASE
    assert await refusal(say(CAT, match_id, "hello")) is Reason.ONLY_WATCHING
    assert phrases.fresh(await house.play("e2"))
    assert not phrases.fresh(await house.play("e8"))


async def test_a_block_ends_talk_rematches_and_challenges_both_ways(house):
    await house.challenge()
    await house.play(RACE)
    matches, match_id = house.matches, house.match_id
    assert await refusal(house.services.blocking.block(CAT, match_id, 1)) is Reason.ONLY_WATCHING
    assert (
        await refusal(house.services.blocking.block(ANN, match_id, 1)) is BlockRefusal.CANNOT_BLOCK
    )
    await house.services.blocking.block(ANN, match_id, 2)
    for who, other in ((ANN, BOB), (BOB, ANN)):
        challenge = Request(game="wallgo", club_id=7, opponent=other.player)
        assert await refusal(matches.say(who, match_id, "bye")) is Reason.BLOCKED
        assert await refusal(matches.offer(who, match_id, OfferKind.REMATCH, 0)) is Reason.BLOCKED
        assert await refusal(matches.open(who, challenge)) is Reason.BLOCKED
    [block_id] = await house.services.blocks.of_user(ANN.user_id)
    await house.services.blocks.remove(BOB.user_id, block_id)
    assert await refusal(matches.say(BOB, match_id, "bye")) is Reason.BLOCKED
    await house.services.blocks.remove(ANN.user_id, block_id)
    assert (await matches.say(BOB, match_id, "bye")).feed.said
