"""`/puzzle`: solving, erring, streaks and sharing."""

import pytest

from bot.puzzles import streaks
from bot.puzzles.choosing import Solver
from bot.puzzles.streaks import DayStatus, Standing
from bot.refusals import Refused
from bot.times import DAY, HOUR, day_of
from engine.coach import puzzles
from engine.coach.puzzles import Result
from engine.coach.puzzles.answers import begin
from engine.coach.puzzles.ratings import ratings
from tests.e2e.coaching import OUTDATED, answer_to, enter_move


@pytest.fixture
def sweep_seconds():
    return HOUR


pytestmark = pytest.mark.usefixtures("shared_worker")


def attempt_on(club, page):
    target = next(each for each in club.all_buttons(page) if each.startswith("puzzle:"))
    _, puzzle_id, day, line, _ = target.split(":")
    return club.env.bot.services.puzzles.read(puzzle_id, int(day), filter(None, line.split(",")))


def winning_move(attempt):
    if not attempt.line:
        return attempt.puzzle.solution
    position = begin(attempt.puzzle)
    for move in attempt.line:
        position = position.play(move)
    return next(move for move, after in position.options().items() if after.wins())


def greedy_move(puzzle):
    return begin(puzzle).prover.greedy_moves(puzzle.state)[0]


async def solve(club, person, page):
    while "Solved!" not in club.text(page):
        assert "Not this one" not in club.text(page)
        await enter_move(club, person, page, winning_move(attempt_on(club, page)))


async def daily(club, person, game):
    return (await club.slash(person, "puzzle", game=game)).response


async def test_a_wrong_try_is_refuted_and_the_solved_puzzle_is_shared(club, game):
    page = await daily(club, club.ann, game)
    puzzle = attempt_on(club, page).puzzle
    assert puzzle == puzzles.daily(game, club.env.now().date())
    assert puzzle == attempt_on(club, await daily(club, club.bob, game)).puzzle

    wrong = greedy_move(puzzle)
    verdict = puzzles.respond(puzzle, (wrong,))
    await enter_move(club, club.ann, page, wrong)
    assert verdict.result is Result.WRONG
    assert "Not this one" in club.text(page)
    assert all(f"`{move}`" in club.text(page) for move in (wrong, *verdict.line))
    if verdict.line:
        await club.tap(club.ann, "Watch", page)
        assert (await club.picture(page)).startswith(b"GIF")
    await club.tap(club.ann, "Try again", page)

    await enter_move(club, club.ann, page, puzzle.solution)
    if puzzle.moves > 1:
        [defence] = puzzles.respond(puzzle, (puzzle.solution,)).line
        assert f"answers `{defence}`" in club.text(page)
    await club.restart()
    await solve(club, club.ann, page)
    assert "❌✅ 1 wrong try" in club.text(page)
    assert not club.boards()

    await club.tap(club.ann, "Share", page)
    assert "shared this result already" in club.text(await club.tap(club.ann, "Share", page))
    assert len(club.boards()) == 1
    assert "**ann** solved the daily puzzle!\n❌✅" in club.text()
    assert "1 day in a row" in club.text()
    assert "`" not in club.text()
    invited = await club.tap(club.cat, "Try today's puzzle")
    assert invited.ephemeral
    assert attempt_on(club, invited).puzzle == puzzle
    assert "in a row" not in club.text(invited)


async def test_streaks_count_each_day_once_and_only_on_its_day(club):
    async def solved_today():
        page = await daily(club, club.ann, "wallgo")
        await solve(club, club.ann, page)
        return club.text(page)

    assert "1 day in a row" in await solved_today()
    assert "1 day in a row" in await solved_today()
    await club.env.advance_time(DAY)
    assert "2 days in a row" in await solved_today()

    await club.env.advance_time(DAY)
    late = await daily(club, club.ann, "wallgo")
    await club.env.advance_time(DAY + 2 * HOUR)
    await solve(club, club.ann, late)
    assert "Share" not in club.buttons(late)
    text = await solved_today()
    assert "1 day in a row" in text
    assert "best streak is 2" in text


async def test_seeing_the_solution_ends_the_day_and_practice_never_counts(club, game):
    page = await daily(club, club.ann, game)
    attempt = attempt_on(club, page)
    await club.tap(club.ann, "Give up", page)
    assert "`" not in club.text(page)
    await club.tap(club.ann, "Keep trying", page)
    await club.tap(club.ann, "Give up", page)
    await club.tap(club.ann, "Show solution", page)
    assert f"`{attempt.puzzle.solution}`" in club.text(page)
    await club.tap(club.ann, "Show why", page)
    await club.tap(club.ann, "Play it", page)
    await solve(club, club.ann, page)
    assert "without seeing the solution" in club.text(page)
    share = f"share-puzzle:{attempt.puzzle.id}:{attempt.day}"
    assert "Solve the daily puzzle first" in await answer_to(club, club.ann, page, share)

    await club.tap(club.ann, "Hard" if game == "wallgo" else "Easy", page)
    assert attempt_on(club, page).puzzle != attempt.puzzle
    page = (await club.slash(club.bob, "puzzle", game=game, difficulty="medium")).response
    assert puzzles.difficulty_of(attempt_on(club, page).puzzle) == "medium"
    await solve(club, club.bob, page)
    assert "in a row" not in club.text(await daily(club, club.bob, game))


