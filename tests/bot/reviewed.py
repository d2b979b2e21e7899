"""Matches whose reviews are planted, so that nothing has to be searched."""

from dataclasses import replace
from random import Random

from bot.coach.improving.tables import reviewed_games
from bot.devtools.bench.planted import plant, told
from bot.matches import lobby, results
from bot.matches.parts.options import First, Options
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Player
from engine.coach.games import explainer
from engine.coach.reasons import Phase, Theme

# Neither has a fence left, and Red is one move ahead. `d3` and `e4` keep that, and `f3` does not.
RACE = "korridor 2 pawns e3 / a8 fences e5h left 0 / 0:"
LOST_RACE = ["f3", "f4", "f5", "g5", "g6", "g7", "g8"]


async def ended(services, record, *user_ids):
    players = [Player.person(user_id, "someone") for user_id in user_ids]
    options, now = Options(record.setup.game, len(players), first=First.ME), services.now()
    match = lobby.start(lobby.draft(1, options, players, now), now).with_stakes(rated=False)
    moves = tuple(map(str, record.moves))
    match = await services.store.create(replace(match, moves=moves, position=len(moves)))
    return await services.store.change(
        match.id, lambda it, now: results.shared_by_those_in(it, MatchEnding.DRAW_AGREED, now)
    )


async def drilled(services, user_id, record, losses):
    """A match of theirs as Red, which they have had reviewed."""
    match = await ended(services, record, user_id, 99)
    await services.insights.on_review(told(user_id, match, await plant(services, record, losses)))
    return match


async def fill_reviews(services, user_id, game, count):
    """Earlier games, which got better, but for their ends. Each missed a race or a defence."""
    random, themes = Random(count), explainer(game).THEMES
    rows = []
    for number in range(count):
        row = {"user_id": user_id, "match_id": 10**6 + number, "game": game, "ended_at": number}
        for phase, mean in zip(Phase, (80, 70, 50), strict=True):
            points = 7 * min(100, random.gauss(mean + 16 * number / count, 4))
            row |= {f"{phase}_moves": 7, f"{phase}_points": points}
        missed = themes[Theme.DEFENCE if number % 4 == 3 else Theme.RACE][0].name
        rows.append(row | {"missed": missed, "learned": 0})
    async with services.db.write() as conn:
        await conn.execute(reviewed_games.insert(), rows)
