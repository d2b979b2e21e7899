import datetime
import pickle
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from itertools import islice
from random import Random

import pytest

from engine.coach import puzzles
from engine.coach.games import UndecidedError, explainer, new_prover
from engine.coach.puzzles import Difficulty, Result, respond
from engine.coach.puzzles.answers import Attempt, begin, theme_of_solution
from engine.coach.puzzles.catalogue import OPEN_PUZZLES, read_puzzles
from engine.coach.puzzles.proof import flaw, only_win
from engine.coach.puzzles.ratings import ratings
from engine.coach.puzzles.variety import Boards
from engine.errors import IllegalMoveError
from engine.game import PASS
from engine.record import Record
from engine.registry import GAMES, position_of
from engine.search.ladder import ai_stamp
from engine.tools import solving
from engine.wallgo.coach.composing import harder
from tests.engine.coach.plain_search import PlainSearch, TooLargeError, really_wins
from tests.engine.games import wallgo_position
from tests.engine.tools.command import run

every_game = pytest.mark.parametrize("game", GAMES)
PLAIN_POSITIONS = 3000
RELEASED = [("wallgo", 380, "f35fe0eae411"), ("korridor", 392, "c5549400a6d5")]


def shuffled(game, seed):
    return Random(seed).sample(puzzles.shipped(game), len(puzzles.shipped(game)))


def position_after(puzzle, line):
    return Record(puzzle.record.setup, (*puzzle.record.moves, *line)).final_state()


@every_game
def test_a_year_of_different_puzzles_in_three_difficulties(game):
    first = datetime.date(2028, 1, 1)
    year = {puzzles.daily(game, first + datetime.timedelta(day)) for day in range(366)}
    assert len({puzzle.record_text for puzzle in year}) == 366
    assert all(puzzles.by_id(puzzle.id) is puzzle for puzzle in puzzles.shipped(game))
    assert all(1 <= puzzle.moves <= puzzles.MAX_MOVES for puzzle in puzzles.shipped(game))
    assert all(len(puzzles.by_difficulty(game, level)) >= 60 for level in Difficulty)


def test_an_unknown_id_finds_nothing():
    assert puzzles.by_id("w0") is puzzles.by_id("") is None
    assert not any(map(puzzles.by_id, ("w01", "w999999", "w-1", "w1\n", "w٣", "x1", "w")))


@pytest.mark.parametrize(("game", "count", "digest"), RELEASED)
def test_released_puzzles_stay_as_and_where_they_were(game, count, digest):
    lines = "".join(f"{puzzle.to_line()}\n" for puzzle in puzzles.shipped(game)[:count])
    assert sha256(lines.encode()).hexdigest()[:12] == digest


@every_game
def test_the_ratings_are_those_of_todays_ai_and_puzzles(game):
    rated, stale = ratings(game), f"Run `wallgo puzzles rate {game}`."
    assert rated.stamp == ai_stamp(game), stale
    assert [*rated.tags] == [puzzle.id for puzzle in puzzles.shipped(game)], stale
    for puzzle in shuffled(game, seed=4)[:4]:
        assert rated.tags[puzzle.id].theme is theme_of_solution(puzzle), stale
    assert len(rated.tags) >= 2000
    counts = Counter(tag.theme for tag in [*rated.tags.values()][OPEN_PUZZLES:])
    assert all(counts[theme] >= 15 for theme in explainer(game).THEMES), counts


def test_a_puzzle_is_rated_by_the_levels_that_solve_it():
    tries = [*solving.TRIES.values()]
    results = [
        solving.Measured(f"w{n}", "seal", (*[0] * n, *tries[n:])) for n in range(len(tries) + 1)
    ]
    rated = solving.fit("wallgo", results * 20)
    own, levels = [tag.rating for tag in rated.tags.values()], [*rated.levels.values()]
    assert all(own[n] < level < own[n + 1] for n, level in enumerate(levels))
    measured = solving.measure(puzzles.by_id("w1761"))
    assert sum(measured.solved[:3]) < sum(tries[:3]) / 2 and measured.solved[-1] > 0


def test_puzzles_do_not_share_their_luck(monkeypatch):
    seeds = []
    monkeypatch.setattr(solving.Trial, "is_solved_by", lambda _, _level, s: not seeds.append(s))
    for name in ("k401", "k402"):
        solving.measure(puzzles.by_id(name))
    assert len(set(seeds)) == 2 * sum(solving.TRIES.values())


def test_a_mirrored_board_with_a_fence_more_is_a_twin():
    def puzzle(moves):
        return replace(puzzles.by_id("k1"), record_text=f"korridor 2: {moves}")

    boards = Boards()
    boards.add(puzzle("a2h a4h a6h c3v"))
    assert boards.twin_of(puzzle("h2h h4h h6h f3v a8h")) == "k1"
    assert boards.twin_of(puzzle("d2v d4v b7v f7v")) is None


def test_composing_keeps_a_puzzle_proved():
    puzzle, prover = puzzles.by_id("w8"), new_prover("wallgo")
    state = harder(prover, puzzle.state, puzzle.solution, Random(1), nodes=20_000, patience=150)
    state = Record(position_of(state)).final_state()
    assert state.position_key() != puzzle.state.position_key()
    prover.allow(5_000_000)
    assert only_win(Attempt(prover, state, puzzle.solver, None))


