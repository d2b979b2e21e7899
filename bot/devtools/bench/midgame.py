"""Matches that are well under way, so that a benchmark does not draw only empty boards."""

from functools import cache
from random import Random

from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Table
from engine.game import Move, Setup
from engine.record import Record
from engine.registry import make_setup, start

MOST_MOVES = 40
RECORDS_IN_STOCK = 60
PATIENCE_SECONDS = 60


def random_record(setup: Setup, random: Random) -> Record:
    """Random moves, stopping at a random point short of the end."""
    state = start(setup)
    moves: list[Move] = []
    for _ in range(random.randrange(MOST_MOVES)):
        move = random.choice(state.legal_moves())
        state = state.play(move)
        if state.outcome:
            break
        moves.append(move)
    return Record(setup, tuple(moves))


def long_record(setup: Setup, random: Random, length: int) -> Record:
    """Random moves that end nothing, for as long as there are any."""
    state = start(setup)
    moves: list[Move] = []
    while len(moves) < length:
        legal = state.legal_moves()
        random.shuffle(legal)
        if (move := next((it for it in legal if not state.play(it).outcome), None)) is None:
            break
        state = state.play(move)
        moves.append(move)
    return Record(setup, tuple(moves))


@cache
def _stock(game: str) -> list[str]:
    """Made before any timing: making one would stall the simulator for several taps."""
    return [str(random_record(make_setup(game), Random(seed))) for seed in range(RECORDS_IN_STOCK)]


async def open_midgame(
    discord: LoopbackDiscord, table: Table, random: Random, **options: object
) -> None:
    options["from"] = random.choice(_stock(table.game))
    await discord.answer_time(table.open_match(**options), PATIENCE_SECONDS)
    if len(table.people) > 1 and (accept := table.choose(random)):
        await discord.answer_time(table.send(accept), PATIENCE_SECONDS)
