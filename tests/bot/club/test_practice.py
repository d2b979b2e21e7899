"""The rating against the AI."""

import random
import statistics
from dataclasses import replace

import pytest

from bot.club import practice
from bot.matches import lobby, results, turns
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First, Options
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Departure, Player
from bot.refusals import Refused
from bot.wording.rated import result_notes
from engine.record import read_record
from engine.registry import WALLGO, make_setup, start
from engine.search import ladder
from engine.search.levels import TIME_CAP_SECONDS, Level, SearchOptions
from tests.bot.house import ANN, BOB
from tests.bot.matches.drafts import after
from tests.bot.matches.test_pairs import opened
from tests.e2e.archive import unheard


async def against(house, *levels, losers, opening=(), hinted=False, **changes):
    """Ann sits first, and everyone has moved. These seats then leave, in this order."""
    store, seats = unheard(house.services.store), [ANN.player, *(Player.ai(v) for v in levels)]
    options = Options("wallgo", len(seats), rules="free", first=First.ME, opening=opening)
    match = lobby.start(lobby.draft(None, options, seats, house.time), house.time)
    match = await store.create(
        replace(match.with_players(seats).with_stakes(hinted=hinted), **changes)
    )

    def play(match, now):
        for _ in seats:
            match = turns.play(match, match.position, match.state.legal_moves()[0], now)
        for seat in losers:
            match = turns.depart(match, seat, Departure.RESIGNED, now)
        return match

    return await store.change(match.id, play)


async def progress(house):
    return await practice.progress(house.services.db, ANN.user_id, "wallgo")


async def test_only_a_win_without_help_counts(house):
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


async def test_a_win_at_a_larger_table_gains_less_and_marks_no_level(house):
    won = await against(house, Level.CHALLENGER, Level.CHALLENGER, losers=[2, 3])

    before, after_ = won.result.practice
    duel = [(ladder.rating("wallgo", Level.CHALLENGER), 1)]
    as_a_duel = practice.rate(practice.newcomer("wallgo"), duel, unbeaten=True).rating
    assert 0 < after_ - before < (as_a_duel - before) / 2
    assert not (await progress(house)).beaten


def test_walking_past_ais_that_fence_each_other_earns_no_rating():
    """Level 1 finishes ahead of a level 10 in a quarter of Korridor's four-player games."""
    rng, skill = random.Random(1), practice.newcomer("korridor")
    hard, shown = ladder.rating("korridor", Level.HARD), ladder.gap_shown(make_setup("korridor", 4))
    for _game in range(300):
        scores = [(hard, rng.random() < 0.26) for _ai in range(3)]
        skill = practice.rate(skill, scores, unbeaten=False, shown=shown)
    assert skill.rating < practice.newcomer("korridor").rating


EVEN_RACE = "e2 e8 e3 e7 e4 e6 d4 f6"
LOST_RACE = "d1 e8 e1 e7 d1 e6 e1 e5"


async def race(house, moves, first=First.ME):
    """The AI never moves."""
    house.services.ai_seats.think = lambda _match: None
    seats = [ANN.player, Player.ai(Level.EASY)]
    draft = lobby.draft(None, Options("korridor", 2, first=first), seats, house.time)
    return await house.services.store.create(after(lobby.start(draft, house.time), moves, 0))


async def test_a_game_that_is_being_lost_cannot_be_dropped_for_free(house):
    service, store = house.matches, house.services.store

    def offer(kind):
        return lambda match: service.offer(ANN, match.id, kind, match.position)

    def change(how):
        return lambda match: store.change(match.id, how)

    restart, take_back = offer(OfferKind.RESTART), offer(OfferKind.TAKEBACK)
    lose_channel = change(lambda m, now: results.close(m, MatchEnding.UNREACHABLE, now))
    resign, win = (
        change(lambda m, now, seat=seat: turns.depart(m, seat, Departure.RESIGNED, now))
        for seat in (1, 2)
    )

    def hint(match):
        return service.note_hint(match.id)

    for moves, steps, is_a_loss in [
        ("", [restart], False),
        (EVEN_RACE, [restart], True),
        (EVEN_RACE, [hint, restart], True),
        (EVEN_RACE, [take_back, resign], True),
        ("e2 e8", [take_back, resign], True),
        ("e2", [take_back, resign], False),
        (EVEN_RACE, [hint, lose_channel], False),
        (EVEN_RACE, [lose_channel], False),
        (LOST_RACE, [hint, resign], True),
        (LOST_RACE, [take_back, resign], True),
        (LOST_RACE, [take_back, take_back, lose_channel], True),
        (LOST_RACE, [take_back, hint, win], False),
        (LOST_RACE, [lose_channel], True),
    ]:
        match = await race(house, moves)
        for step in steps:
            await step(match)
            match = await store.load(match.id)
        figures = match.result.practice
        assert figures[1] <= figures[0] if is_a_loss else figures is None, (moves, steps)
    with pytest.raises(Refused, match="HAS_A_STAKE"):
        await service.end_as_moderator(ANN, (await race(house, EVEN_RACE)).id)


