import asyncio
import random
from collections import Counter
from dataclasses import replace

import pytest

from bot.accounts.preferences import ServerPreferences
from bot.clocks.controls import CLOCKS
from bot.clocks.scopes import TOUCH_BOARD
from bot.matches import lobby
from bot.matches.model import Status
from bot.matches.parts.news import NewsKind
from bot.matches.parts.options import Options
from bot.matches.parts.origin import Seek, Source
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from bot.matches.service import Caller
from bot.refusals import Refused
from bot.seeks import rules
from bot.seeks.reasons import SeekReason
from bot.seeks.service import Wish
from bot.times import DAY
from tests.bot.house import ANN, BOB, CAT, House


async def seek(house, who, server=7, channel=None, **wish):
    wish = Wish(**{"game": "korridor", "clock": "90s", "club_id": server, **wish})
    board = house.board_in(channel or who.user_id, club_id=server, user_id=who.user_id)
    found = await house.seeks.open(who, wish, board)
    await house.settle()
    return found.match


def waiting(number, rating, since=0, server=None, anywhere=True, clock="90s"):
    options = Options("korridor", 2, clock=CLOCKS[clock])
    draft = lobby.draft(server, options, [Player.person(number, "x")], since, Source.SEEK)
    return replace(draft, id=number).with_seek(Seek(anywhere, rating, "x", since))


def test_the_nearest_rating_comes_first_and_the_reach_grows():
    mine, far, near = waiting(1, 1000), waiting(2, 1500), waiting(3, 900)
    assert rules.nearest(mine, [far, near], (), 60) is near
    assert rules.nearest(mine, [far], (), 29) is None
    assert rules.nearest(mine, [far], (), 30) is far


@pytest.mark.parametrize("seed", range(20))
def test_pairs_are_apart_suit_each_other_and_leave_none_that_would(seed):
    rng = random.Random(seed)
    seeks = [
        waiting(
            number,
            rng.randint(600, 1800),
            rng.randint(0, 60),
            rng.choice([7, 8, 9]),
            rng.random() < 0.5,
            rng.choice(["90s", "3+2"]),
        )
        for number in range(1, 40)
    ]
    blocked = {frozenset(rng.sample(range(1, 40), 2)) for _ in range(100)}
    pairs = rules.pairs(seeks, blocked, 60)
    paired = [seek.id for pair in pairs for seek in pair]
    assert pairs and len(paired) == len(set(paired))
    for one, other in pairs:
        assert one.options == other.options and frozenset({one.id, other.id}) not in blocked
        assert one.club_id == other.club_id or (one.seek.anywhere and other.seek.anywhere)
    rest = [seek for seek in seeks if seek.id not in paired]
    assert not any(rules.nearest(seek, rest, blocked, 60) for seek in rest)


async def test_only_the_same_game_clock_and_server_meet(house):
    await seek(house, ANN)
    for other in ({"game": "wallgo"}, {"clock": "3+2"}, {"server": 8, "anywhere": True}):
        assert (await seek(house, BOB, **other)).status is Status.LOBBY
    assert len(await house.seeks.waiting()) == 2
    match = await seek(house, BOB, game=None, clock=None, anywhere=True)
    assert match.status is Status.PLAYING and match.club_id == 7 and match.rated
    assert not await house.seeks.waiting()


async def test_strangers_get_their_own_boards_and_no_nicknames(house):
    await house.services.accounts.of_discord_user(ANN.user_id, "Ann Smith")
    await seek(house, Caller(ANN.user_id, "[Guild] ann"), anywhere=True)
    match = await seek(house, BOB, server=8, anywhere=True)
    boards = await house.services.boards.of_match(match.id)
    assert {(b.place.club_id, b.user_id) for b in boards} == {(7, ANN.user_id), (8, BOB.user_id)}
    match = await house.matches.say(Caller(ANN.user_id, "[Guild] ann"), match.id, "hello")
    assert match.club_id is None and {p.name for p in match.players} == {"Ann Smith", "bob"}


async def test_someone_who_has_waited_confirms_first(house):
    old = await seek(house, ANN)
    await house.wait(65)
    assert (await seek(house, BOB)).status is Status.LOBBY
    assert house.wall.news == [(ANN.user_id, NewsKind.OPPONENT_FOUND)]
    assert (await seek(house, CAT)).seek.partner_id is None
    await house.wait(40)
    match = (await house.seeks.confirm(ANN, old.id)).match
    assert {player.name for player in match.players} == {"ann", "bob"}
    assert match.clock.began_at == house.time


async def test_someone_who_has_gone_is_dropped_and_the_other_goes_on(house):
    old = await seek(house, ANN)
    await house.wait(65)
    await seek(house, BOB)
    await house.wait(50)
    assert (await house.seeks.confirm(ANN, old.id)).match.result.ending is MatchEnding.EXPIRED
    assert (await seek(house, CAT)).status is Status.PLAYING


