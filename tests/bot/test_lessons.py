"""The lessons, against the solver and the plain rules."""

import re
from dataclasses import replace

import pytest

from bot.coach.lessons import COURSES
from bot.i18n import LANGUAGES, _, speaking
from engine.korridor.coach.prover import Prover as KorridorProver
from engine.wallgo.coach.prover import Prover as WallGoProver
from engine.wallgo.moves import GRID

NODES = 5_000_000
LONGEST_RACE = 14
RED, BLUE = 0, 1


def cases(part):
    return [
        pytest.param(lesson, id=f"{game}-{lesson.name}")
        for game, course in COURSES.items()
        for lesson in getattr(course, part)
    ]


def red_wins(prover, state):
    """Either answer is proved: a search that runs out of nodes raises."""
    prover.allow(NODES)
    if state.outcome:
        return state.outcome.winners == {1}
    if isinstance(prover, WallGoProver):
        return prover.wins(state, 1, None)
    for moves in range(1, LONGEST_RACE):
        for seat in (1, 2):
            if prover.wins(state, seat, moves):
                return seat == 1
    raise AssertionError("neither side is proved to win")


def accepted(lesson):
    state = lesson.state
    return {move for move in state.legal_moves() if lesson.passes(state, state.play(move))}


@pytest.mark.parametrize("lesson", cases("lessons"))
def test_each_example_passes_and_every_miss_has_a_correction(lesson):
    legal, passing = set(lesson.state.legal_moves()), accepted(lesson)
    assert lesson.state.turn == 1
    assert lesson.example in passing
    assert bool(lesson.correction) == (passing != legal)
    for moves, words in lesson.slips.items():
        for move in map(lesson.state.parse_move, moves.split()):
            assert move in legal - passing and lesson.correction_of(move) == words


@pytest.mark.parametrize("lesson", cases("strategy"))
def test_a_lesson_of_strategy_accepts_exactly_the_moves_that_win(lesson):
    state = lesson.state
    prover = WallGoProver() if state.setup.game == "wallgo" else KorridorProver()
    winning = {move for move in state.legal_moves() if red_wins(prover, state.play(move))}
    assert winning == accepted(lesson)
    assert lesson.obvious not in winning


class Facts:
    """What can be counted in a lesson's position."""

    def __init__(self, game, name):
        self.lesson = COURSES[game].named(name)
        self.state = self.lesson.state
        self.answers = [self.state.play(move) for move in accepted(self.lesson)]

    def after(self, moves):
        state = self.state
        for move in moves.split():
            state = state.play(state.parse_move(move))
        return state

    def score(self, moves=""):
        return self.after(moves).scores()

    def gain(self, moves):
        return [new - old for old, new in zip(self.score(), self.score(moves), strict=True)]

    def final(self, moves):
        assert self.after(moves).outcome
        return self.score(moves)

    def room(self, square, shut=""):
        return GRID.flood(1 << GRID.parse(square), self.after(shut).barriers).bit_count()

    def needed(self):
        return GRID.size**2 // 2 + 1 - self.score()[RED]

    def walk(self, squares, seat=RED):
        """The steps along these squares, and then by the shortest way."""
        state = self.state
        for square in squares.split():
            state = replace(state, turn=seat + 1).play(state.parse_move(square))
        return len(squares.split()) + state.scores()[seat]


def reach(state, square):
    """The squares that the pawn there can get to, past walls and Red's pawns."""
    squares = 1 << GRID.parse(square)
    for _step in range(GRID.size**2):
        squares |= GRID.spread(squares, state.barriers) & ~state.pawns[RED]
    return squares.bit_count()


def only(values):
    [value] = set(values)
    return value


# The figures of the intro, the correction, the praise and each slip, in the order of their words.
def wallgo_count(it):
    corridor, slip = it.room("a4"), "b4c4e"
    return (
        [*it.score(), corridor],
        [it.needed(), corridor],
        it.final("b4d4e"),
        [*it.gain(slip), *it.final(slip)],
    )


