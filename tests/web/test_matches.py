"""What the page can do with a match, through its socket."""

from itertools import pairwise
from random import Random

import pytest
from playwright.async_api import expect

from bot.clocks.scopes import TOUCH_BOARD
from bot.devtools.simulation.host import until
from bot.i18n import speaking
from bot.matches import lobby, one_device
from bot.matches.parts.options import First, Options
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Departure, RollCall
from bot.matches.service import Caller
from bot.services import Services
from bot.settings import Settings
from bot.web.common.positions import movers, position_view
from engine.korridor.moves import ALL_FENCES
from engine.registry import all_setups
from tests.engine.games import random_game
from tests.web.browsing import button, moves_shown


@pytest.mark.parametrize("setup", all_setups(), ids=str)
def test_a_view_agrees_with_the_rules(setup):
    states = list(random_game(setup, 3).states())
    assert movers(setup, len(states) - 1) == [state.turn for state in states[:-1]]
    for state in Random(1).sample(states, 12):
        with speaking("ko"):
            view = position_view(state, playable=True)
        assert sorted(view["legal"]) == sorted(map(str, state.legal_moves()))
        if "refused" in view:
            explained = {fence for fences in view["refused"].values() for fence in fences}
            assert explained == set(map(str, ALL_FENCES)) - set(view["legal"])
        if view["last"] and (path := view["last"]["path"]):
            assert path[-1] in view["pawns"][state.last_mover - 1]
            for one, other in pairwise(path):
                assert abs(ord(one[0]) - ord(other[0])) + abs(int(one[1]) - int(other[1])) == 1


async def test_a_lobby_mixes_people_friends_and_allied_ais(served, shared_worker):
    ann = await served.guest("ann")
    served.match_id = await ann.open("wallgo")
    page = await ann.watch(served.match_id)
    options = {"rules": "free", "switches": {"breaker": False}, "clock": "tv", "first": "me"}
    assert await page.ask("configure", **options) is None
    assert "clock" in await page.ask("configure", clock="never")
    assert await page.ask("configure", handicap="0") is None  # It leaves the others as they are.
    kept = (await served.stored()).options
    assert (kept.rules, kept.first, kept.clock.plays_on) == ("free", "me", True)
    assert await page.ask("add-friend", name="bob") is None
    await page.until(lambda: page.view["you"] == [1, 2])
    for level in ("easy", "2"):
        assert await page.ask("add-ai", level=level) is None
    assert await page.ask("add-friend", name="cat") == "Every seat is taken."
    assert await page.ask("ally", seats=[3, 4]) is None
    assert await page.ask("start") is None
    for move in ("a1", "a2"):
        assert await page.move(move) is None
    await page.until(lambda: len(page.view["moves"]) == 4)
    match = await served.stored()
    assert (str(match.setup), match.seats.allies, match.rated) == ("wallgo free 4", {3, 4}, False)


async def test_on_one_device_nobody_has_to_be_asked(served):
    ann = await served.guest("ann")
    served.match_id = await ann.open("korridor", friends=[""])
    page = await ann.watch(served.match_id)
    for move in ("e2", "e8", "e3"):
        await page.move(move)
    assert await page.ask("offer", kind="takeback", position=page.view["counter"]) is None
    assert page.view["moves"] == ["e2", "e8"]
    assert await page.ask("resign", seat=2) is None
    assert page.view["result"]["ending"] == "Player 2 resigned."

    second = await ann.open("wallgo", players=3, friends=["bob"])
    assert await (await ann.watch(second)).ask("leave", seat=1) is None
    assert (await served.stored(second)).status == "closed"


async def test_friends_and_an_ai_play_on_at_a_device_whose_owner_resigned(
    served, browser, shared_worker
):
    page = await browser.page(served.address)
    await button(page, "Korridor").tap()
    await page.get_by_text("Options").tap()
    await page.get_by_label("4", exact=True).tap()
    await button(page, "On this device").tap()
    await page.get_by_role("combobox", name="Player 3").select_option("easy")
    await button(page, "Start").tap()
    for name, count in (("e2", 1), ("b5", 3), ("h5", 4)):
        await page.locator(f'.squares .target[data-key="{name}"]').tap()
        await moves_shown(page, count)
    await button(page, "More").tap()
    await button(page, "Resign").tap()
    await button(page, "Resign").tap()
    await page.get_by_text("Guest resigned. The AI moves in their place.").wait_for()
    await moves_shown(page, 5)
    await button(page, "Take back").tap()
    await moves_shown(page, 3)
    await button(page, "More").tap()
    await button(page, "Offer draw").tap()
    await page.locator(".scorecard").wait_for()
    assert (await served.stored(1)).player(3).is_machine


async def test_a_second_tap_on_take_back_is_refused(served, monkeypatch):
    monkeypatch.setattr(one_device, "DOUBLE_TAP_SECONDS", 600)  # However slow the machine is.
    ann = await served.guest("ann")
    page = await ann.watch(await ann.open("korridor", friends=[""]))
    for move in ("e2", "e8", "e3"):
        await page.move(move)
    assert await page.ask("offer", kind="takeback", position=page.view["counter"]) is None
    assert "already" in await page.ask("offer", kind="takeback", position=page.view["counter"])
    assert page.view["moves"] == ["e2", "e8"]


