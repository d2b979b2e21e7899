"""`/analyse`, and records that come as files."""

import re

import pytest

from bot.accounts.preferences import PlayerPreferences
from bot.coach import saved_lines
from bot.times import DAY
from bot.wording.position import text_board
from engine.record import read_record
from engine.registry import GAMES
from tests.e2e.coaching import LINES, NO_HELP, OUTDATED, answer_to, enter_move, hurry, record_text

pytestmark = pytest.mark.usefixtures("shared_worker")

BEST = re.compile(r"\*\*(\d+)%\*\* `(\w+)`")
POSITIONS = {
    "wallgo": "wallgo show 2 pawns b2 f6 d5 c3 / b6 f2 d3 e4 walls c3n d4e / e5n turn 2:",
    "korridor": "korridor 2 pawns e4 / e6 fences c3h f3h / d5v turn 2:",
}


@pytest.fixture(autouse=True)
def _quick_coach(monkeypatch):
    hurry(monkeypatch)


@pytest.fixture
def sweep_seconds():
    return DAY


async def test_a_player_moves_for_both_sides_steps_back_and_plays_on(club, game):
    ann, record = club.ann, read_record(record_text(game, LINES[game][:8]))
    page = (await club.slash(ann, "analyse", record=str(record))).response
    best = BEST.findall(club.text(page))
    chances = [int(chance) for chance, _ in best]
    assert page.ephemeral and len({move for _, move in best}) == 3
    assert chances == sorted(chances, reverse=True)

    await club.tap(ann, "Why?", page)
    assert f"💡 `{best[0][1]}`" in club.text(page)
    await club.tap(ann, "Show why", page)
    await club.tap(ann, "Play it", page)
    assert "Move 9 of 9" in club.text(page) and "Best moves for 🟦" in club.text(page)

    await club.restart()
    for _ in range(2):
        await club.tap(ann, "‹", page)
    other = next(m for m in record.until(7).final_state().legal_moves() if m != record.moves[7])
    await club.tap(ann, "Other move", page)
    await enter_move(club, ann, page, other)
    await club.tap(ann, "Record", page)
    moves, position = map(read_record, re.findall("```(.*?)```", club.text(page), re.DOTALL))
    assert moves == record.until(7).then(other)
    assert position.final_state().position_key() == moves.final_state().position_key()

    await club.tap(ann, "Analyse", page)
    await club.tap(ann, "Back to the game", page)
    assert "Move 7 of 8" in club.text(page)
    await club.tap(ann, "Play the AI", page)
    assert club.mover() is ann and await club.moves() == LINES[game][:7]


async def test_a_position_is_taken_wherever_a_record_is(club, game):
    position = read_record(POSITIONS[game])
    file = ("position.txt", f"{position}\r\n".encode("utf-16"))
    page = await club.slash(club.ann, "analyse", file=file)
    assert "Best moves for 🟦" in club.text(page)
    played = position.then(position.final_state().legal_moves()[0])
    assert "accuracy" in club.text(await club.slash(club.ann, "review", record=str(played)))
    await club.slash(club.ann, game, ai="easy", first="me", file=file)
    assert await club.record() == position


async def test_records_as_people_bring_them(club):
    async def answer(command="analyse", **options):
        return club.text(await club.slash(club.ann, command, **options))

    assert "Wall Go · Analysis · Move 0 of 0" in await answer()
    assert "Move 3 of 3" in await answer(game="korridor", record="1. e2 e8 2. he3")
    assert "wins!" in await answer(record="korridor 2 pawns e8 / a5: e9")
    assert "Move 4 of 4" in await answer(record="1. e2 e8 2. d2 d8 (Quoridor)")
    assert "3, e3: this stands in a remark" in await answer(record="korridor: e2 e8 (not e3)")
    sheet = "\ufeff쿼리도\r\n1\te2\te8\r\n2\td2\r\n".encode("utf-16-be")
    assert "Move 3 of 3" in await answer(file=("game.txt", sheet))
    pgn = '[Game "Quoridor"]\n\n1. e2 {the usual} e8 *\n'.encode("utf-8-sig")
    assert "Review · Move 2 of 2" in await answer("review", file=("game.pgn", pgn))
    for file, cause in [
        (("board.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02"), "from a picture"),
        (("game.docx", b"PK\x03\x04\x14\0"), "not plain text"),
        (("game.txt", b" \n"), "is empty"),
        (("game.txt", b"korridor 2: " + b"e2 " * 50_000), "at most 6000 characters"),
    ]:
        assert cause in await answer(file=file)
    assert "not both" in await answer(file=("game.pgn", pgn), record="korridor 2: e2")

    refused = await club.slash(club.ann, "analyse", record="korridor 2: e8 e2 d8")
    assert "starts them on e9" in club.text(refused)
    assert "`f2`" in club.text(await club.tap(club.ann, "Use that record", refused))

    await club.slash(club.bob, "korridor", ai="easy", first="me", **{"from": "e2, e8"})
    assert await club.moves(club.bob) == ["e2", "e8"]