def wallgo_door(it):
    assert it.after("a1a2n e6c6w").outcome.winners == {2}
    for state in it.answers:
        assert state.projected()[RED] >> GRID.parse("a7") & 1 and not state.outcome
    return [it.room("a7", "b6b6e")], [], [], [*it.gain("b6b6e"), *it.final("b6b6e")]


def wallgo_trap(it):
    return it.score(), [], [only(reach(state, "b6") for state in it.answers)], it.gain("e6f6w")


def wallgo_bigger(it):
    left, right = it.room("a7", "c6b6e"), it.room("g7", "c6e6w")
    assert only(reach(state, "g7") for state in it.answers) == right == it.needed() - 1
    return (
        [*it.score(), it.needed()],
        [it.needed()],
        [right],
        [left, right],
        [right, *it.final("c6e6w")],
    )


def wallgo_urgent(it):
    room, punished = reach(it.state, "a5") + 1, "d4d4e d3b3w"
    return (
        [room],
        [it.needed() - room],
        [],
        [it.gain("d4d4e")[RED], it.room("g3", punished), it.room("g3"), *it.final(punished)],
    )


def korridor_count(it):
    left = it.walk("c6 b6 a6")
    assert it.state.fences_left == (0, 0)
    return [it.score()[BLUE]], [left], [only(it.score())], [it.walk("e6 f6 f7"), left]


def korridor_tempo(it):
    assert it.state.fences_left == (0, 0)
    assert it.gain("f4")[RED] == -1 and it.gain("d4")[RED] >= 0 <= it.gain("e3")[RED]
    return [only(it.score())], [], [], it.score("e5 e4")[::-1]


def korridor_detour(it):
    most = max(it.gain(str(move))[BLUE] for move in it.state.legal_moves())
    assert it.state.fences_left == (1, 0) and it.gain("a3v")[BLUE] == most
    slip = only((it.gain(fence)[BLUE], only(it.score(fence))) for fence in ("a2v", "a1h"))
    return it.score()[::-1], [], it.score("a3v")[::-1], [*slip, most]


def korridor_door(it):
    assert it.state.fences_left == (1, 1)
    assert it.after("e7v").fence_refusal(it.state.parse_move("e7h"))
    return it.score(), [], [], it.score("e7 e7h")


def korridor_save(it):
    assert only(state.fences_left for state in (it.state, *it.answers)) == (1, 0)
    early = only(only(it.score(f"a{rank}h")) for rank in range(1, 6))
    return it.score()[::-1], [], [it.score("f3 a5 f4 a4 f5 a3 a2h")[BLUE]], [early]


def figures_in(text):
    """Not those in the names of squares."""
    return [int(digits) for digits in re.findall(r"(?<![0-9])(?<!\b[a-i])[0-9]+", text, re.ASCII)]


@pytest.mark.parametrize("lesson", cases("strategy"))
def test_every_figure_is_true_of_the_position_in_every_language(lesson):
    game = lesson.state.setup.game
    facts = globals()[f"{game}_{lesson.name}"](Facts(game, lesson.name))
    texts = [lesson.intro, lesson.correction, lesson.praise, *lesson.slips.values()]
    assert [figures_in(text) for text in texts] == [list(figures) for figures in facts]
    assert not figures_in(lesson.task)
    for language in LANGUAGES:
        with speaking(language):
            for text in texts:
                tokens = [sorted(re.findall("[a-i]?[0-9]+", each)) for each in (text, _(text))]
                assert tokens[0] == tokens[1], (language, text)


def test_the_figures_in_the_lessons_of_the_rules():
    seal, breaking = Facts("wallgo", "seal"), Facts("wallgo", "break")
    assert seal.score()[BLUE] == breaking.score()[BLUE] == 6
    assert only(state.scores()[RED] for state in seal.answers) == 9
    assert only(state.scores()[BLUE] for state in breaking.answers) == 0
    assert Facts("korridor", "fence").score()[BLUE] == 1