async def test_buttons_that_no_puzzle_has_are_refused(club):
    page = (await club.slash(club.ann, "puzzle")).response
    attempt = attempt_on(club, page)
    name, day, solution = attempt.puzzle.id, attempt.day, attempt.puzzle.solution
    assert attempt.puzzle.game == "wallgo"
    assert club.env.bot.services.puzzles.read(name, 0) == attempt
    for target in (
        "puzzle:w0:0::",
        f"puzzle:{name}:{day - 1}::",
        f"puzzle:{name}:{10**14}::",
        f"puzzle:{name}:{day}:zz:",
        f"puzzle:{name}:{day}:{solution}:",
        f"puzzle:{name}:{day}::=a1a1s",
        f"sequel:{name}:{day}:",
        "daily:chess",
        "practice:wallgo:brutal:",
    ):
        answer = await answer_to(club, club.ann, page, target)
        assert OUTDATED in answer or "not on offer any more" in answer, target


async def test_a_solver_cannot_choose_the_defence(club):
    solving = club.env.bot.services.puzzles
    puzzle = next(each for each in puzzles.shipped("korridor") if each.moves > 1)
    [defence] = puzzles.respond(puzzle, (puzzle.solution,)).line
    weak = next(m for m in puzzle.state.play(puzzle.solution).legal_moves()[::-1] if m != defence)
    attempt = solving.read(puzzle.id, 0, map(str, (puzzle.solution, weak)))
    with pytest.raises(Refused):
        await solving.play(club.ann.id, attempt, attempt.state.legal_moves()[0])


async def test_a_day_is_closed_once_and_forgotten_with_its_player(any_database_url, club):
    db, ann = club.env.bot.services.db, club.ann.id
    day = day_of(club.env.now().timestamp())
    for status in ["open", "open", "solved", "open", "given_up", "solved"]:
        await streaks.note(db, ann, "wallgo", day, DayStatus(status))
    assert await streaks.standing(db, ann, "wallgo", day) == Standing(DayStatus.SOLVED, 2, 1, 1)
    assert "in a row" in club.text(await daily(club, club.ann, "wallgo"))
    assert "in a row" not in club.text(await daily(club, club.ann, "korridor"))

    asked = await club.slash(club.ann, "forget")
    confirm = next(each for each in club.all_buttons(asked) if each.startswith("forget"))
    await club.ann.click(asked.response, custom_id=confirm)
    assert await streaks.standing(db, ann, "wallgo", day) == Standing(DayStatus.OPEN, 0, 0, 0)


async def test_rated_puzzles_count_first_tries_and_keep_to_a_theme(club, game):
    page = await daily(club, club.ann, game)
    await club.tap(club.ann, "Rated puzzles", page)
    first = attempt_on(club, page).puzzle
    again = (await club.slash(club.ann, "puzzle", game=game, mode="rated")).response
    assert attempt_on(club, again).puzzle == first
    await solve(club, club.ann, page)
    solver = await club.env.bot.services.puzzles.skill(club.ann.id, game)
    assert f"{Solver.new(game).rating} → {solver.rating}" in club.text(page)
    assert solver.rating > Solver.new(game).rating

    await club.choose(club.ann, "Practise a theme", "defence", message=page)
    assert "Meeting threats" in club.text(page)
    await club.tap(club.ann, "Give up", page)
    assert "lowers your rating" in club.text(page)
    await club.tap(club.ann, "Show solution", page)
    assert f"First try: {solver.rating} → " in club.text(page)
    await club.tap(club.ann, "Next puzzle", page)
    assert ratings(game).tags[attempt_on(club, page).puzzle.id].theme == "defence"


async def test_a_rush_outlasts_a_restart_and_reaches_the_servers_table(club):
    async def puzzle():
        return (await club.env.bot.services.rushes.latest(club.ann.id, "wallgo")).puzzle

    page = (await club.slash(club.ann, "puzzle", mode="rush")).response
    await club.tap(club.ann, "Start the rush", page)
    await enter_move(club, club.ann, page, (await puzzle()).solution)
    await club.restart()
    await enter_move(club, club.ann, page, (await puzzle()).solution)
    assert "Score **2**" in club.text(page)
    skipped = await puzzle()
    assert skipped.id not in str(club.all_buttons(page))
    for _ in range(3):
        await club.tap(club.ann, "Skip (a miss)", page)
    assert "2 puzzles solved\nThree misses. That is your new best!" in club.text(page)
    await club.tap(club.ann, "Miss 1", page)
    assert attempt_on(club, page).puzzle == skipped
    assert "**ann** · 2" in club.text(await club.slash(club.bob, "puzzle", mode="rush"))
