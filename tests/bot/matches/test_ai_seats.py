"""What the AI is asked for, and what the players are told of its answer."""

from dataclasses import replace

import pytest

from bot.matches import ai_seats
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Engine, Player
from bot.matches.requests import Request
from bot.wording.rated import thinking_less
from bot.workers.ai_worker import AiWorker
from engine.search.levels import Choice, Level
from tests.bot.house import ANN, House
from tests.bot.matches import drafts
from tests.bot.workers.hosting import unruly

TOP = Player.ai(Level.CHALLENGER)


async def test_nothing_that_a_player_can_repeat_or_read_gives_the_same_seed(house, monkeypatch):
    seeds = []

    async def run(_worker, _function, state, options, **_how):
        seeds.append(options.seed)
        return Choice(state.legal_moves()[0], 1, 1)

    monkeypatch.setattr(AiWorker, "run", run)
    for _game in range(2):
        request = Request(game="korridor", ai=Level.HARD, first=First.ME)
        house.match_id = (await house.matches.open(ANN, request)).id
        match = await house.play("e2")
        await house.matches.offer(ANN, match.id, OfferKind.TAKEBACK, match.position)
        match = await house.play("e2")
    # Even the very match, with all that is stored of it, does not tell its seed.
    for _again in range(2):
        house.services.ai_seats.think(replace(match, moves=("e2",), position=0))
        await house.settle()
    assert len(set(seeds)) == len(seeds) == 6


async def test_a_process_that_lacks_an_engine_leaves_its_move_to_one_that_has_it(house, tmp_path):
    newer = await House(house.clock, engines=f"Odd (all) = {unruly('fair', tmp_path)}").open()
    request = Request(game="korridor", ai=Engine("Odd"), first=First.ME)
    house.match_id = (await newer.matches.open(ANN, request)).id
    match = await house.play("e2")
    assert match.ai_to_move and not match.seats.departed
    newer.services.ai_seats.think(match)
    await newer.settle()
    assert len((await house.match()).moves) == 2


@pytest.mark.parametrize("kind", ["plain", "ladder", "standing"])
async def test_a_rush_never_weakens_a_ladders_rung_or_a_standing_game(house, monkeypatch, kind):
    shortened = []

    async def run(_worker, _function, state, _options, *, hurried, **_how):
        shortened.append(hurried is not None)
        return Choice(state.legal_moves()[0], 1, 1)

    monkeypatch.setattr(AiWorker, "run", run)
    match = drafts.running(drafts.ANN, TOP, moves="e2", unaided=kind == "ladder")
    if kind == "standing":
        match = replace(match, origin=replace(match.origin, source=Source.STANDING))
    await house.services.store.create(match)
    await house.settle()
    assert shortened == [kind == "plain"]


def replies(match, *levels):
    for level in levels:
        choice = Choice(match.state.legal_moves()[0], 1, 1, level)
        match = ai_seats.play(match, match.position, choice, 0)
    return match


@pytest.mark.parametrize("last", [drafts.BOB, TOP])
def test_people_at_any_table_are_told_of_a_reply_that_was_cut_short(last):
    match = drafts.running(drafts.ANN, TOP, TOP, last, moves="e2")
    match = replies(match, Level.LEVEL_14, Level.CHALLENGER)
    assert "think less" in thinking_less(match)
    if last is drafts.BOB:
        match = replies(drafts.after(match, "h5 e3"), Level.CHALLENGER)
        assert thinking_less(match) == ""
