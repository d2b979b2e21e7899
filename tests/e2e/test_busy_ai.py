from bot.workers.ai_worker import AiWorker


async def test_whoever_waits_for_a_busy_ai_is_told_so(club, shared_worker, monkeypatch):
    await club.slash(club.ann, "korridor", ai="easy", first="me")
    thinking = club.hold_the_ai()
    await club.slash(club.ann, "move", move="e2")
    assert "is thinking" in club.text() and "busy" not in club.text()
    thinking.set()
    await club.env.settle()

    monkeypatch.setattr(AiWorker, "keeps_waiting", lambda *_args, **_how: True)
    thinking.clear()
    hint = await club.slash(club.ann, "hint")
    await club.slash(club.ann, "move", move="e3")
    assert "The AI is busy" in club.text() and "The AI is busy" in club.text(hint)
    thinking.set()
    await club.env.settle()
    assert "busy" not in club.text() + club.text(hint)