async def test_a_live_seek_expires_soon_and_a_slow_one_waits(house):
    await seek(house, ANN)
    await seek(house, ANN, clock="1d")
    await house.wait(605)
    [slow] = await house.seeks.waiting()
    await house.services.store.change(
        slow.id, lambda m, now: replace(m, clock=m.clock.shifted(-3 * DAY))
    )
    await house.wait(5)
    assert (await seek(house, BOB, clock="1d")).status is Status.PLAYING


async def test_blocks_and_closed_servers_are_kept_apart(house):
    await house.services.blocks.add(BOB.user_id, ANN.user_id, ANN.name)
    anns = await seek(house, ANN, anywhere=True)
    await seek(house, BOB)
    await house.wait(10)
    assert len(await house.seeks.waiting()) == 2
    with pytest.raises(Refused):
        await house.seeks.take(BOB, anns.id)
    await house.services.preferences.save(7, ServerPreferences(plays_anywhere=False))
    assert (await seek(house, CAT, server=8, anywhere=True)).status is Status.LOBBY
    with pytest.raises(Refused) as caught:
        await seek(house, ANN, anywhere=True)
    assert caught.value.reason is SeekReason.SERVER_KEEPS_OUT


@pytest.mark.parametrize(("clock", "left"), [("3+2", 1), ("off", 1), ("1d", 2)])
async def test_a_live_seek_closes_when_its_owner_starts_a_live_game(
    any_database_url, house, clock, left
):
    await seek(house, ANN)
    slow = await seek(house, ANN, clock="1d")
    await house.challenge(5, clock=clock)
    waiting = await house.seeks.waiting()
    assert len(waiting) == left and waiting[-1].id == slow.id


async def test_nobody_on_a_live_clock_is_paired_even_before_their_seek_is_closed(house):
    anns = await seek(house, ANN)
    house.services.store.followers.remove(house.seeks.follow)
    await house.challenge(5, clock="3+2")
    with pytest.raises(Refused, match="CLOSED"):
        await house.seeks.take(CAT, anns.id)
    with pytest.raises(Refused, match="PLAYING"):
        await seek(house, BOB)
    assert not await house.seeks.waiting()
    assert (await seek(house, BOB, clock="1d")).status is Status.LOBBY


@pytest.mark.parametrize(("clock", "waited"), [("90s", 0), ("90s", 65), ("1d", 0)])
async def test_taps_that_come_together_take_a_seek_once(house, clock, waited):
    anns = await seek(house, ANN, clock=clock)
    await house.wait(waited)
    taps = (house.seeks.take(who, anns.id) for who in (BOB, BOB, CAT))
    first, second, third = await asyncio.gather(*taps, return_exceptions=True)
    assert first.match.id == second.match.id and third.reason is SeekReason.TAKEN
    for who, count in ((BOB, 1), (CAT, 0)):
        assert len(await house.services.history.open_matches(who.user_id)) == count


async def test_a_seeker_on_the_touch_board_is_paired_only_while_their_page_is_open(house):
    page = house.services.presence.page
    wish = Wish(game="korridor", clock="90s", anywhere=True)
    anns = (await house.seeks.open(replace(ANN, way=TOUCH_BOARD), wish)).match
    bobs = await seek(house, BOB, anywhere=True)
    await house.wait(65)
    assert [each.seek.partner_id for each in await house.seeks.waiting()] == [None, None]
    with page(anns.id, [ANN.user_id]):
        await house.wait(6)
        assert (await house.seeks.waiting())[0].seek.confirm_by
        await house.seeks.confirm(ANN, anns.id)
    assert (await house.seeks.confirm(BOB, bobs.id)).match.seek.partner_id is None
    with page(anns.id, [ANN.user_id]):
        await house.wait(6)
    assert await house.services.store.of_user(ANN.user_id, [Status.PLAYING])


@pytest.fixture
def patience(monkeypatch):
    """SQLite keeps no queue between processes, so in a flood one may wait out all of the other."""
    monkeypatch.setattr("bot.storage.database.LOCKED_FILE_SECONDS", 60)


@pytest.mark.usefixtures("patience")
async def test_200_seeks_at_once_in_two_processes_are_each_paired_once(any_database_url, house):
    other = await House(house.clock).open()
    wish = Wish(game="korridor", clock="90s", anywhere=True)
    found = await asyncio.gather(
        *((house, other)[n % 2].seeks.open(Caller(n, "x"), wish) for n in range(1, 201))
    )
    await house.wait(5)
    assert len(found) == 200 and not await house.seeks.waiting()
    store = house.services.store
    playing = Counter([len(await store.of_user(n, [Status.PLAYING])) for n in range(1, 201)])
    assert playing == {1: 200}
