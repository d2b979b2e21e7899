"""The sixteen levels, as a player climbs them."""

from bot.devtools.simulation.host import until
from bot.matches import turns
from bot.matches.parts.seats import Departure


async def ai_resigns(club, match_id):
    """After a move each, so that the match has a result."""
    store = club.env.bot.services.store
    await club.play("e2")
    await store.change(match_id, lambda m, now: turns.depart(m, 2, Departure.RESIGNED, now))
    # The simulator does not wait for a scorecard that a test has asked for.
    assert await until(lambda: "wins!" in club.text(), 20)


async def test_an_even_game_the_next_level_and_the_highest_beaten(club, shared_worker):
    ann = club.ann
    await club.slash(ann, "korridor", ai="even", first="me")
    assert "Level 3 AI" in club.text()
    await ai_resigns(club, 1)
    assert "About level 4 · practice rating" in club.text() and "(+" in club.text()
    path = (await club.tap(ann, "Path")).response
    assert "Lessons 0/10  🟡 Levels 1/16" in club.text(path) and "About level 4" in club.text(path)
    assert {"Next lesson: Count first", "Play level 4"} <= set(club.buttons(path))

    await club.tap(ann, "Next: Level 4 AI")

    assert "Korridor #2" in club.text() and "Level 4 AI" in club.text()
    await club.slash(ann, "resign")
    await club.choose(ann, "Choose a level", "normal", message=path)
    assert "Normal AI" in club.text()
    await club.slash(ann, "hint")
    await ai_resigns(club, 3)
    assert "spoils a win" in club.text()
    assert "Highest level beaten: **3**" in club.text(await club.slash(ann, "stats"))
    await club.choose(ann, "Choose a lesson", "tempo", message=path)
    assert "lesson 7 of 10" in club.text(path)
    await club.tap(ann, "Path", path)
    assert "Levels 1/16" in club.text(path)
    await club.slash(ann, "korridor", ai="1", first="me")
    await club.play("e2")
    question = await club.more(ann, "Restart")
    assert "counts as a loss" in club.text(question)
    await club.tap(ann, "Restart", question)
    assert "No result** · About level" in club.text(await club.slash(ann, "games"))
    await club.slash(ann, "wallgo")
    await club.choose(ann, "Add AI", "even")
    await club.choose(ann, "Add AI", "challenger")
    assert "Level 3 AI" in club.text() and "Challenger AI" in club.text()
