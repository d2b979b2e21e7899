"""The games on offer, and their set-ups."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import compress, product

from engine.errors import Refusal, RefusalError, SetupError
from engine.game import Setup, State
from engine.korridor.entry import KORRIDOR as KORRIDOR
from engine.text import normalise
from engine.wallgo.entry import WALLGO as WALLGO

GAMES = {game.name: game for game in (WALLGO, KORRIDOR)}
DEFAULT_GAME = WALLGO.name


def make_setup(
    name: str,
    players: int = 2,
    rules: str | None = None,
    switches: Mapping[str, bool] | None = None,
    position: str | None = None,
    handicap: int = 0,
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
    chosen = {switch.word: players in switch.usual_for for switch in game.switches}
    for word, is_on in (switches or {}).items():
        if is_on and word not in chosen:
            raise SetupError(Refusal.UNKNOWN_SETUP_WORD, word=word, game=game.title)
        chosen[word] = is_on
    if not 0 <= handicap <= game.most_handicap:
        raise no_such_handicap(name)
    if handicap and players != 2:
        raise SetupError(Refusal.HANDICAP_FOR_TWO)
    on = tuple(compress(chosen, chosen.values()))
    setup = Setup(name, players, rules or next(iter(game.rule_sets), None), on, handicap=handicap)
    return _at_position(setup, position) if position else setup


def no_such_handicap(name: str) -> SetupError:
    game, example = GAMES[name], f"{make_setup(name, handicap=3)}:"
    return SetupError(
        Refusal.HANDICAP_RANGE, game=game.title, most=game.most_handicap, example=example
    )


def all_setups() -> list[Setup]:
    return [
        Setup(game.name, players, rules, tuple(it.word for it in compress(game.switches, on)))
        for game in GAMES.values()
        for rules in game.rule_sets or (None,)
        for players in game.player_counts
        for on in product((False, True), repeat=len(game.switches))
    ]


def start(setup: Setup) -> State:
    return _starting_position(setup) if setup.position else GAMES[setup.game].start(setup)


@lru_cache(maxsize=256)
def _starting_position(setup: Setup) -> State:
    positions = GAMES[setup.game].positions
    state: State = positions.build(setup, positions.read(setup.position or ""))
    return state


def position_of(state: State) -> Setup | None:
    """The set-up that starts where this state stands. None while pawns are being placed."""
    positions = GAMES[state.setup.game].positions
    parts = positions.describe(state)
    return replace(state.setup, position=positions.write(parts)) if parts else None


def _at_position(setup: Setup, text: str) -> Setup:
    positions = GAMES[setup.game].positions
    try:
        parts = positions.read(normalise(text))
        setup = replace(setup, position=positions.write(parts))
        positions.build(setup, parts)
    except RefusalError as refusal:
        raise SetupError(refusal.reason, **refusal.details) from None
    return setup