async def test_whoever_comes_to_a_full_lobby_is_told(served, browser):
    ann = await served.guest("ann")
    match_id = await ann.open("korridor", players=2)
    assert await (await ann.watch(match_id)).ask("add-ai", level="easy") is None
    key = (await ann.post(f"matches/{match_id}/key"))["key"]
    page = await browser.page(f"{served.address}/m/{match_id}#key={key}")
    await expect(page.get_by_text("Every seat is taken. Stay to watch")).to_be_visible()


async def test_clocks_run_out_but_not_while_the_server_is_down(served):
    ann, bob = await served.table(clock="30s", record="korridor 2:")
    await ann.move("e2")
    await bob.until(lambda: bob.view["ticking"] == 2)
    await bob.move("e8")
    await served.stop()
    served.ahead += 600
    await served.start()
    ann = await served.ann.watch(served.match_id)
    assert ann.view["ticking"] is None and ann.view["players"][0]["seconds"] > 0
    await served.let_pass(10)
    await ann.until(lambda: ann.view["ticking"] == 1)
    while not ann.view["result"]:
        assert served.ahead < 800
        await served.let_pass(4)
        await ann.ask("ping")
    assert (await served.stored()).player(1).departure is Departure.OUT_OF_TIME


async def test_a_move_in_another_process_reaches_the_page(served, any_database_url):
    _ann, bob = await served.table()
    match, other = await served.stored(), await Services.open(Settings())
    try:
        await other.matches.move(Caller(match.mover.user_id), match.id, match.position, "e2")
    finally:
        await other.close()
    served.ring()
    await bob.until(lambda: bob.view["moves"] == ["e2"])


async def test_signed_in_players_find_each_other_and_can_block(served):
    ann, bob = await served.member(1, "ann"), await served.member(2, "bob")
    assert (await (await served.guest("cat")).request("seeks", id=1, game="wallgo"))[0] == 409
    seek = await ann.watch((await ann.post("seeks", id=1, game="korridor"))["match"])
    assert seek.view["lobby"]["seek"] == "waiting"
    match_id = (await bob.post("seeks", id=1, game="korridor"))["match"]
    await seek.until(lambda: seek.view["sequel"] == match_id)

    hers, his = await ann.watch(match_id), await bob.watch(match_id, language="es")
    assert "Rated" in hers.view["terms"]
    assert await hers.ask("say", phrase="hello") is None
    await his.until(lambda: [said["words"] for said in his.view["said"]] == ["¡Hola!"])
    assert await his.ask("block", seat=hers.view["you"][0]) is None
    assert await hers.ask("say", phrase="luck")
    [(block, name)] = (await bob.post("blocks"))["blocks"]
    await bob.post("unblock", block=block)
    assert (name, await hers.ask("say", phrase="luck")) == ("ann", None)


async def test_a_seeker_whose_tab_is_closed_is_not_paired(served):
    ann, bob = await served.member(1, "ann"), await served.member(2, "bob")
    seek_id = (await ann.post("seeks", id=1, game="korridor"))["match"]
    await (await ann.watch(seek_id)).raw.close()
    assert await until(lambda: not served.services.presence.users_here())
    his = await bob.watch((await bob.post("seeks", id=1, game="korridor"))["match"])
    assert his.view["lobby"]["seek"] == "waiting"
    await ann.watch(seek_id)
    await served.let_pass(6)
    await his.until(lambda: his.view["sequel"])


async def test_a_player_at_a_tournaments_table_says_that_they_are_here(served, browser):
    bob, store = await served.member(2, "bob"), served.services.store
    players = [Caller(number, "p", way=TOUCH_BOARD).player for number in (1, 2)]
    options = Options("korridor", 2, first=First.ME)
    for is_early in (True, False):
        draft = lobby.draft(7, options, players, store.now(), Source.TOURNAMENT)
        match = await store.create(lobby.start(draft, store.now()))
        page = await browser.page(f"{served.address}/m/{match.id}", client=bob)
        if not is_early:
            await served.services.matches.resign(Caller(1), match.id)
            await expect(page.get_by_text("only by tapping")).to_be_visible()
        await button(page, "I am here").tap()
        await expect(button(page, "I am here")).to_have_count(0)
        assert (await store.load(match.id)).player(2).roll_call is RollCall.HERE


async def test_a_win_against_the_ai_offers_the_next_level(served, shared_worker):
    ann = await served.guest("ann")
    page = await ann.watch(await ann.open("wallgo", record="korridor 2 pawns e8 / a9:", ai="easy"))
    await page.move("e9")
    assert page.view["result"]["nextLevel"] == "Level 2 AI"
    assert await page.ask("climb") is None
    names = [player["name"] for player in (await ann.watch(page.view["sequel"])).view["players"]]
    assert "Level 2 AI" in names
