"""Every screen, in every language, with the longest names and the fullest positions, is one that
Discord takes. Its limits are those of the simulated Discord.
"""

import os
import random
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from itertools import count, cycle, product
from types import SimpleNamespace

import discord
import pytest
from PIL import Image
from simcord.backend.errors import BackendError
from simcord.components import validate_components

from bot import i18n
from bot.accounts.preferences import PlayerPreferences, ServerPreferences
from bot.boards.model import Board
from bot.chat.club.settings import SETTINGS
from bot.chat.common import pictures, routes
from bot.chat.common.layout import build
from bot.chat.matches.screens.match import match_screen
from bot.clocks.controls import CLOCKS
from bot.devtools.simulation import limits
from bot.devtools.simulation.rules import Rules
from bot.i18n import LANGUAGES
from bot.matches import invitations, lobby, offers, phrases, turns
from bot.matches.limits import Allowance
from bot.matches.parts.news import Said
from bot.matches.parts.offers import Answer, OfferKind, Verdict
from bot.matches.parts.options import Options
from bot.matches.parts.seats import Player
from bot.matches.tables import matches
from bot.places import Place
from bot.refusals import Refused
from bot.scheduler.tables import jobs
from engine.record import read_record
from engine.registry import all_setups
from engine.search.levels import Level
from rendering.rule_pictures import rule_pictures
from tests.bot.chat.test_games import explore
from tests.bot.reviewed import drilled, fill_reviews
from tests.e2e import archive
from tests.e2e.coaching import LINES, hurry, record_text
from tests.e2e.explorer import Explorer, Kind

LARGE_ID = 10**9
PNG = BytesIO()
Image.new("1", (1, 1)).save(PNG, "PNG")
SHARE_OF_ROUTES = 0.85
"""The rest are on old messages only, or wait for minutes or for strangers."""


def long_name(number):
    """Every character needs an escape, and the Hebrew letter calls for isolating marks."""
    return f"{number:02}א".ljust(32, "*")


@pytest.fixture(autouse=True)
def _no_drawing(monkeypatch):
    """Pictures have tests of their own. Each stand-in differs, as real ones do."""
    numbers = count()

    def stand_in():
        return PNG.getvalue() + str(next(numbers)).encode()

    def slow_job(draw, *arguments, **_options):
        is_picture = draw.__module__.startswith("rendering") and draw is not rule_pictures
        return stand_in if is_picture else partial(draw, *arguments, **_options)

    async def draw(job, *arguments):
        return slow_job(job, *arguments)()

    monkeypatch.setattr("bot.workers.lanes.partial", slow_job)
    monkeypatch.setattr(pictures.painter, "draw", draw)


def check(screen):
    view, files = build(screen)
    components = view.to_components()
    validate_components(components, flags=discord.MessageFlags.components_v2.flag)
    attachments = [file.to_dict(number) for number, file in enumerate(files)]
    assert not list(limits.message_faults({"components": components, "attachments": attachments}))


def with_all_the_talk(match):
    for player, kind in product(match.players, OfferKind):
        with suppress(Refused):
            match = offers.propose(match, player.user_id, kind, 0)
    seats, phrase = match.setup.seats, max(phrases.PHRASES, key=lambda p: len(phrases.PHRASES[p]))
    answers = tuple(Answer(OfferKind.TAKEBACK, s, Verdict.DECLINED, 1) for s in seats)
    said = tuple(Said(s, phrase, match.position, bool(match.result)) for s in seats)
    return match.with_offers(answers=answers).with_feed(said=said)


