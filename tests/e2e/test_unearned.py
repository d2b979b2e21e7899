"""What a player might try in Discord for a result, a title or a pardon that is not theirs."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.accounts.lookalikes import FORMER_PLAYER, passes_for_former
from bot.accounts.names import cleaned
from bot.devtools.simulation import interactions
from bot.i18n import LANGUAGES, _, speaking
from bot.matches.service import Caller
from bot.refusals import Refused
from bot.times import DAY, HOUR
from bot.tournaments.organising import Official
from bot.tournaments.tables import removals
from bot.workers.ai_worker import AiWorker
from engine.search import ladder
from engine.search.levels import Choice
from tests.e2e.archive import finished
from tests.e2e.evening import Evening
from tests.e2e.test_forget import forget, tables_that_hold
from tests.e2e.test_managing import beats, boss, holders, save  # noqa: F401
from tests.e2e.test_records import other_server, plain, table


@pytest.fixture
def sweep_seconds():
    return 12 * HOUR


async def rename(club, actor, name):
    form = await club.tap(actor, "Change", await club.slash(actor, "settings"))
    return club.text(await actor.submit_modal(form, {"name": name}))


async def manage(club, manager, member, label):
    screen = await club.slash(manager, "manage")
    await club.tap(manager, "Reset or bar", screen)
    listed = club.text(screen)
    await manager.select(screen.response, [member], custom_id="manage-player")
    for _question_and_answer in range(2):
        await club.tap(manager, label, screen)
    return listed


async def test_a_block_a_bar_and_the_daily_limit_outlive_forget(club, boss):  # noqa: F811
    ann, bob, cat, dan = club.ann, club.bob, club.cat, club.dan
    await club.slash(cat, "block", player=bob)
    await beats(club, ann, *[bob] * 5)
    await manage(club, boss, dan, "Bar")

    for person in (bob, dan):
        await forget(club, person)
        assert await tables_that_hold(club, person.id, person.name) == set()
    await club.restart()

    assert (await club.slash(bob, "korridor", opponent=cat)).ephemeral and not club.boards()
    assert "Former player" in club.text(await club.slash(cat, "block"))
    await club.slash(bob, "korridor", opponent=ann)
    assert "have had their 5 rated matches" in club.text()
    await club.slash(dan, "korridor", opponent=ann)
    assert "a player is barred" in club.text()
    assert "rated play: Former player" in await manage(club, boss, dan, "Lift the bar")
    await club.restart(downtime=DAY)
    assert all(match.rated for match in await beats(club, ann, bob, dan))
    assert "Provisional" in club.text(await club.slash(ann, "leaderboard")).split("**ann**")[0]


async def test_a_manager_can_reset_someone_who_was_forgotten_first(club, boss):  # noqa: F811
    managing, bob = club.env.bot.services.managing, club.bob
    await beats(club, bob, club.ann)
    await forget(club, bob)
    assert await managing.can_reset(club.guild.id, bob.id)

    await manage(club, boss, bob, "Reset")

    assert not await managing.can_reset(club.guild.id, bob.id)


async def test_a_title_needs_a_win_and_does_not_pass_on_with_a_forget(club, world, boss):  # noqa: F811
    ann, bob, cat, dan = club.ann, club.bob, club.cat, club.dan
    world.grant(club.guild, manage_roles=True)
    hall, crown = club.guild.create_text_channel("hall"), club.guild.create_role("champion")
    await save(club, boss, "champion_role_id", crown)
    await save(club, boss, "results_place_id", hall)

    async def end_season():
        screen = await club.slash(boss, "manage")
        await club.tap(boss, "New season", screen)
        await club.tap(boss, "Start the season", screen)

    for winner in (ann, bob, dan):
        await beats(club, winner, cat)
    await end_season()
    assert "No champion" in club.text(club.boards(hall)[-1]) and not holders(club, crown)
    await beats(club, ann, bob, cat, dan)
    await beats(club, bob, cat, dan)
    await forget(club, dan)
    await end_season()
    assert holders(club, crown) == {ann.id}

    await forget(club, ann)
    await club.slash(boss, "manage")

    assert not holders(club, crown) and await tables_that_hold(club, ann.id) == set()
    shown = await club.slash(bob, "leaderboard", game="korridor")
    await club.choose(bob, "Which table", "2", message=shown)
    assert "🥇 **Former player** 3/3" in club.text(shown) and table(club, shown)[0][::2] == (
        2,
        "bob",
    )


LOOKALIKES = [
    "former  PLAYER",
    "Former_player.",
    "F0rmer pIayer",
    "Forrner player",
    "Fórmer pläyer",
    "F\u043erm\u0435r \u0440l\u0430\u0443\u0435r",
    "For\u200dmer\u3164player",
    "ＦＯＲＭＥＲ ＰＬＡＹＥＲ",
    "𝐅𝐨𝐫𝐦𝐞𝐫 𝐩𝐥𝐚𝐲𝐞𝐫",
    "ꜰᴏʀᴍᴇʀ ᴘʟᴀʏᴇʀ",
    "🅵🅾🆁🅼🅴🆁 🅿🅻🅰🆈🅴🆁",
    "ᖴormer ᑭlayer",
    "Ex-jugador",
    "元ﾌﾟﾚｲﾔｰ",
    "元プレイヤ-",
    "떠난플레이어",
    "己离开的玩家",
    "已離开的玩家",
]


def test_former_player_is_reserved_in_every_language_and_spelling():
    translated = set()
    for language in LANGUAGES:
        with speaking(language):
            translated.add(_("Former player"))
    assert translated == set(FORMER_PLAYER)
    assert [
        name for name in (*translated, *LOOKALIKES) if not passes_for_former(cleaned(name))
    ] == []
    ordinary = (
        "Farmer player",
        "Former",
        "Player",
        "Александрович",
        "玩家",
        "プレイヤー",
        "🙂",
        "",
    )
    assert list(filter(passes_for_former, ordinary)) == []


async def test_former_player_can_be_put_on_neither_here_nor_in_discord(club):
    assert "choose another" in await rename(club, club.ann, "F0rmer Player")
    await club.challenge("korridor", guest=club.member("Former player"))
    assert "**Player**" in club.text() and "Former" not in club.text()


@pytest.fixture
def efforts(club, monkeypatch):
    """The AI stays on its own rank. It gets these shares of its budget in turn, and then all."""
    shares = []

    async def run(_worker, _function, state, options, **_how):
        options = replace(options, effort=shares.pop(0) if shares else 1)
        move = min((move for move in state.legal_moves() if str(move)[1:] == "9"), key=str)
        return Choice(move, 1, 1, ladder.level_afforded(state, options, 1, 0))

    monkeypatch.setattr(AiWorker, "run", run)
    return shares


async def test_help_spoils_a_win_and_never_a_loss(club, efforts):
    await club.slash(club.ann, "korridor", ai="easy", first="me")
    await club.play("d1", "c1")
    await club.env.bot.services.matches.note_hint(1)
    await club.more(club.ann, "Take back")

    await club.slash(club.ann, "resign")

    assert "practice rating" in club.text() and "never a loss" in club.text()
    assert "** · practice rating" in club.text(await club.slash(club.ann, "stats"))


@pytest.mark.parametrize(("wins", "level"), [(True, "Level 14"), (False, "Challenger")])
async def test_a_win_counts_against_the_level_that_the_ai_got_to_play(club, efforts, wins, level):
    efforts += [1, 1, 0.01, 0.01, 0.01, 0.01]
    await club.slash(club.ann, "korridor", ai="challenger", first="me")
    await club.play("e2", "e3")
    assert "think less" not in club.text()
    await club.play("e4")
    assert "has to think less" in club.text()
    await club.play("e5", "e6", "e7", "e8")
    assert "a win would now count against Level 14" in club.text()

    await (club.play("e9") if wins else club.slash(club.ann, "resign"))

    stats = club.text(await club.slash(club.ann, "stats"))
    assert f"` {level} AI" in stats
    assert ("beaten: **14**" in stats) == ("counts against Level 14" in club.text()) == wins


async def test_a_block_withdraws_what_was_waiting_and_lists_the_name_that_was_shown(club):
    ann, bob = club.ann, club.bob
    await rename(club, bob, "Mask")
    await club.challenge("korridor")
    for player, move in ((ann, "e2"), (bob, "e8")):
        await club.tap(player, move)
    await club.slash(bob, "resign")
    scorecard = club.board
    await club.tap(ann, "Play again")
    accept = club.buttons()["Accept"]
    await club.slash(ann, "wallgo", opponent=bob)

    blocks = interactions.tap(club.env, ann, scorecard, "block:1:2")
    await club.env.settle()

    assert "**Mask**" in club.text(blocks) and "bob" not in club.text(blocks)
    assert "withdrew the offer" in club.text(scorecard) and "Accept" not in club.buttons()
    interactions.tap(club.env, bob, scorecard, accept)
    await club.env.settle()
    assert "Open: 0" in club.text(await club.slash(bob, "games"))


async def test_scorecard_stats_and_history_agree_and_say_where_the_rest_is(club, boss):  # noqa: F811
    ann = club.ann
    await club.under_way("korridor")
    await club.slash(club.bob, "resign")
    scorecard = club.board
    await beats(club, ann, club.cat, club.dan)
    await finished(club, "korridor", ann, "easy", "hard", "easy")
    await finished(club, "korridor", club.bob, ann, channel=other_server(club))
    await forget(club, club.dan)
    screen = await club.slash(boss, "manage")
    await club.tap(boss, "Void a match", screen)
    await club.choose(boss, "Void a match", "1", message=screen)
    assert "· Rated" in club.text(scorecard)

    await club.tap(boss, "Void it", screen)

    assert "· Unrated" in club.text(scorecard) and "voided" in club.text(scorecard)
    stats = await club.slash(ann, "stats")
    text = plain(club, stats)
    assert "`3–0–0` All matches\n`2–0–0` Against people\n`1–0–0` Hard AI" in text
    assert "`1–0–0` **cat**\n`1–0–0` Everyone else" in text
    assert "without a result: 1 match." in text and "direct messages: 1 match." in text
    assert "5 matches" in club.text(await club.slash(ann, "history"))
    assert "Elsewhere" not in club.text(await club.slash(club.cat, "stats", player=ann))
    assert "**Korridor** · 3 matches" in club.text(await club.slash(ann, "stats", server=True))
    await club.tap(ann, "Everywhere", stats)
    assert "`3–0–1` All matches" in plain(club, stats)


async def test_a_removal_outlives_forget_until_the_tournament_ends(club):
    evening, services = Evening(club, 3), club.env.bot.services
    await evening.open()
    removed, organiser = evening.people[0], Official(Caller(club.ann.id))
    await services.tournaments.remove(organiser, 1, 1)

    await forget(club, removed)

    assert "were removed" in club.text(await evening.tap(removed, "Join"))
    await services.tournaments.cancel(organiser, 1, for_good=True)
    await club.restart(downtime=2 * HOUR)
    async with club.env.bot.services.db.read() as conn:
        assert await conn.scalar(select(removals)) is None


async def test_forgetting_is_a_way_back_into_a_tournament_only_before_it_begins(club):
    evening, tournaments = Evening(club, 4), club.env.bot.services.tournaments
    await evening.open()
    leaver = evening.people[1]
    await forget(club, leaver)
    await tournaments.join(Caller(leaver.id, "back"), 1)
    await tournaments.start(Official(Caller(club.ann.id)), 1)

    await club.env.bot.services.forgetting.forget(leaver.id)

    with pytest.raises(Refused, match="NO_WAY_BACK"):
        await tournaments.join(Caller(leaver.id, "again"), 1)