def test_the_bots_process_can_use_the_coach_without_numba():
    script = (
        "import sys, engine.coach.review; from engine.coach import hints, puzzles\n"
        "for p in map(puzzles.by_id, ('w1', 'k1')): hints.explain(p.state, (p.solution,))\n"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def plainly_proved(game):
    for puzzle in shuffled(game, seed=1):
        with suppress(TooLargeError):
            yield puzzle, PlainSearch(PLAIN_POSITIONS).winning_moves(puzzle.state, puzzle.within)


@every_game
def test_a_plain_search_finds_the_same_single_winning_move(game):
    sample = list(islice(plainly_proved(game), 6))
    assert len(sample) == 6
    for puzzle, winning in sample:
        assert winning == [puzzle.solution], puzzle.id
        is_greedy = puzzle.solution in new_prover(game).greedy_moves(puzzle.state)
        assert not is_greedy or (puzzle.difficulty == "easy" and not puzzle.is_open_to_all)
        assert flaw(puzzle) is None


def test_wall_go_proofs_hold_when_both_players_may_make_every_real_move():
    rng, prover, verdicts = Random(2), new_prover("wallgo"), []
    prover.allow(1_000_000)
    for _ in range(25):
        fight = "".join(rng.sample("AB....", 6))
        state = wallgo_position(
            f"""
               - - -   - - -
            2  {" ".join(fight[:3])}|.|A{rng.choice("| ")}. .
                       - - -
            1  {" ".join(fight[3:])}|.|B .|.
               a b c d e f g""",
            turn=rng.choice((1, 2)),
        )
        with suppress(UndecidedError):
            verdicts.append(prover.wins(state, 1, None))
            assert verdicts[-1] == really_wins(state, 1), fight
    assert min(verdicts.count(True), verdicts.count(False)) >= 3


@every_game
def test_right_moves_meet_a_defence_until_the_puzzle_is_solved(game):
    for puzzle in [puzzle for puzzle in shuffled(game, seed=2) if puzzle.moves > 1][:3]:
        line = (puzzle.solution,)
        verdict = respond(pickle.loads(pickle.dumps(puzzle)), line)
        assert verdict.result is Result.RIGHT
        while verdict.result is Result.RIGHT:
            assert len(verdict.line) == 1
            line += verdict.line
            state = position_after(puzzle, line)
            left = puzzle.within and puzzle.within - len(line) // 2
            attempt = replace(begin(puzzle), state=state, within=left)
            line += (next(move for move, then in attempt.options().items() if then.wins()),)
            verdict = respond(puzzle, line)
        assert verdict.result is Result.SOLVED
        assert len(line[::2]) <= puzzle.moves
        outcome = position_after(puzzle, line + verdict.line).outcome
        assert outcome is None or outcome.winners == {puzzle.solver}


@every_game
def test_the_greedy_move_is_wrong_and_its_refutation_can_be_played(game):
    for puzzle in [it for it in shuffled(game, seed=3) if it.difficulty != "easy"][:6]:
        greedy = new_prover(game).greedy_moves(puzzle.state)[0]
        verdict = respond(puzzle, (greedy,))
        assert pickle.loads(pickle.dumps(verdict)).result is Result.WRONG
        end = position_after(puzzle, (greedy, *verdict.line))
        assert verdict.line or end.outcome
        assert end.outcome is None or end.outcome.winners != {puzzle.solver}


def test_a_line_must_be_legal_and_end_in_the_solvers_move():
    puzzle = puzzles.by_id("k1")
    with pytest.raises(IllegalMoveError):
        respond(puzzle, (PASS,))
    with pytest.raises(ValueError, match="solver's move"):
        respond(puzzle, (puzzle.solution, *respond(puzzle, (puzzle.solution,)).line))


def test_the_command_proves_a_file_and_names_what_is_wrong_in_it(capsys, tmp_path):
    good, other = puzzles.by_id("w1"), puzzles.by_id("w2")
    wrong = next(move for move in other.state.legal_moves() if move != other.solution)
    path = tmp_path / "puzzles.txt"
    path.write_text(f"{good.to_line()}\n{replace(other, solution_text=str(wrong)).to_line()}\n")
    status, out, err = run(capsys, "puzzles", "prove", path, "--jobs", 1)
    assert (status, out.split(":")[0]) == (1, "w2")
    assert "1 of 2 could not be proved" in err
    path.write_text(f"{good.to_line()}\nnonsense\n")
    assert "line 2 is not a puzzle" in run(capsys, "puzzles", "prove", path)[2]


def test_mining_adds_sound_puzzles_and_keeps_the_ids_in_use(capsys, tmp_path):
    path = tmp_path / "puzzles.txt"
    path.write_text(puzzles.by_id("k1").to_line())
    status, _, _ = run(
        capsys, "puzzles", "mine", "korridor", path, "--count", 1, "--seed", 7, "--jobs", 1
    )
    kept, new, *_ = read_puzzles(path)
    assert (status, kept, new.id) == (0, puzzles.by_id("k1"), "k2")
    assert flaw(new) is None
