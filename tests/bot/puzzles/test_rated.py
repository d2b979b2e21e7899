"""Rated puzzles and the rush, with no front end: what counts, and for whom."""

import asyncio

import pytest
from sqlalchemy import select

from bot.club.directory import Directory
from bot.coach.refusals import CoachRefusal
from bot.puzzles import choosing, tables
from bot.puzzles.attempts import PRACTICE, Attempt
from bot.puzzles.dealer import Dealer
from bot.puzzles.rush import SECONDS
from bot.refusals import Refused
from bot.times import DAY
from engine.coach.puzzles import Result
from engine.coach.puzzles.ratings import ratings
from engine.coach.reasons import Theme
from tests.bot.house import ANN, BOB, CAT, SERVER, House

GAME = "korridor"
ann, bob, cat = ANN.user_id, BOB.user_id, CAT.user_id


@pytest.fixture
async def house(ready_database):
    house = await House().open()

    async def here(job, *args, **_queueing):
        return job(*args)

    house.services.worker.run = here
    yield house
    await house.services.close()


def wrong_move(puzzle):
    return next(move for move in puzzle.state.legal_moves() if move != puzzle.solution)


async def rows(house, table):
    async with house.services.db.read() as conn:
        return (await conn.execute(select(table))).all()


async def test_only_the_first_try_counts_and_walking_away_earns_nothing(any_database_url, house):
    puzzles = house.services.puzzles
    first, second = await asyncio.gather(*(puzzles.rated(ann, GAME) for _tab in range(2)))
    assert first == second == await puzzles.rated(ann, GAME)
    start = (await puzzles.skill(ann, GAME)).rating
    await asyncio.gather(*(puzzles.play(ann, first, wrong_move(first.puzzle)) for _ in range(2)))
    fallen = await puzzles.skill(ann, GAME)
    assert (fallen.tried, fallen.solved) == (1, 0) and fallen.rating < start
    await puzzles.play(ann, first, first.puzzle.solution)
    assert await puzzles.skill(ann, GAME) == fallen
    assert await puzzles.rated(ann, GAME) != first


async def test_no_side_door_tells_of_a_rated_puzzle_for_free(house):
    puzzles = house.services.puzzles

    async def forged(attempt):
        wrong = attempt.then(wrong_move(attempt.puzzle))
        line = wrong.then(next(m for m in wrong.state.legal_moves() if wrong.then(m).state.turn))
        with pytest.raises(Refused):
            await puzzles.verdict(ann, line.then(line.state.legal_moves()[0]))

    doors = (
        lambda it: puzzles.solution(ann, it),
        lambda it: puzzles.verdict(ann, it.then(wrong_move(it.puzzle))),
        forged,
    )
    for count, door in enumerate(doors, 1):
        attempt = await puzzles.rated(ann, GAME)
        for by_another in (puzzles.solution(bob, attempt), puzzles.verdict(bob, attempt)):
            with pytest.raises(Refused):
                await by_another
        await door(attempt)
        solver = await puzzles.skill(ann, GAME)
        assert (solver.tried, solver.solved) == (count, 0)


async def test_a_theme_is_dealt_and_is_no_way_round_a_hard_puzzle(house):
    dealer = Dealer(house.services.db)
    guarding = await dealer.rated(ann, GAME, Theme.DEFENCE)
    assert ratings(GAME).tags[guarding.id].theme is Theme.DEFENCE
    assert await dealer.rated(ann, GAME, Theme.RACE) != guarding
    assert await dealer.rated(ann, GAME, Theme.DEFENCE) == guarding
    await dealer.rated(ann, GAME)
    await dealer.rated(ann, GAME, Theme.SEAL)
    assert len(await rows(house, tables.dealt_puzzles)) == 2


async def test_only_settled_accounts_move_a_puzzle_and_nothing_comes_twice(house, monkeypatch):
    dealer, count = Dealer(house.services.db), choosing.SETTLED_AFTER + 2
    few = choosing.by_rating(GAME)[:count]
    monkeypatch.setattr(choosing, "by_rating", lambda _game: few)
    for user_id in (-5, ann):
        for _ in few:
            await dealer.settle(user_id, await dealer.rated(user_id, GAME), solved=False)
        assert (await dealer.solver(user_id, GAME)).tried == count
        assert await dealer.trial(user_id, await dealer.rated(user_id, GAME)) is not None
        assert [row.points > 0 for row in await rows(house, tables.puzzle_shifts)] == (
            [True, True] if user_id == ann else []
        )


