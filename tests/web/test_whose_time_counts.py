"""Clocks on the touch board, behind a proxy of the test's own."""

import asyncio
from dataclasses import replace

import pytest
from playwright.async_api import expect

from bot.clocks.scopes import WEB
from bot.devtools.simulation.host import until
from bot.web.common.site import Site
from tests.web.browsing import button
from tests.web.relay import Relay


@pytest.fixture
async def proxy(served):
    relay = Relay(served.port)
    await served.restart(Site(await relay.start(), guests=True))
    yield relay
    relay.close()


async def under_way(served, clock):
    """Ann is to move, and the match will have a result."""
    ann, bob = await served.table(clock=clock, first="me")
    assert await ann.move("e2") is None
    await bob.until(lambda: bob.view["moves"])
    assert await bob.move("e8") is None
    await ann.until(lambda: len(ann.view["moves"]) == 2)
    return ann, bob


async def with_probes(served, seconds):
    """Let time pass, but no faster than the probes come back."""
    for _ in range(seconds):
        await served.let_pass(1)
        if asking := served.services.heartbeat.probes.served[WEB].asking:
            await asyncio.wait([asking])


async def test_nobody_loses_while_the_proxy_is_down(served, proxy):
    ann, _bob = await under_way(served, "30s")
    await with_probes(served, 10)
    proxy.is_down = True
    await with_probes(served, 60)
    await ann.until(lambda: ann.view["ticking"] is None)
    proxy.is_down = False
    await with_probes(served, 1)
    await ann.until(lambda: ann.view["ticking"] == 1)
    assert ann.view["players"][0]["seconds"] > 10
    assert await ann.move("e3") is None


async def test_closing_ones_page_stops_nothing(served, proxy):
    ann, bob = await under_way(served, "30s")
    await ann.raw.close()
    await with_probes(served, 40)
    assert await until(lambda: served.ring() or bob.view["result"])
    assert (await served.stored()).result.winners == {2}


async def test_a_slow_line_is_forgiven_but_a_slow_thinker_cannot_hide_behind_it(served):
    ann, bob = await under_way(served, "3+2")
    served.ahead += 0.4
    assert await ann.ask("move", position=ann.view["counter"], move="e3", thought=0.05) is None
    await bob.until(lambda: len(bob.view["moves"]) == 3)
    await served.let_pass(20)
    assert await bob.ask("move", position=bob.view["counter"], move="e7", thought=0) is None
    quick, slow = (await served.stored()).clock.banks
    assert quick > 181.9 and slow < 164.1


async def test_a_page_claims_the_win_from_a_player_who_has_no_board(served, browser):
    ann, _bob = await under_way(served, "5m")
    await ann.raw.close()

    def lost_long_ago(match, now):
        clock = match.clock.stopped(now, now, is_lost=True).claimable_by((2,)).overdue()
        return replace(match, clock=clock)

    page = await browser.page(f"{served.address}/m/{served.match_id}", client=served.bob)
    served.services.scheduler.alarm.stop()
    await served.services.store.change(served.match_id, lost_long_ago)
    await expect(page.get_by_text("has been without a board for too long")).to_be_visible()
    await button(page, "Claim the win").tap()
    await expect(page.get_by_role("heading", name="bob wins!")).to_be_visible()
