"""The rating against the AI."""

import random
import statistics
from dataclasses import replace

import pytest

from bot.club import practice
from bot.matches import lobby, turns
from bot.matches.model import Departure, First, Options, Player
from bot.refusals import Refused
from engine.search import ladder
from engine.search.levels import Level
from tests.bot.house import ANN
from tests.e2e.archive import unheard


async def against(house, *levels, losers, opening=(), **changes):
    """Ann sits first, and everyone has moved. These seats then leave, in this order."""
    store, seats = unheard(house.services.store), [ANN.player, *(Player(level=v) for v in levels)]
    options = Options("wallgo", len(seats), rules="free", first=First.ME, opening=opening)
    match = lobby.start(lobby.draft(None, options, seats, house.time), house.time)
    match = await store.create(replace(match, players=tuple(seats), **changes))

    def play(match, now):
        for _ in seats:
            match = turns.play(match, match.position, match.state.legal_moves()[0], now)
        for seat in losers:
            match = turns.depart(match, seat, Departure.RESIGNED, now)
        return match

    return await store.change(match.id, play)


async def progress(house):
    return await practice.progress(house.services.db, ANN.user_id, "wallgo")


async def test_only_a_game_without_help_counts(house):
    start = await progress(house)
    for help_ in ({"hinted": True}, {"taken_back_at": 1}, {"opening": ("d4", "d5")}):
        assert not (await against(house, Level.CHALLENGER, losers=[2], **help_)).result.practice
    assert await progress(house) == start and start.even_level is practice.FIRST_LEVEL

    won = await against(house, Level.NORMAL, losers=[2])
    lost = await against(house, Level.HARD, losers=[1])
    second = await against(house, Level.EASY, Level.HARD, losers=[2, 1])
    await against(house, Level.EASY, losers=[2])

    assert won.result.practice[0] == start.rating < won.result.practice[1]
    assert lost.result.practice[1] <= lost.result.practice[0] == won.result.practice[1]
    assert (won.next_level, lost.next_level, second.next_level) == (Level("6"), None, None)
    now = await progress(house)
    assert (now.games, now.best_level) == (4, Level.NORMAL)
    assert now.even_level.number > start.even_level.number
    with pytest.raises(Refused):
        await house.matches.climb(ANN, lost.id)


@pytest.mark.parametrize("game", ["wallgo", "korridor"])
@pytest.mark.parametrize("true_level", ["2", "8", "13"])
def test_even_games_find_a_players_level(game, true_level):
    rng, strength, found = random.Random(1), ladder.rating(game, Level(true_level)), []
    for _player in range(40):
        skill, unbeaten = practice.newcomer(game), True
        for _game in range(15):
            level = practice.Progress(game, skill.rating).even_level
            opponent = ladder.rating(game, level)
            won = rng.random() < 1 / (1 + 10 ** ((opponent - strength) / 400))
            unbeaten &= won
            skill = practice.rate(skill, [(opponent, won)], unbeaten=unbeaten)
        found.append(level.number)
    assert abs(statistics.median(found) - Level(true_level).number) <= 1
