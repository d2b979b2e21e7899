"""The games on offer, and their set-ups."""

from engine.errors import Refusal, SetupError
from engine.game import Game, Setup, State
from engine.korridor.rules import KorridorState
from engine.wallgo.rules import FREE, SHOW, WallGoState

WALLGO = Game(
    name="wallgo",
    title="Wall Go",
    aliases=("wall go", "wall-go", "wall_go"),
    player_counts=(2, 3, 4),
    rule_sets=(SHOW, FREE),
    has_breaker=True,
    start=WallGoState.start,
)
KORRIDOR = Game(
    name="korridor",
    title="Korridor",
    aliases=("quoridor", "corridor"),
    player_counts=(2, 4),
    rule_sets=(),
    has_breaker=False,
    start=KorridorState.start,
)
GAMES = {game.name: game for game in (WALLGO, KORRIDOR)}


def make_setup(
    name: str, players: int = 2, rules: str | None = None, breaker: bool | None = None
) -> Setup:
    """A checked set-up, with the game's defaults for what is left out."""
    if name not in GAMES:
        raise SetupError(Refusal.NO_SETUP)
    game = GAMES[name]
    if players not in game.player_counts:
        counts = ", ".join(map(str, game.player_counts))
        raise SetupError(Refusal.WRONG_PLAYER_COUNT, game=game.title, counts=counts)
    if rules is not None and rules not in game.rule_sets:
        raise SetupError(Refusal.UNKNOWN_SETUP_WORD, word=rules, game=game.title)
    if breaker and not game.has_breaker:
        raise SetupError(Refusal.UNKNOWN_SETUP_WORD, word="breaker", game=game.title)
    if breaker is None:
        breaker = game.has_breaker and players > 2
    return Setup(name, players, rules or next(iter(game.rule_sets), None), breaker)


def all_setups() -> list[Setup]:
    return [
        Setup(game.name, players, rules, breaker)
        for game in GAMES.values()
        for rules in game.rule_sets or (None,)
        for players in game.player_counts
        for breaker in ((False, True) if game.has_breaker else (False,))
    ]


def start(setup: Setup) -> State:
    return GAMES[setup.game].start(setup)
