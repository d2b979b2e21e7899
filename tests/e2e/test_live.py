"""A real bot process against the strict Discord on loopback."""


async def test_a_match_outlives_a_kill_and_a_night_of_downtime(live):
    await live.start()
    await live.challenge("korridor", clock="1d")
    await live.play("e2", "e8")
    await live.restart(downtime=8 * 3600, kill=True)
    await live.tap(live.ann, "e3")
    await live.sees("**bob** to move")
    assert await live.moves() == ["e2", "e8", "e3"]
    assert (await live.picture()).startswith(b"\x89PNG")
