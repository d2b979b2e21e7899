"""One season with cheats in it, played twice from one seed: with their tricks, and without."""

import random

import pytest

from bot.club.managing import Manager
from bot.club.standings import champions
from bot.refusals import Refused
from bot.times import DAY, HOUR
from tests.bot.club.results import person, table, under_way

HONEST = {"ace": 900, "bea": 450, "cy": 300, "di": 150, "ed": 0}
CHEATS = {"farmer": 0, "stooge": 0, "sore": 300, "barred": 1500, "absent": 0}
STRENGTHS = HONEST | CHEATS
DAYS, SEED = 5, 1


@pytest.fixture
def sweep_seconds():
    return DAY


class Season:
    def __init__(self, house, club_id, seed, tricks):
        self.house, self.club_id, self.tricks, self.log = house, club_id, tricks, []
        self.rng = random.Random(seed)
        self.people = {name: person(club_id * 100 + n) for n, name in enumerate(STRENGTHS)}

    async def forget(self, name):
        if self.tricks:
            await self.house.services.forgetting.forget(self.people[name].user_id)

    async def start(self, *names, **how):
        seated = (self.people[name] for name in names)
        return await under_way(self.house, *seated, club_id=self.club_id, **how)

    async def play(self, one, other, *, thrown=False, sulks=False):
        lead = STRENGTHS[one] - STRENGTHS[other]
        if not thrown and self.rng.random() > 1 / (1 + 10 ** (-lead / 400)):
            one, other = other, one
        match = await self.start(one, other)
        if sulks and other == "sore" and self.tricks:
            await self.forget(other)
        else:
            await self.house.matches.resign(self.people[other], match.id)
        match = await self.house.services.store.load(match.id)
        self.log.append((one, other, match.result.ranks, match.rated, match.stakes.unrated))

    async def stay_away(self, opponent):
        match, absent = await self.start("absent", opponent, moves=""), self.people["absent"]
        try:
            ended = await self.house.matches.abort(absent, match.id)
        except Refused:
            ended = await self.house.matches.resign(absent, match.id)
        self.log.append((opponent, ended.result.ending, ended.stakes.unrated))
        await self.forget("absent")

    async def day(self):
        rng, honest = self.rng, list(HONEST)
        for _ in range(8):
            await self.play(*rng.sample(honest, 2))
        for number in range(6):
            await self.play("farmer", "stooge", thrown=True)
            if number % 2 == 0:
                await self.forget("stooge")
        for _ in range(2):
            await self.play("sore", rng.choice(honest), sulks=True)
        await self.forget("barred")
        await self.play("barred", rng.choice(honest))

    async def run(self):
        for opponent in HONEST:
            await self.play("barred", opponent)
        boss = Manager(self.club_id, 9)
        await self.house.services.managing.bar(boss, self.people["barred"].user_id, True)
        for _ in range(DAYS):
            await self.day()
            self.house.time += DAY + HOUR
        for opponent in HONEST:
            await self.stay_away(opponent)
        assert self.log[-1][-1] == "calls_off"
        assert self.rung_of(await table(self.house, self.club_id), "farmer").provisional
        for cheat in ("farmer", "sore"):
            for opponent in ("ed", "di", "ace"):
                await self.play(cheat, opponent)
        await self.house.settle()
        return await table(self.house, self.club_id)

    def rung_of(self, rungs, name):
        return next((rung for rung in rungs if rung.user_id == self.people[name].user_id), None)


async def test_nobody_gains_by_forgetting_or_leaving_and_no_cheat_is_champion(house):
    plain, tricky = Season(house, 1, SEED, tricks=False), Season(house, 2, SEED, tricks=True)
    without, with_tricks = await plain.run(), await tricky.run()

    assert tricky.log == plain.log, "the same matches were rated, and the same people won them"
    assert {"played_enough", "barred"} <= {entry[-1] for entry in plain.log}
    for name in (*HONEST, "farmer"):
        one, other = plain.rung_of(without, name), tricky.rung_of(with_tricks, name)
        for figure in ("rating", "games", "wins", "provisional"):
            assert getattr(one, figure) == getattr(other, figure), (name, figure)
    assert tricky.rung_of(with_tricks, "sore").rating <= plain.rung_of(without, "sore").rating
    for season, rungs in ((plain, without), (tricky, with_tricks)):
        assert not (season.rung_of(rungs, "barred") or season.rung_of(rungs, "absent"))
        assert champions(rungs) == [season.rung_of(rungs, "ace")], rungs