def screens_of(setup):
    """A match's lobby, its scorecard, and the steps with the most buttons or the most text."""
    rng = random.Random(str(setup))
    switches = dict.fromkeys(setup.switches, True)
    options = Options(setup.game, setup.players, setup.rules, switches, clock=CLOCKS["10+5"])
    players = [Player.person(seat, long_name(seat)) for seat in setup.seats]
    waiting = invitations.with_code(replace(lobby.draft(1, options, players, 0), id=LARGE_ID))
    yield waiting, ""
    yield (
        waiting.with_players((players[0], *[Player.ai(Level.HARD)] * (setup.players - 1))),
        "",
    )
    match, fullest = lobby.start(waiting, 0), []
    while match.turn:
        if len(match.moves) in (0, 8, 16, 40):
            prompts, _moves = explore(match.state)
            fullest += [(len(p.rows) + sum(map(len, p.rows)), match, s) for s, p in prompts.items()]
        # Keeping the breakers makes for the most buttons.
        moves = [move for move in match.state.legal_moves() if "x" not in str(move)]
        last, match = match, turns.play(match, match.position, rng.choice(moves), 0)
    fullest.sort(key=lambda each: -each[0])
    for _buttons, running, step in (*fullest[:2], *rng.sample(fullest, 2), (0, last, "")):
        yield with_all_the_talk(running), step
    yield with_all_the_talk(match), ""


async def test_every_state_of_a_match(club):
    services = club.env.bot.services
    services.settings = services.settings.model_copy(update={"public_url": "https://a.example"})
    for seat in range(1, 5):
        await services.preferences.save(seat, PlayerPreferences(text_board=True))
    for setup in all_setups():
        for match, step in screens_of(setup):
            # A board that the players share, or one that is the mover's own.
            owners = cycle((None, match.player(match.turn or 1).user_id))
            for language, owner in zip(LANGUAGES, owners, strict=False):
                board = Board(place=Place(1, 1), user_id=owner, language=language)
                check(await match_screen(services, board, match, step))


@pytest.fixture(params=LANGUAGES if os.environ.get("EACH_LANGUAGE") else ["longest"])
def language(request, monkeypatch):
    """Each text in whichever language makes it longest: what fits then, fits in all of them.

    With EACH_LANGUAGE=1 the languages take turns instead, which takes six times as long.
    """
    if request.param in LANGUAGES:
        return request.param
    catalogues = [i18n._catalogue(name) for name in LANGUAGES]
    longest = SimpleNamespace(
        gettext=lambda text: max((each.gettext(text) for each in catalogues), key=len),
        ngettext=lambda *forms: max((each.ngettext(*forms) for each in catalogues), key=len),
    )
    monkeypatch.setattr(i18n, "_catalogue", lambda _name: longest)
    return "es"


