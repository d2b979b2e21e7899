import asyncio

from bot.matches import quick_replies
from bot.matches.changes import Changed
from bot.matches.parts.seats import Player
from bot.matches.quick_replies import QuickReplies
from engine.search.levels import Level
from tests.bot.matches.drafts import ANN, after, running


async def test_a_quick_reply_is_waited_for_and_a_slow_ai_soon_is_not(monkeypatch):
    replies, thinking = QuickReplies(), running(ANN, Player.ai(Level.EASY), moves="e2")
    answered = after(thinking, "e8")

    def publish(match):
        replies.on_change(Changed(match.id, match.revision, match))

    monkeypatch.setattr(quick_replies, "WAIT_SECONDS", 60)
    publish(thinking)
    asyncio.get_running_loop().call_soon(publish, answered)
    assert await replies.after(thinking) is answered
    monkeypatch.setattr(quick_replies, "WAIT_SECONDS", 0)
    for _ in range(2):
        publish(thinking)
        assert await replies.after(thinking) is thinking
        publish(answered)
    monkeypatch.setattr(quick_replies, "WAIT_SECONDS", 60)
    publish(thinking)
    asyncio.get_running_loop().call_soon(publish, answered)
    assert await replies.after(thinking) is thinking