async def test_a_running_match_cannot_be_stepped_into_or_mirrored(club):
    page = (await club.slash(club.ann, "analyse", record="korridor 2: e2 e8")).response
    await club.challenge("korridor")
    await club.play("e2", "e8", "d2", "e7")
    assert NO_HELP in club.text(
        await club.slash(club.bob, "analyse", record="korridor 2: e2 e8 f2")
    )
    await club.tap(club.ann, "Other move", page)
    assert NO_HELP in club.text(await club.tap(club.ann, "d2", page))
    assert BEST.search(
        club.text(await club.slash(club.cat, "analyse", record="korridor 2: e2 e8 d2"))
    )


async def test_help_with_a_game_against_the_ai_costs_it_its_practice_rating(club):
    async def hinted(number):
        return (await club.env.bot.services.store.load(number)).stakes.hinted

    for person in (club.ann, club.bob):
        await club.slash(person, "korridor", ai="easy", first="me")
        await club.slash(person, "move", move="d1")
    await club.slash(club.ann, "analyse", record="korridor 2: e2 e8 e3")
    assert not await hinted(1)
    await club.slash(club.ann, "analyse", record=str(await club.record()))
    assert await hinted(1) and not await hinted(2)
    await club.slash(club.bob, "hint")
    assert await hinted(2)


async def test_every_board_of_the_coach_can_be_had_as_text(club, game):
    ann, title = club.ann, GAMES[game].title
    await club.env.bot.services.preferences.save(ann.id, PlayerPreferences(text_board=True))
    record = read_record(POSITIONS[game])
    page = (await club.slash(ann, "analyse", record=str(record))).response
    for label in ("Other move", "Analyse", "Why?", "Analyse"):
        await club.tap(ann, label, page)
        assert text_board(record.final_state()) in club.text(page), label
    for command in ("tutorial", "puzzle"):
        page = (await club.slash(ann, command, game=game)).response
        assert f"{title} board." in club.text(page)
    await club.tap(ann, "Give up", page)
    await club.tap(ann, "Show solution", page)
    assert "should play" in club.text(page) and f"{title} board." in club.text(page)
    assert f"{title} board." not in club.text(await club.slash(club.bob, "puzzle", game=game))


@pytest.mark.parametrize("sweep_seconds", [DAY])
async def test_an_analysis_is_dropped_after_a_while(any_database_url, club):
    page = (await club.slash(club.ann, "analyse", record="korridor 2: e2")).response
    start = club.buttons(page)["«"]
    assert OUTDATED in await answer_to(club, club.ann, page, start.replace("::0:", "::7:"))
    await club.env.advance_time((saved_lines.KEPT_DAYS + 1) * DAY)
    fresh = (await club.slash(club.bob, "analyse", game="korridor")).response
    assert "kept for 30 days" in await answer_to(club, club.bob, fresh, start)


@pytest.fixture
def _two_lines_a_day(monkeypatch):
    monkeypatch.setattr(saved_lines, "LINES_A_DAY", 2)


async def test_one_players_tapping_drops_nobody_elses_analysis(_two_lines_a_day, club):
    page = (await club.slash(club.ann, "analyse", record="korridor 2: e2")).response
    for move in ("d1", "f1", "a1h"):
        answer = await club.slash(club.bob, "analyse", record=f"korridor 2: {move}")
    assert "2 positions a day" in club.text(answer)
    assert BEST.search(club.text(await club.tap(club.ann, "«", page)))
