"""Voting on the touch board."""

import pytest
from playwright.async_api import expect

from bot.boards.model import Board
from bot.crowds import credits
from bot.devtools.simulation.web_client import Socket
from bot.matches import deadlines
from bot.matches.parts.options import First, SideKind
from bot.matches.requests import Request
from bot.places import Place, Share
from engine.record import read_record
from engine.search.levels import Level
from tests.bot.house import ANN, BOB, CAT, SERVER
from tests.web.browsing import Finger, moves_shown
from tests.web.clubs import Servers

HERE = Place(SERVER, 10)


@pytest.fixture
async def channel(served, monkeypatch):
    monkeypatch.setattr(credits, "LONGEST_SECONDS", 0.005)
    return Channel(served)


class Channel:
    """What the bot's process does for a crowd in Discord."""

    def __init__(self, served):
        self.served, self.services = served, served.services
        self.services.scheduler.share = Share((0,))

    async def open(self, **options):
        async def board(conn, match):
            await self.services.boards.add(conn, match, Board(place=HERE))

        request = Request(
            club_id=SERVER, side=SideKind.CROWD, first=First.ME, clock="1h", **options
        )
        self.served.match_id = (await self.services.matches.open(ANN, request, board)).id
        return self.served.match_id

    async def opens_the_page(self, who):
        await self.services.crowds.votes.admit(who, await self.served.stored(), HERE)
        self.key = await self.services.sign_ins.new_key(who.user_id, self.served.match_id, 1)
        return await self.served.member(who.user_id, who.name)

    async def vote(self, who, move):
        match = await self.served.stored()
        await self.services.crowds.votes.cast(who, match.id, match.position, move, HERE)

    async def run_out(self):
        await self.services.store.change(self.served.match_id, deadlines.time_is_up)


@pytest.mark.usefixtures("shared_worker")
async def test_a_whole_game_by_votes(served, channel, browser):
    record = read_record("korridor 2 pawns e6 / a9 left 10 / 0:")
    number = await channel.open(game="korridor", ai=Level.EASY, record=record)
    page = await browser.page(
        f"{served.address}/m/{number}", client=await channel.opens_the_page(ANN)
    )
    finger, notice = Finger(page), page.locator(".notice").first
    await finger.play("c3h")
    await expect(notice).to_contain_text("Your vote: c3h")
    await channel.vote(BOB, "e7")
    await expect(page.locator(".tally")).to_have_text(["1 ×1", "2 ×1"])
    await page.get_by_role("button", name="Vote for e7").tap()
    await expect(page.locator(".tally")).to_have_text(["2 ×2"])
    assert not (await served.stored()).moves
    await channel.run_out()
    await moves_shown(page, 2)
    await page.locator(".squares .target").first.wait_for()
    await finger.choose("e8")
    await expect(notice).to_contain_text("Your vote: e8")
    await channel.run_out()
    await moves_shown(page, 4)
    await channel.vote(BOB, "e9")
    await page.locator(".squares .target").first.wait_for()
    await finger.choose("e9")
    await expect(page.get_by_role("heading", name="The channel wins!")).to_be_visible()
    await expect(page.locator(".scorecard")).to_contain_text("Voted most: ann (3), bob (2)")


async def test_a_link_gives_no_vote_and_a_team_keeps_its_secret(served, channel):
    number = await channel.open(game="korridor")
    await channel.services.crowds.games.split(ANN, number)
    topic, pages = f"votes:{number}", []
    for client in (
        await channel.opens_the_page(ANN),
        await channel.opens_the_page(BOB),
        await served.member(CAT.user_id, CAT.name),
        served.client(),
    ):
        pages.append(page := Socket(await client.connect()))
        await page.follow({topic: channel.key})
    ann, bob, cat, nobody = pages

    async def vote(page, move):
        position = (await served.stored()).position
        return await page.ask("vote", topic=topic, position=position, move=move)

    assert "Touch board button" in await vote(cat, "e2") and await vote(nobody, "e2")
    served.services.directory = servers = Servers("Go club")
    servers.timed_out.add(BOB.user_id)
    assert "timed out" in await vote(bob, "e2")
    assert await vote(ann, "c3h") is None
    await ann.until(lambda: ann.snapshots[topic]["proposals"])
    for page in (bob, cat, nobody):
        await page.follow({})
        await page.follow({topic: channel.key})
        assert page.snapshots[topic]["proposals"] == [] and page.snapshots[topic]["yours"] is None
    assert bob.snapshots[topic]["choices"] and not cat.snapshots[topic]["choices"]
    await channel.run_out()
    await ann.until(lambda: "first voted for" in ann.snapshots[topic]["note"])
    servers.timed_out.clear()
    assert await vote(bob, "f6v") is None
    assert "first voted for" in await vote(ann, "e8")
    await bob.until(lambda: bob.snapshots[topic]["yours"] == "f6v")
    assert ann.snapshots[topic]["proposals"] == []
