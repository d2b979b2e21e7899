"""The real bot's process, serving the simulated Discord and the touch board at once."""

import pytest
from discord import Permissions
from playwright.async_api import expect

from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import free_port
from bot.devtools.simulation.web_client import WebClient, http_session
from tests.e2e.conftest import live  # noqa: F401
from tests.web.browsing import Finger, button, moves_shown
from tests.web.relay import Relay


@pytest.fixture
def clock_speed():
    return 1


@pytest.mark.slow
async def test_a_finger_plays_against_discords_buttons(live, browser):  # noqa: F811
    relay = Relay(free_port())
    address = await relay.start()
    settings = {"PUBLIC_URL": address, "PORT": str(relay.port)}
    await live.start(**settings)
    await live.challenge("korridor", clock="5m")
    answer = await live.tap(live.ann, "Touch board")
    [link] = interactions.links(live.env, answer.response)
    assert answer.ephemeral
    page = await browser.page(link)
    finger = Finger(page)
    await expect(page.locator(".near")).to_contain_text("ann")
    assert page.url == f"{address}/m/1"
    thief = await browser.page(link)
    await expect(thief.get_by_role("heading")).to_contain_text("used already")
    await thief.context.close()

    async def bob_answers(move, after):
        await live.sees(f"`{after}`")
        await live.tap(live.bob, move)

    await finger.play("e2", "e1")
    await bob_answers("d9", "e2")

    # The move arrives, but its answer is lost with the connection. It is sent again.
    await moves_shown(page, 2)
    relay.loses_answers = True
    await finger.play("g3h")
    await bob_answers("d8", "g3h")
    relay.cut()
    await moves_shown(page, 4)

    # This move is made while the bot is dead.
    await live.bot.stop(kill=True)
    await finger.play("e3", "e2")
    await expect(page.get_by_text("Reconnecting…")).to_be_visible()
    await live.start(**settings)
    await bob_answers("d7", "e3")
    for rank in range(4, 10):
        await finger.play(f"e{rank}", f"e{rank - 1}")
        if rank < 9:
            await bob_answers(f"d{10 - rank}", f"e{rank}")

    await expect(page.get_by_role("heading", name="ann wins!")).to_be_visible()
    await live.sees("wins!")
    [match] = await live.matches()
    assert " ".join(match.moves) == "e2 d9 g3h d8 e3 d7 e4 d6 e5 d5 e6 d4 e7 d3 e8 d2 e9"
    assert match.rated and await page.locator(".toast").count() == 0
    assert link.partition("=")[2] not in "".join(live.host.log)

    await live.tap(live.bob, "Play again")
    await button(page, "Accept").tap()
    await page.wait_for_url("**/m/2")
    await live.tap(live.ann, "Yes, forget me", await live.slash(live.ann, "forget"))
    await expect(page.get_by_text("you need its link")).to_be_visible()
    relay.close()


async def test_the_activitys_command_survives_and_the_button_launches_it(live):  # noqa: F811
    entry = {"id": "9", "application_id": "1", "version": "1", "type": 4, "handler": 2}
    entry |= {"name": "launch", "description": ""}
    commands = live.env.backend.commands
    commands.setdefault(None, {})["launch", 4] = entry
    address = f"http://127.0.0.1:{free_port()}"
    allowed = live.guild.create_role(
        "Activities", permissions=Permissions(use_embedded_activities=True)
    )
    live.ann = live.member("eve", roles=[allowed])
    await live.start(PUBLIC_URL=address, DISCORD_CLIENT_SECRET="hush-hush")
    assert commands[None]["launch", 4]["handler"] == 2 and ("wallgo", 1) in commands[None]

    await live.challenge("wallgo")
    assert (await live.tap(live.bob, "Touch board")).ephemeral
    assert (await live.tap(live.ann, "Touch board")).response is None
    assert live.world.launches == [live.ann.id]
    # It never opened, as for an unverified Activity in a large server. So now she gets the link.
    [link] = interactions.links(live.env, (await live.tap(live.ann, "Touch board")).response)
    async with http_session() as http:
        assert await WebClient(http, address).post("link", secret=link.partition("=")[2]) == {
            "match": 1
        }