async def test_every_command_and_whatever_it_leads_to(
    club, world, shared_worker, monkeypatch, language
):
    refused, carry_out = [], Rules.carry_out

    def noting_refusals(rules, method, path, **request):
        try:
            return carry_out(rules, method, path, **request)
        except BackendError as error:
            if error.code == 50035:
                refused.append((path, error.to_json(), request.get("json")))
            raise

    monkeypatch.setattr(Rules, "carry_out", noting_refusals)
    hurry(monkeypatch)
    services = club.env.bot.services
    public = {"public_url": "https://a.example"}
    services.settings = services.settings.model_copy(update=public)
    services.taps = Allowance(10**6, 1)
    club.env.backend.edit_guild(club.guild.id, {"name": "*" * 100})
    role = club.guild.create_role("*" * 100, permissions=discord.Permissions(administrator=True))
    people = [club.member(long_name(n), roles=[role] * (n == 0)) for n in range(12)]
    boss, rival, *_others = people
    world.make_owner(boss)
    await club.env.bot.owners.confirm(boss.id)
    await services.preferences.save(club.guild.id, ServerPreferences(language=language))
    for person in people:
        await services.preferences.save(person.id, PlayerPreferences(language=language))
    first = await archive.finished(club, "korridor", rival, people[2])
    async with services.db.write() as conn:
        await conn.execute(jobs.delete())
        # SQLite numbers new matches on from the highest.
        await conn.execute(matches.update().where(matches.c.id == first.id).values(id=LARGE_ID))

    for number in range(8):
        table = [boss, *(people[1:] * 3)[3 * number : 3 * number + 3]]
        studied = await archive.finished(club, "wallgo", *table, moves=14, seed=number)
    picks = {Kind.user_select: rival.id, Kind.role_select: role.id, "typed": str(studied.id)}
    explorer = Explorer(club, (boss, rival), picks | {Kind.channel_select: club.channel.id})

    async def slash(person, name, /, **options):
        answer = await club.slash(person, name, **options)
        assert answer.acknowledged, name
        explorer.look()
        return answer

    def press(route):
        return next(t for t in club.all_buttons() if t.startswith(f"{route}:"))

    async def gather(route, *guests):
        for guest in guests:
            await guest.click(club.board, custom_id=press(route))
            explorer.look()

    for kind, seats in (("knockout", 2), ("swiss", 4)):
        club.channel = club.guild.create_text_channel(kind)
        await slash(boss, "tournament", format=kind, seats=seats, name=long_name(99), clock="1d")
        await gather("tournament-join", *people)
        if kind == "knockout":
            await gather("tournament-start", boss)

    club.channel = club.guild.create_text_channel("ladder")
    await slash(boss, "tournament", format="ladder", name=long_name(99))
    await gather("tournament-join", *people[::-1])
    for target in ("levels:3", "crowns:3:1", "ask-close:3", "withdraw:3:1"):
        await explorer.press(boss, club.board, f"ladder-{target}")
    await slash(people[3], "tournament", format="arena", name=long_name(99), start="2d")
    await gather("tournament-join", *people[2:])
    await explorer.press(people[3], club.board, "arena-rest:4")

    club.channel = club.guild.create_text_channel("*" * 100)
    await slash(boss, "wallgo", players=4, first="me", clock="10+5")
    await gather("join", *people[1:4])
    match_id = (await services.boards.open_matches_in(club.channel.id))[0].id
    for target in (f"more:{match_id}", f"offer:{match_id}:restart:1", f"ask-restart:{match_id}:1"):
        await explorer.press(boss, club.board, target)
    for route in ("ask-resign", "find-board", "board"):
        await explorer.press(boss, club.board, f"{route}:{match_id}")
    await slash(boss, "korridor", opponent=rival)
    await slash(rival, "wallgo")
    for _ in range(2):
        await explorer.press(rival, club.board, press("join").replace("join", "add-ai"), ["easy"])
    await slash(people[5], "play", game="korridor")
    await slash(rival, "play", game="wallgo")
    await explorer.press(rival, club.board, "open-games:0")

    club.channel = club.guild.create_text_channel("crowd")
    await slash(boss, "wallgo", side="crowd", opponent=rival, first="me")
    await gather("accept", rival)
    voting = press("vote")
    for route in ("vote", "ask-vote-resign", "crowd-again", "crowd-close"):
        await explorer.press(boss, club.board, voting.replace("vote", route))

    club.channel = club.guild.create_text_channel("practice")
    await slash(boss, "korridor", ai="easy", first="me")
    for name in sorted(set(boss.available_commands(club.channel)) - {"wallgo", "tournament"}):
        await slash(boss, name)
    await slash(boss, "block", player=people[-1])
    await slash(boss, "analyse", record="korridor 2: e8 e2")
    await slash(rival, "review", record=record_text("korridor", LINES["korridor"]))
    for setting in SETTINGS:
        await explorer.press(
            boss, (await slash(boss, "manage")).response, "manage-setting", [setting]
        )
    await fill_reviews(services, boss.id, "wallgo", 12)
    slipped = await drilled(
        services, boss.id, read_record(record_text("wallgo", LINES["wallgo"])), {8: 0.3}
    )
    for target in (
        f"drill:{slipped.id}:8:",
        "insights:wallgo",
        "blocked:0",
        "server-settings",
        "tournament-page:1:1",
        f"watch:{match_id}",
        "daily:korridor",
    ):
        await explorer.press(boss, club.board, target)
    await explorer.explore()

    assert not refused, refused[0]
    missed = sorted(routes._routes.keys() - explorer.tried.keys())
    assert len(missed) <= (1 - SHARE_OF_ROUTES) * len(routes._routes), " ".join(missed)