async def finish(house, moves, loser, first=First.ME, hinted=False):
    match = await race(house, f"{EVEN_RACE} {moves}", first)
    return await house.services.store.change(
        match.id,
        lambda m, now: turns.depart(m.with_stakes(hinted=hinted), loser, Departure.RESIGNED, now),
    )


async def test_a_win_with_the_ais_own_moves_from_another_game_does_not_count(house):
    assert (await finish(house, "d5 f5 d6 f4", 2, First.LAST)).result.practice
    assert not (await finish(house, "d5 f5 d6 f4", 2)).result.practice


async def test_nor_does_one_with_the_moves_of_a_pair_of_ais(house):
    house.services.ai_seats.think = lambda _match: None
    gathering = opened(ai=Level.EASY, first=First.LAST)
    gathering = gathering.with_player(1, replace(ANN.player, team=1))
    pairs = lobby.start(lobby.join(gathering, BOB.player, house.time), house.time)
    await house.services.store.create(after(pairs, f"{EVEN_RACE} d5 f5 d6 f4"))
    assert not (await finish(house, "d5 f5 d6 f4", 2)).result.practice


@pytest.mark.usefixtures("any_database_url")
async def test_a_win_that_repeats_an_earlier_one_does_not_count(house):
    for moves, how, counts in [
        ("d5 f5 d6 f4", {"loser": 1}, True),
        ("d5 f5 d6 f4", {"loser": 2}, True),
        ("d5 f5 d6 f4 d7 f3", {"loser": 2}, False),
        ("d5 f5 d6 f4", {"loser": 1}, True),
        ("d5 f5 d6 g5", {"loser": 2}, True),
        ("c4 f5 c5 f4", {"loser": 2, "hinted": True}, False),
        ("c4 f5 c5 f4", {"loser": 2}, False),
        ("d5 f5 d6 f4 a1h a3h a5h a7h c1h c3h g1h g3h g5h g7h c7h e7h e1h a2h", {"loser": 2}, True),
    ]:
        assert bool((await finish(house, moves, **how)).result.practice) is counts, (moves, how)
    figures = (await house.services.stats.of_player(ANN.user_id, None))["korridor"]
    assert figures.results == {"win": 3, "loss": 2} and figures.practice.games == 5


@pytest.mark.parametrize("game", ["wallgo", "korridor"])
def test_a_search_is_worth_the_highest_level_whose_budget_it_got(game):
    state, top = start(make_setup(game)), SearchOptions(Level.CHALLENGER)

    def afforded(options, nodes=1, seconds=0.1):
        return ladder.level_afforded(state, options, nodes, seconds).number

    assert [afforded(replace(top, effort=effort)) for effort in (1, 0.9, 0)] == [16, 15, 14]
    assert [afforded(SearchOptions(level)) for level in Level] == list(range(1, 17))
    slow_host = ladder.ladder(game)[Level("12")].nodes + 1
    assert afforded(top, slow_host, TIME_CAP_SECONDS) == 12


def test_far_behind_in_wall_go_goes_by_projected_territory():
    cornered = "wallgo free 2: a1 c3 a2 e5 b1 c5 b2 e3"
    *_, state = read_record(cornered).states()
    assert [WALLGO.is_far_behind(state, seat) for seat in (1, 2)] == [True, False]
    *_, state = read_record("wallgo free 2: b2 f6 f2 b6 d2 d6 d5 d3").states()
    assert not (WALLGO.is_far_behind(state, 1) or WALLGO.is_far_behind(state, 2))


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


@pytest.mark.parametrize("is_running", [False, True])
async def test_a_guests_win_is_none_for_an_account_with_a_practice_rating(house, is_running):
    async def resigning(match, seat):
        def change(m, now):
            return turns.depart(m, seat, Departure.RESIGNED, now)

        return await services.store.change(match.id, change)

    services = house.services
    await against(house, Level("3"), losers=[1])
    guest = await services.accounts.new_guest("guest")
    match = await against(house, Level("3"), losers=[])
    await services.store.change(
        match.id, lambda m, _now: m.with_player(1, m.player(1).with_side(user_id=guest.id))
    )
    if not is_running:
        await resigning(match, 2)
    await services.guests.bring_along(guest.id, ANN.user_id)
    match = await (resigning(match, 2) if is_running else services.store.load(match.id))

    figures = (await services.stats.of_player(ANN.user_id, None))["wallgo"]
    assert (figures.results, figures.practice.best_level) == ({"loss": 1}, None)
    [note] = result_notes(match, match.result)
    assert "as a guest" in note and not match.is_helped