async def test_a_guest_brings_everything_along_and_forgetting_removes_it(any_database_url, house):
    services, dealer = house.services, Dealer(house.services.db)
    await dealer.rated(ann, GAME)

    async def guest_with(solved):
        guest = (await services.guests.welcome("guest")).id
        await dealer.settle(guest, await dealer.rated(guest, GAME), solved=solved)
        rush = await services.rushes.start(guest, GAME)
        for _ in range(1 + solved):
            rush = await services.rushes.answer(guest, GAME, rush.turn, rush.puzzle.solution)
        solver = await dealer.solver(guest, GAME)
        await services.guests.bring_along(guest, ann)
        return solver

    unlucky = await guest_with(solved=False)
    await guest_with(solved=True)
    assert await dealer.solver(ann, GAME) == unlucky
    assert (await services.rushes.latest(ann, GAME)).best == 2
    assert {row.user_id for row in await rows(house, tables.dealt_puzzles)} == {ann}
    await services.rushes.enter(SERVER, ann, "ann")
    await services.forgetting.forget(ann)
    for table in (tables.dealt_puzzles, tables.puzzle_solvers, tables.rushes, tables.rushers):
        assert await rows(house, table) == []


async def test_a_match_from_a_puzzles_board_gets_no_help_from_it(house):
    puzzles, rushes = house.services.puzzles, house.services.rushes
    rated, rush = await puzzles.rated(ann, GAME), await rushes.start(ann, GAME)
    daily = puzzles.daily(GAME)
    for puzzle in (rated.puzzle, daily.puzzle, rush.puzzle):
        await house.challenge(game=GAME, record=puzzle.record)
    for help_ in (
        puzzles.play(ann, rated, rated.puzzle.solution),
        puzzles.solution(ann, rated),
        puzzles.solution(bob, daily),
        puzzles.verdict(bob, Attempt(daily.puzzle, PRACTICE, (wrong_move(daily.puzzle),))),
        rushes.answer(ann, GAME, rush.turn, rush.puzzle.solution),
    ):
        with pytest.raises(Refused) as refused:
            await help_
        assert refused.value.reason is CoachRefusal.POSITION_IN_PLAY
    assert (await puzzles.stakes(ann, rated)).are_open
    assert (await puzzles.play(cat, daily, daily.puzzle.solution))[1].result is not Result.WRONG


async def test_a_rated_match_on_the_daily_board_ends_nobodys_streak(house):
    puzzles = house.services.puzzles
    while puzzles.daily("wallgo").puzzle.moves > 1:
        house.time += DAY
    daily = puzzles.daily("wallgo")
    await puzzles.play(cat, daily, daily.puzzle.solution)
    house.time += DAY
    held = puzzles.daily("wallgo")
    await house.challenge(game="wallgo")
    assert (await house.play(" ".join(map(str, held.puzzle.record.moves)))).rated
    with pytest.raises(Refused):
        await puzzles.play(cat, held, held.puzzle.solution)
    house.time += DAY
    assert (await puzzles.standing(cat, puzzles.daily("wallgo"))).streak == 1


async def test_a_rush_counts_each_answer_once_and_only_in_time(any_database_url, house):
    rushes = house.services.rushes
    for caller in (ANN, BOB):
        await rushes.enter(SERVER, caller.user_id, caller.name)
    first = await rushes.start(ann, GAME)
    twice = (rushes.answer(ann, GAME, first.turn, first.puzzle.solution) for _ in range(2))
    rush, same = await asyncio.gather(*twice)
    assert rush == same == await rushes.start(ann, GAME) and rush.score == 1
    house.time += SECONDS
    assert await rushes.answer(ann, GAME, rush.turn, rush.puzzle.solution) == rush
    rush = await rushes.start(ann, GAME)
    assert await rushes.answer(ann, GAME, first.turn, rush.puzzle.solution) == rush
    for move in (lambda it: it.solution, lambda it: it.solution, wrong_move, wrong_move):
        rush = await rushes.answer(ann, GAME, rush.turn, move(rush.puzzle))
    rush = await rushes.answer(ann, GAME, rush.turn, None)
    assert not rush.runs_at(house.time) and (rush.best, rush.is_new_best) == (2, True)
    [place] = await rushes.table(SERVER, GAME, Directory())
    assert (place.place, place.player.name, place.score) == (1, "ann", 2)
    assert await rushes.table(SERVER + 1, GAME, Directory()) == []
