"""Handicaps, as players meet them in Discord."""

# Red has 21 squares to Blue's 28 once the last gap in the wall is closed.
ONE_GAP = "wallgo show 2 pawns a1 a2 a3 c7 / g1 g2 g3 g4 walls c1e c2e c3e c4e c5e c6e:"


async def test_the_child_wins_by_the_handicap_and_keeps_the_seat(club):
    ann, bob = club.ann, club.bob
    refusal = await club.slash(ann, "wallgo", opponent=bob, handicap="auto")
    assert "no practice rating" in club.text(refusal) and "1 to 20" in club.text(refusal)
    await club.slash(ann, "wallgo", opponent=bob, handicap="8", **{"from": ONE_GAP})
    assert "Handicap 8 for **bob**" in club.text() and "not rated" in club.text()
    await club.restart()
    await club.tap(bob, "Accept")
    assert club.mover() == bob and "handicap +8" in club.text()
    assert (await club.record()).setup.handicap == 8

    await club.play("c7c7e")

    assert "**bob** wins!" in club.text() and "total **29**" in club.text()
    assert "handicap +8" in club.text() and "with the handicap, decides" in club.text()
    assert "Handicap 8" in club.text(await club.slash(bob, "history"))
    await club.tap(ann, "Play again")
    await club.tap(bob, "Accept")
    assert "Wall Go #2" in club.text() and "Handicap 8" in club.text() and club.mover() == bob


async def test_a_lobby_and_the_offer_after_three_one_sided_games(club):
    ann, bob = club.ann, club.bob
    await club.slash(ann, "korridor")
    await club.choose(ann, "Handicap", "3")
    assert "Handicap 3 for the lower-rated player" in club.text()
    await club.tap(bob, "Join")
    assert "Handicap 3 for **bob**" in club.text()
    await club.choose(ann, "Handicap", "auto")
    assert "give the handicap as a number" in club.text()
    await club.choose(ann, "Handicap", "0")
    await club.tap(ann, "Start")
    for number in (1, 2, 3):
        if number > 1:
            assert "handicap" not in club.text()
            await club.tap(ann, "Play again")
            await club.tap(bob, "Accept")
        await club.play("e2", "e8")
        await club.slash(bob, "resign")
    [label] = [it for it in club.buttons() if it.startswith("Play again with handicap")]
    assert "for **bob**" in club.text()

    await club.tap(ann, label)
    assert "wants to play again. Handicap" in club.text()
    await club.tap(bob, "Accept")

    assert club.mover() == bob and "Unrated" in club.text() and "fewer" in club.text()
