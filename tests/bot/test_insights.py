"""What to work on says what the games show, and nothing that chance would."""

from random import Random

import pytest

from bot.coach.improving.figures import FEWEST_GAMES, LATEST_GAMES, Played, Tally, figures_of
from engine.coach.games import explainer
from engine.coach.reasons import Common, Phase, Theme
from engine.record import read_record
from engine.registry import GAMES, make_setup
from tests.engine.games import random_game


def career(random, count, *, gain=0, endgame=0):
    """Each game has its day's form, and each phase its luck. `gain` comes after the first half."""

    def game(number):
        form = random.gauss(70, 6) + gain * (number >= count / 2)
        means = {phase: random.gauss(form, 8) + endgame * (phase is Phase.END) for phase in Phase}
        return Played(number, number, {phase: Tally(7, 7 * it) for phase, it in means.items()})

    return list(map(game, range(count)))


def share_told(count, told, runs=400, **truth):
    random = Random(count)
    careers = (figures_of("wallgo", career(random, count, **truth)) for _ in range(runs))
    return sum(bool(told(figures)) for figures in careers) / runs


@pytest.mark.parametrize("count", [FEWEST_GAMES, 2 * FEWEST_GAMES, LATEST_GAMES])
def test_chance_alone_is_rarely_told(count):
    assert share_told(count, lambda figures: figures.trend) < 0.05
    assert share_told(count, lambda figures: figures.weakest) < 0.05


def test_a_real_gain_and_a_real_weakness_are_told():
    assert share_told(LATEST_GAMES, lambda it: it.trend > 0, 100, gain=10) > 0.85
    assert share_told(20, lambda it: it.weakest is Phase.END, 100, endgame=-12) > 0.85


def test_too_few_games_say_nothing():
    games = career(Random(1), 2 * FEWEST_GAMES, gain=50)
    few = figures_of("wallgo", games[: FEWEST_GAMES - 1])
    assert (few.games, few.accuracies, few.phases, few.themes) == (4, (), {}, ())
    assert figures_of("wallgo", games[1:]).trend is None
    assert figures_of("wallgo", games).trend > 40


def test_a_phase_that_few_games_reached_is_left_out():
    games = career(Random(1), 8, endgame=-50)
    for resigned in games[:4]:
        resigned.phases[Phase.END] = Tally(0, 0)
    figures = figures_of("wallgo", games)
    assert (list(figures.phases), figures.weakest) == ([Phase.OPENING, Phase.MIDDLE], None)


@pytest.mark.parametrize("game", GAMES)
def test_a_theme_must_be_missed_often_and_in_several_games(game):
    race, defence = (explainer(game).THEMES[it][0].name for it in (Theme.RACE, Theme.DEFENCE))
    wins, unclear = Common.WINS.name, (Common.NONE.name, "NO_LONGER_KNOWN")
    missed = [
        (wins,) * 6,
        (race, race, *unclear),
        (race, *unclear),
        (defence, *unclear),
        (defence,),
    ]
    games = [Played(0, 0, dict.fromkeys(Phase, Tally(5, 400)), each) for each in missed]
    assert figures_of(game, games).themes == [(Theme.RACE, 3)]


@pytest.mark.parametrize(
    ("record", "phase"),
    [
        ("korridor 2: e2 e8", Phase.OPENING),
        ("korridor 2: e2 e8 e3 e7 e4 e6 a1h a3h a5h a7h c1h c3h c7h g1h", Phase.MIDDLE),
        ("korridor 2: e2 d9 e3 c9 e4 b9 e5 a9 e6", Phase.END),
        ("korridor 2 pawns c2 / e6 fences c3h a7h / f5v g2h:", Phase.MIDDLE),
        ("wallgo 2: d5 d3 e4 c3 b2a1n", Phase.OPENING),
    ],
)
def test_a_phase_is_told_from_the_board(record, phase):
    state = read_record(record).final_state()
    assert explainer(state.setup.game).phase(state) is phase


def test_a_game_of_wall_go_passes_through_each_phase_in_turn():
    phases = list(map(explainer("wallgo").phase, random_game(make_setup("wallgo"), 1).states()))
    assert phases == sorted(phases, key=list(Phase).index) and set(phases) == set(Phase)
