"""The guard, as the touch board's visitors meet it."""

import pytest

from tests.bot.test_fair_play import ANN, rated
from tests.e2e.coaching import LINES, hurry, record_text

pytestmark = pytest.mark.usefixtures("shared_worker")

LINE = LINES["korridor"]
ANOTHERS = (
    "That position is on the board of a rated match just now, "
    "so there is no help with it until that match has moved on."
)


@pytest.fixture(autouse=True)
def _quick_coach(monkeypatch):
    hurry(monkeypatch)


async def refusal(client, path, length, **more):
    record = record_text("korridor", LINE[:length])
    return (await client.request(path, record=record, **more))[1].get("refused")


async def test_a_rated_board_is_guarded_from_a_guest_after_four_rounds(served):
    guest, bob = await served.guest("nobody"), await served.member(2, "bob")
    match = await rated(served.services, LINE[:7])
    assert await refusal(guest, "analysis/best", 7) is None

    page = await bob.watch(match.id)
    assert await page.move(LINE[7]) is None
    assert await refusal(guest, "analysis/best", 8) == ANOTHERS
    assert await refusal(guest, "analysis/why", 8, move=LINE[8]) == ANOTHERS
    assert await refusal(guest, "analysis/why", 7, move=LINE[7]) == ANOTHERS
    assert await refusal(guest, "matches", 8, id=1, game="korridor", ai="easy") == ANOTHERS
    assert await refusal(guest, "analysis/line", 8) is None

    await served.services.preferences.change_player(ANN, display_name="Annie")
    assert f"your match #{match.id} with Annie" in await refusal(bob, "analysis/best", 8)

    # The AI is not made to answer the rival's move either.
    copy = await guest.open("korridor", ai="easy", record=record_text("korridor", LINE[:7]))
    copying = await guest.watch(copy)
    assert "the AI may not answer" in await copying.move(LINE[7])
    assert await page.ask("resign", seat=2) is None
    assert await copying.move(LINE[7]) is None
    assert await refusal(guest, "analysis/best", 8) is None


async def test_a_game_on_one_device_guards_nothing_and_one_with_a_friend_only_its_players(served):
    ann, _bob = await served.table()
    cat = await served.guest("cat")
    page = await cat.watch(await cat.open("korridor", friends=["dan"]))
    for move in LINE[:8]:
        assert await page.move(move) is None
    assert await refusal(cat, "analysis/best", 8) is None
    assert await ann.move(LINE[0]) is None
    assert "with ann" in await refusal(served.bob, "analysis/best", 1)
    assert await refusal(cat, "analysis/best", 1) is None
