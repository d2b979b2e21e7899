"""Whose time counts: the services on a clock that the test moves, in one process or in two."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import Engine, event
from sqlalchemy.util import await_only

from bot.boards.surface import BoardBarred, BoardDeleted, BoardFailed, BoardGone, BoardUnusable
from bot.clocks.scopes import TOUCH_BOARD, WEB
from bot.clocks.tables import beats, pauses
from bot.matches import claims, timing
from bot.matches.model import Status
from bot.matches.parts.news import NewsKind
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure
from bot.matches.reasons import Reason
from bot.matches.requests import Request
from bot.refusals import Refused
from bot.services import Services
from bot.settings import Settings
from bot.storage import database
from bot.storage.errors import StorageError
from bot.times import DAY, HOUR, MINUTE
from engine.search.levels import Level
from tests.bot.house import ANN, BOB, CAT, DAN, SERVER, House

WEB_ANN, WEB_BOB = (replace(who, way=TOUCH_BOARD) for who in (CAT, DAN))


async def left(house):
    return timing.left(await house.match(), house.time)


async def loses_after(house, seconds, slack=0.6):
    """The first player has that long, and the loss waits two seconds for a move on its way."""
    await house.wait(seconds + 2 - 0.1)
    assert (await house.match()).status is Status.PLAYING
    await house.wait(slack)
    match = await house.match()
    assert match.player(1).departure is Departure.OUT_OF_TIME and match.result.winners == {2}


async def refusal(request):
    with pytest.raises(Refused) as caught:
        await request
    return caught.value.reason


async def move(house, who, text, **how):
    match = await house.match()
    await house.matches.move(who, match.id, match.position, text, **how)
    await house.settle()
    return await house.match()


async def on_the_web(house, clock="30s"):
    """Two players with no board, of whom the first is to move. Their stores hold two seconds."""
    request = Request(game="korridor", opponent=WEB_BOB.player, first=First.ME, clock=clock)
    house.match_id = (await house.matches.open(WEB_ANN, request)).id
    await house.matches.accept(WEB_BOB, house.match_id)
    await house.play("e2 e8")


@pytest.fixture
async def ticking(house):
    """A rated match in which Ann has 20 of her 30 seconds left."""
    await house.challenge(1, clock="30s")
    await house.play("e2 e8")
    await house.wait(10)
    return house


@pytest.fixture
async def banked(house):
    """Ann is to move, and each has 180 seconds."""
    await house.challenge(1, clock="3+2")
    await house.play("e2 e8")
    return house


@pytest.fixture
async def web(house):
    """A second process, which serves only the touch board."""
    return await House(house.clock).open(None, web=True)


async def test_a_player_who_could_move_loses_on_time(any_database_url, ticking):
    await loses_after(ticking, 20)


async def test_a_late_move_is_refused_and_ends_the_match(ticking):
    await ticking.wait(20.5)
    assert await refusal(move(ticking, ANN, "e3")) is Reason.TOO_LATE
    match = await ticking.match()
    assert match.moves == ("e2", "e8") and match.player(1).departure is Departure.OUT_OF_TIME


async def test_a_late_player_cannot_escape_by_agreeing_to_a_draw(ticking):
    match = await ticking.match()
    offered = await ticking.matches.offer(BOB, match.id, OfferKind.DRAW, match.position)
    await ticking.wait(20.5)
    answer = ticking.matches.answer(ANN, match.id, offered.offers.open[0].serial, True)
    assert await refusal(answer) is Reason.TOO_LATE
    assert (await ticking.match()).result.winners == {2}


async def test_a_move_counts_from_when_it_reached_discord(banked):
    await banked.wait(181.5)
    match = await move(banked, replace(ANN, at=banked.time - 1.75), "e3")
    assert match.clock.banks == (2.25, 180)


async def test_an_outage_is_dated_back_to_the_last_probe_that_worked(any_database_url, ticking):
    await ticking.wait(2)
    ticking.link_works = False
    await ticking.wait(45)
    assert await left(ticking) == pytest.approx(20, abs=0.6)
    ticking.link_works = True
    await ticking.wait(0.6)
    await loses_after(ticking, await left(ticking))


async def test_an_outage_that_begins_just_before_the_deadline_costs_nothing(ticking):
    await ticking.wait(19.9)
    ticking.link_works = False
    await ticking.wait(60)
    assert (await ticking.match()).status is Status.PLAYING and 0 < await left(ticking) <= 5


@pytest.mark.parametrize("jump", [HOUR, -HOUR])
async def test_a_jump_of_the_hosts_clock_costs_nothing(any_database_url, ticking, jump):
    ticking.time += jump
    await ticking.sweep()
    assert await left(ticking) == pytest.approx(20)
    assert timing.deadline(ticking.wall.shown[1]) == pytest.approx(ticking.time + 20, abs=0.01)
    await loses_after(ticking, 20)


async def test_a_clock_that_was_set_back_is_remembered_over_a_restart(ticking):
    ticking.time -= HOUR
    await ticking.sweep()
    await ticking.kill()
    ticking.time += 30
    again = await House(ticking.clock).open()
    again.match_id = ticking.match_id
    await loses_after(again, 20)


async def test_a_move_is_charged_rightly_though_the_clock_is_set_back_as_it_comes(banked):
    await banked.wait(10)
    in_hand = replace(ANN, at=banked.time)
    banked.time -= HOUR
    assert (await move(banked, in_hand, "e3")).clock.banks[0] == pytest.approx(172, abs=0.01)
    await banked.wait(10)
    banked.time -= HOUR
    assert (await move(banked, BOB, "e7")).clock.banks[1] == pytest.approx(172, abs=0.01)


@pytest.mark.parametrize("set_back", [0, HOUR])
async def test_a_move_that_comes_before_the_first_heartbeat_is_charged_rightly(banked, set_back):
    banked.time -= set_back
    await banked.sweep()
    await banked.wait(10)
    await banked.kill()
    banked.time += 60
    starting = await Services.open(Settings(), lambda: banked.time)
    moved = await starting.matches.move(ANN, banked.match_id, 3, "e3")
    await starting.close()
    assert moved.clock.banks[0] == pytest.approx(172, abs=0.6)
    again = await House(banked.clock).open()
    again.match_id = banked.match_id
    await again.wait(30)
    assert await left(again) == pytest.approx(150, abs=0.6)


async def test_stalls_of_a_second_are_not_charged_and_do_not_add_up(banked):
    for _ in range(5):
        await banked.wait(2)
        banked.time += 1.5
        await banked.sweep()
    banked.time += 8  # And the move is handled before the heartbeat notices.
    assert 170 <= (await move(banked, ANN, "e3")).clock.banks[0] - 2 <= 172.5


async def test_with_a_board_each_a_downtime_counts_once(house):
    await house.challenge(1, 2, clock="3+2")
    await house.play("e2 e8")
    await house.wait(100)
    await house.kill()
    house.time += 60
    again = await House(house.clock).open(web=True)
    again.match_id = house.match_id
    assert await left(again) == pytest.approx(80, abs=0.6)


async def test_after_downtime_the_time_counts_from_the_redraw(ticking):
    ticking.time += HOUR
    ticking.wall.broken[1] = BoardFailed("429")
    await ticking.wait(50)
    del ticking.wall.broken[1]
    while (await ticking.match()).clock.stop:
        await ticking.wait(0.25)
    assert timing.deadline(ticking.wall.shown[1]) == pytest.approx(ticking.time + 20, abs=0.3)
    await loses_after(ticking, await left(ticking))


async def test_downtime_before_the_very_first_heartbeat_is_not_charged(ticking):
    async with ticking.services.db.write() as conn:
        await conn.execute(beats.delete())
    ticking.time += HOUR
    await ticking.sweep()
    await loses_after(ticking, 30)


async def test_pauses_are_dropped_once_no_turn_needs_them(ticking):
    ticking.time += HOUR
    await ticking.sweep()
    await ticking.play("e3")
    await ticking.wait(2 * MINUTE)
    ticking.time += HOUR
    await ticking.sweep()
    async with ticking.services.db.read() as conn:
        assert all(row.until == ticking.time for row in await conn.execute(pauses.select()))


async def test_a_failing_shard_touches_nobody_on_the_touch_board(ticking, web):
    await on_the_web(web)
    ticking.link_works = False
    await loses_after(web, 30 + 2, slack=6)
    assert (await ticking.match()).status is Status.PLAYING


async def test_a_failing_proxy_touches_nobody_in_discord(ticking, web):
    await on_the_web(web)
    web.proxy_works = False
    await loses_after(ticking, 20)
    await web.wait(60)
    assert await left(web) == pytest.approx(30, abs=0.6)
    web.proxy_works = True
    await web.wait(1)
    await loses_after(web, await left(web) + 2, slack=6)


async def test_a_proxy_is_out_of_order_only_once_it_has_worked(house):
    web = House(house.clock)
    web.proxy_works = False
    await on_the_web(await web.open(None, web=True))
    await loses_after(web, 30 + 2, slack=6)


async def test_after_a_restart_pages_get_ten_seconds_and_a_dead_proxy_is_still_known(house, web):
    await on_the_web(web)
    await web.kill()
    await house.wait(20)
    again = House(house.clock)
    again.match_id, again.proxy_works = web.match_id, False
    await again.open(None, web=True)
    await again.wait(60)
    assert await left(again) == 30
    again.proxy_works = True
    await again.wait(1)
    await again.kill()
    await house.wait(20)
    third = await House(house.clock).open(None, web=True)
    third.match_id = web.match_id
    had = await left(third)
    await third.wait(12)
    assert had > 28 and await left(third) == pytest.approx(had - 2)


async def test_a_slow_line_is_forgiven_out_of_a_store(house, web):
    await on_the_web(web, "3+2")
    await web.wait(0.351)
    match = await move(web, WEB_ANN, "e3", thought=0.043)
    assert match.clock.banks[0] == pytest.approx(182 - 0.043)
    await move(web, WEB_BOB, "e7")
    await web.wait(10)
    # The store held 2 seconds, less 0.308, and has gained one more.
    match = await move(web, WEB_ANN, "e4", thought=0)
    assert match.clock.banks[0] == pytest.approx(184 - 0.043 - 10 + 2.692)


async def test_a_frozen_process_costs_only_its_own_pages_nothing(any_database_url, house, web):
    other = await House(house.clock).open(None, web=True)
    await on_the_web(other)
    await on_the_web(web)
    with web.services.presence.page(web.match_id, [WEB_ANN.user_id]):
        await web.wait(10)
        assert await other.services.presence.is_there(web.match_id, WEB_ANN.user_id)
        await other.play("e3")
        web.is_frozen = True
        await house.wait(60)
        assert (await other.match()).result.winners == {1}
        assert not await other.services.presence.is_there(web.match_id, WEB_ANN.user_id)
        web.is_frozen = False
    await house.wait(0.5)
    assert await left(web) == pytest.approx(20, abs=1)
    await loses_after(web, await left(web) + 2)


@pytest.mark.parametrize("any_database_url", ["postgres"], indirect=True)
@pytest.mark.parametrize("after", ["SELECT beats", "INSERT INTO pauses", "UPDATE beats"])
async def test_a_process_that_freezes_within_a_heartbeat_stops_no_clock_of_another(
    any_database_url, ticking, web, after
):
    def freeze(_conn, _cursor, statement, *_rest):
        if asyncio.current_task() is beat and statement.startswith(after) and not froze:
            froze.append(asyncio.create_task(ticking.wait(10)))
            await_only(froze[0])

    web.is_frozen, froze = True, []
    ticking.time += 5
    beat = asyncio.create_task(web.services.heartbeat.beat())
    event.listen(Engine, "after_cursor_execute", freeze)
    try:
        await beat
    finally:
        event.remove(Engine, "after_cursor_execute", freeze)
    await ticking.wait(1)
    assert froze and await left(ticking) == pytest.approx(9, abs=1.1)


async def test_a_frozen_shard_costs_its_players_nothing(any_database_url, house):
    await house.kill()
    even, odd = [await House(house.clock).open((part, 2)) for part in (0, 1)]
    await odd.challenge(1, clock="30s")
    await odd.play("e2 e8")
    odd.is_frozen = True
    await even.wait(60)
    odd.is_frozen = False
    await even.wait(0.1)
    await loses_after(odd, 29.9, slack=1)


async def test_a_board_found_barred_at_the_deadline_stops_the_clock(ticking):
    ticking.wall.broken[1] = BoardBarred("locked")
    await ticking.wait(120)
    match = await ticking.match()
    assert match.status is Status.PLAYING and await left(ticking) == 30


async def test_a_deleted_board_stops_no_clock(ticking):
    async def check(_board):
        raise BoardDeleted

    ticking.wall.check, ticking.wall.show = check, lambda board, _match: asyncio.sleep(0, 555)
    await loses_after(ticking, 20)


async def lose_the_board(house, how=BoardGone, clock="30s", told=()):
    """Ann and Bob each have a board of their own, and hers goes when she is to move."""

    async def add(conn, match):
        for place, who in enumerate((ANN, BOB), 1):
            await house.board_in(place, user_id=who.user_id)(conn, match)

    request = Request(
        game="korridor", club_id=SERVER, opponent=BOB.player, first=First.ME, clock=clock
    )
    house.match_id = (await house.matches.open(ANN, request, add)).id
    await house.matches.accept(BOB, house.match_id)
    await house.play("e2")
    house.wall.broken[1], house.wall.within_reach = how("lost"), set(told)
    await house.play("e8")


@pytest.mark.parametrize(
    ("clock", "seconds", "sweep_seconds"), [("30s", 600, 5), ("1d", 3 * DAY, HOUR)]
)
async def test_whoever_deletes_their_own_place_loses_to_a_claim(house, clock, seconds):
    await lose_the_board(house, clock=clock)
    await house.wait(seconds - 1)
    assert await refusal(house.matches.claim(BOB, house.match_id, True)) is Reason.NOTHING_TO_CLAIM
    await house.wait(2)
    assert (2, NewsKind.MAY_CLAIM) in house.wall.news
    assert await refusal(house.matches.claim(ANN, house.match_id, False)) is Reason.NOTHING_TO_CLAIM
    match = await house.matches.claim(BOB, house.match_id, True)
    assert match.player(1).departure is Departure.OUT_OF_TIME and match.result.ratings


@pytest.mark.parametrize("is_told", [False, True])
async def test_whoever_could_take_the_place_away_can_claim_only_from_one_who_was_told(
    house, is_told
):
    house.wall.rulers.add((1, BOB.user_id))
    await lose_the_board(house, told=[ANN.user_id] * is_told)
    await house.wait(601)
    if is_told:
        assert (await house.matches.claim(BOB, house.match_id, True)).result.winners == {2}
    else:
        assert await refusal(house.matches.claim(BOB, house.match_id, True)) is Reason.NOT_TOLD
        closed = await house.matches.claim(BOB, house.match_id, False)
        assert closed.status is Status.CLOSED and not closed.result.ratings


async def test_stops_add_up_and_downtime_is_no_part_of_them(house):
    await lose_the_board(house, BoardBarred)
    await house.wait(400)
    house.time += HOUR
    await house.sweep()
    await house.play("e3 e7")
    await house.wait(199)
    assert not (await house.match()).clock.stop.is_overdue
    await house.wait(2)
    assert (await house.match()).clock.stop.is_overdue


async def test_a_servers_outage_gives_nobody_a_claim(house):
    await lose_the_board(house, BoardUnusable, told=[ANN.user_id])
    await house.wait(700)
    assert await refusal(house.matches.claim(BOB, house.match_id, False)) is Reason.NOTHING_TO_CLAIM
    assert await left(house) == 30 and not house.wall.told


@pytest.mark.parametrize("sweep_seconds", [HOUR])
async def test_a_claim_that_nobody_makes_ends_with_no_result(house):
    await lose_the_board(house)
    await house.wait(3 * DAY)
    assert (await house.match()).status is Status.PLAYING
    await house.wait(601)
    assert (await house.match()).result.ending is MatchEnding.UNREACHABLE


async def test_a_place_that_is_hidden_from_one_player_stops_their_clock_until_it_shows(ticking):
    ticking.wall.hidden.add((1, ANN.user_id))
    await ticking.wait(120)
    assert (await ticking.match()).clock.stop.is_lost and ticking.wall.told == [1]
    ticking.wall.hidden.clear()
    while (await ticking.match()).clock.stop:
        await ticking.wait(0.25)
    assert await left(ticking) > 29
    await loses_after(ticking, await left(ticking))


@pytest.mark.parametrize("sweep_seconds", [HOUR])
async def test_a_game_against_the_ai_with_no_clock_closes_with_no_result(house):
    request = Request(game="korridor", ai=Level.EASY, first=First.ME)
    house.match_id = (await house.matches.open(ANN, request, house.board_in(1))).id
    await house.play("e2")
    await house.wait(3 * DAY + 3)
    match = await house.match()
    assert match.result.ending is MatchEnding.ABANDONED and match.result.practice is None


async def test_a_whole_game_clock_starts_once_everyone_has_moved(house):
    await house.challenge(1, clock="3+2")
    await house.wait(80)
    assert (await house.play("e2 e8")).clock.banks == (180, 180)
    await house.wait(100)
    await house.play("e3")
    await house.wait(5)
    assert (await house.play("e7")).clock.banks == (82, 177)
    await loses_after(house, 82)


async def test_a_takeback_before_the_next_heartbeat_pays_for_no_outage(banked):
    match = await banked.match()
    offered = await banked.matches.offer(BOB, match.id, OfferKind.TAKEBACK, match.position)
    banked.time += HOUR
    agreed = await banked.matches.answer(ANN, match.id, offered.offers.open[0].serial, True)
    assert (agreed.moves, agreed.clock.banks[:1]) == (("e2",), (180,))


async def test_a_no_show_closes_the_match_without_a_result(house):
    await house.challenge(1, clock="3+2")
    await house.play("e2")
    await house.wait(95)
    match = await house.match()
    assert match.result.ending is MatchEnding.NOT_BEGUN and not match.result.ratings


async def test_the_tv_clock_moves_twice_for_a_late_player_and_then_they_lose(house):
    await house.challenge(1, game="wallgo", clock="tv")
    await house.play("d5 d3 e4 c3")
    for turn in (5, 7):
        await house.wait(93)
        match = await house.match()
        assert len(match.moves) == turn and match.moves[-1][:2] == match.moves[-1][2:4]
        await house.play(str(match.state.legal_moves()[0]))
    assert house.wall.news.count((1, NewsKind.MOVED_FOR)) == 2
    await loses_after(house, 90)


async def test_many_short_stops_cannot_put_off_the_claim(house):
    await lose_the_board(house, BoardBarred)
    services, waited = house.services, 0
    while not claims.may_claim(await house.match(), 2):
        assert waited < 12 * MINUTE
        for broken, seconds in (({}, 0.5), ({1: BoardBarred("locked")}, 55)):
            house.wall.broken = broken
            await services.timekeeper.recheck((await services.boards.of_match(house.match_id))[0])
            await house.wait(seconds)
        waited += 55
    assert waited >= 10 * MINUTE


async def test_a_player_is_told_of_their_stop_even_if_the_bot_is_killed_first(house):
    house.wall.point_elsewhere = lambda *_: house._sleep(DAY)
    await lose_the_board(house)
    await house.kill()
    del house.wall.point_elsewhere
    await house.open()
    await house.wait(11 * MINUTE)
    assert house.wall.told == [1] and claims.may_claim(await house.match(), 2)


async def test_a_board_that_is_deleted_while_it_is_drawn_is_posted_again(house):
    await house.challenge(1, clock="30s")
    await house.play("e2")

    async def show_and_be_deleted(board, match):
        del house.wall.show
        await house.services.delivery.repost(1, [board.message_id])
        house.wall.shown.clear()
        return board.message_id

    house.wall.show = show_and_be_deleted
    await house.play("e8")
    assert house.wall.shown[1].moves == ("e2", "e8")


async def test_a_move_by_another_way_is_not_late_if_the_usual_one_has_just_failed(house, web):
    await on_the_web(house)
    await house.wait(29.6)
    # Its probe has yet to time out.
    web.services.heartbeat.probes.served[WEB].probe = lambda _thorough: web._sleep(DAY)
    await house.wait(3)
    assert (await move(house, CAT, "e3")).moves[-1] == "e3"


async def test_a_process_that_freezes_in_a_transaction_lets_go_of_the_match(
    postgres_url, monkeypatch
):
    monkeypatch.setattr(database, "FROZEN_SECONDS", 1)
    house = await House(database_url=postgres_url).open()
    await house.challenge(1, clock="30s")
    store = house.services.store
    with pytest.raises(StorageError):
        async with store.db.write() as frozen:
            await store.hold(frozen, await house.match())
            await house.play("e2")
    assert (await house.match()).moves == ("e2",)
    await house.services.close()


async def test_slow_heartbeats_after_a_stall_do_not_begin_another_pause(banked, monkeypatch):
    db, had = banked.services.db, await left(banked)

    def distant(run):
        async def slowly(*queries, **options):
            if banked.services.heartbeat._beating.locked():
                await banked._sleep(0.09)
            return await run(*queries, **options)

        return slowly

    banked.time += 5
    with monkeypatch.context() as patch:
        for name in ("fetch", "commit"):
            patch.setattr(db, name, distant(getattr(db, name)))
        await banked.wait(30)
    await banked.wait(1)
    assert had - await left(banked) > 29


async def test_a_dead_link_is_noticed_on_a_host_that_keeps_stalling(banked):
    async def times_out_in_a_stall(_thorough):
        await banked._sleep(1)
        banked.time += 2
        return False

    had = await left(banked)
    [link] = banked.services.heartbeat.probes.served.values()
    link.probe = times_out_in_a_stall
    await banked.wait(30)
    assert await left(banked) >= had


async def test_a_frozen_page_loses_nothing_when_the_proxy_fails_too(house, web):
    other = await House(house.clock).open(None, web=True)
    await on_the_web(house, clock="3+2")
    with web.services.presence.page(house.match_id, [CAT.user_id]):
        await house.wait(10)
        had, web.is_frozen = await left(house), True
        await house.wait(20)
        other.proxy_works = False
        await house.wait(20)
        web.is_frozen, other.proxy_works = False, True
        await house.wait(2)
        assert await left(house) == pytest.approx(had - 2, abs=1.1)


async def test_after_downtime_the_boards_are_not_all_sent_at_once(house):
    for number in range(1, 61):
        host, guest = (replace(ANN, user_id=100 * seat + number) for seat in (1, 2))
        request = Request(game="korridor", club_id=SERVER, opponent=guest.player, clock="5m")
        lobby = await house.matches.open(host, request, house.board_in(number))
        await house.matches.accept(guest, lobby.id)
    await house.wait(2)
    await house.kill()
    house.time += HOUR
    show, sending, most = house.wall.show, set(), 0

    async def slowly(board, match):
        nonlocal most
        sending.add(board.id)
        most = max(most, len(sending))
        await asyncio.sleep(0.2)
        sending.remove(board.id)
        return await show(board, match)

    house.wall.show = slowly
    await house.open()
    await house.wait(1)
    assert 0 < most < 40 and len(house.wall.shown) == 60
