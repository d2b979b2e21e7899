"""Rated puzzles and the rush, with no front end: what counts, and for whom."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.club.directory import Directory
from bot.coach.refusals import CoachRefusal
from bot.matches.parts.options import First, SideKind
from bot.matches.requests import Request
from bot.places import Place
from bot.puzzles import choosing, tables, wording
from bot.puzzles.attempts import PRACTICE, Attempt
from bot.puzzles.dealer import Dealer
from bot.puzzles.rush import SECONDS
from bot.refusals import Refused
from bot.times import HOUR
from engine.coach.puzzles import Result
from engine.coach.puzzles.ratings import ratings
from engine.coach.reasons import Theme
from engine.search.levels import Level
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


async def test_others_rated_match_keeps_nobody_from_a_puzzle(house):
    puzzles = house.services.puzzles
    daily = puzzles.daily("wallgo")
    await house.challenge(game="wallgo")
    assert (await house.play(" ".join(map(str, daily.puzzle.record.moves)))).rated
    with pytest.raises(Refused):
        await house.services.coach.check_may_study(cat, daily.puzzle.record)
    request = Request(game="wallgo", club_id=SERVER, ai=Level.EASY, first=First.ME)
    house.services.ai_seats.think = lambda _match: None
    own, moves = await house.matches.open(CAT, request), (await house.match()).moves
    await house.services.store.change(own.id, lambda match, _now: replace(match, moves=moves))
    assert (await puzzles.play(cat, daily, daily.puzzle.solution))[1].result is not Result.WRONG
    assert (await house.services.store.load(own.id)).is_helped, "it has that board too"
    with pytest.raises(Refused):
        await puzzles.solution(ann, daily)


async def test_a_vote_on_a_puzzles_board_keeps_only_its_voters_from_it(house):
    puzzles, rushes, here = house.services.puzzles, house.services.rushes, Place(SERVER, 10)
    daily, rated = puzzles.daily(GAME), await puzzles.rated(cat, GAME)
    rush = await rushes.start(cat, GAME)
    for puzzle, ask in (
        (daily.puzzle, lambda: puzzles.solution(cat, daily)),
        (rated.puzzle, lambda: puzzles.solution(cat, rated)),
        (rush.puzzle, lambda: rushes.answer(cat, GAME, rush.turn, rush.puzzle.solution)),
    ):
        options = {"side": SideKind.CROWD, "clock": "1h"}
        await house.challenge(here.id, game=GAME, record=puzzle.record, **options)
        await ask()
        match, move = await house.match(), str(wrong_move(puzzle))
        await house.services.crowds.votes.cast(CAT, match.id, match.position, move, here)
        with pytest.raises(Refused) as refused:
            await puzzles.solution(cat, Attempt(puzzle, PRACTICE))
        assert refused.value.reason is CoachRefusal.POSITION_IN_A_VOTE


async def test_a_theme_that_runs_out_says_so_and_repeats_nothing(house):
    puzzles, dealer, tags = house.services.puzzles, Dealer(house.services.db), ratings(GAME).tags
    jumps = sum(tags[name].theme is Theme.JUMP for name in choosing.by_rating(GAME))
    told = {}
    for _ in range(jumps + 2):
        attempt = await puzzles.rated(ann, GAME, Theme.JUMP)
        stakes = await puzzles.stakes(ann, attempt)
        told[attempt.puzzle.id] = bool(wording.theme_used_up(attempt, stakes))
        await dealer.settle(ann, attempt.puzzle, solved=True)
    assert [*told.values()] == [False] * jumps + [True] * 2
    assert len(wording.terms(attempt, stakes)) == 1


async def test_a_rushs_puzzle_cannot_be_tried_elsewhere_until_it_is_missed(house):
    puzzles, rushes = house.services.puzzles, house.services.rushes
    rush = await rushes.start(ann, GAME)
    attempt = Attempt(rush.puzzle, PRACTICE)
    with pytest.raises(Refused):
        await puzzles.solution(ann, attempt)
    await rushes.answer(ann, GAME, rush.turn, None)
    assert (await puzzles.solution(ann, attempt)).line[0] == rush.puzzle.solution


async def test_a_rush_stands_still_while_the_bot_is_down(house):
    rushes = house.services.rushes
    rush = await rushes.start(ann, GAME)
    await house.wait(60)
    await house.services.heartbeat.beat()
    house.time += HOUR - 90
    await house.sweep()
    await house.wait(110)  # The pauses are tidied in this time.
    rush = await rushes.answer(ann, GAME, rush.turn, rush.puzzle.solution)
    assert (rush.score, rush.deadline - house.time) == (1, pytest.approx(10))
    await house.wait(10)
    assert (await rushes.answer(ann, GAME, rush.turn, rush.puzzle.solution)).score == 1


async def test_a_rush_counts_each_answer_once_and_only_in_time(any_database_url, house):
    rushes = house.services.rushes
    for caller in (ANN, BOB):
        await rushes.enter(SERVER, caller.user_id, caller.name)
    first = await rushes.start(ann, GAME)
    twice = (rushes.answer(ann, GAME, first.turn, first.puzzle.solution) for _ in range(2))
    rush, same = await asyncio.gather(*twice)
    assert rush == same == await rushes.start(ann, GAME) and rush.score == 1
    await house.wait(SECONDS)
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
