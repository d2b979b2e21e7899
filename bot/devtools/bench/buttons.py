"""`wallgo bench buttons`: the pictures and taps that a move costs, over whole games."""

import argparse
from collections import deque
from dataclasses import dataclass, field
from statistics import mean

import discord
import simcord

from bot.accounts.preferences import PlayerPreferences
from bot.app import create_bot
from bot.chat.common.layout import address
from bot.chat.matches.games import INTERFACES
from bot.chat.matches.games.base import PLAY
from bot.chat.matches.games.korridor import fences_beside
from bot.devtools.simulation import SETTLE_SECONDS, interactions, simulated_settings
from bot.devtools.simulation.scratch import scratch_database
from bot.matches.limits import Allowance
from bot.matches.model import Match, Status
from engine.game import Move, State
from engine.korridor.moves import Fence
from engine.korridor.rules import KorridorState
from engine.registry import KORRIDOR, WALLGO
from engine.search.levels import Level, SearchOptions
from engine.search.player import choose_move

_NO_LIMIT = 10**9


@dataclass(slots=True)
class Count:
    pictures: int = 0
    """Uploaded from the first move to the scorecard."""
    moves: list[tuple[State, Move, int]] = field(default_factory=list)
    """Each of the people's moves, with the position before it and the taps that it took."""


async def measure(args: argparse.Namespace) -> int:
    games, level = args.games, Level(args.level)
    print(f"{games} games for each line, tapped without a mistake, with the moves of {level.value}")
    for ai, what in ((False, "a Wall Go move between people"), (True, "a move and Easy's reply")):
        for marks in (True, False):
            count = await count_games(WALLGO.name, games, level, marks=marks, ai=ai)
            moves, taps = len(count.moves), mean(taps for _state, _move, taps in count.moves)
            print(
                f"Pictures for {what}, marks {'on' if marks else 'off'}: "
                f"{count.pictures / moves:.2f} ({count.pictures} in {moves} moves; "
                f"{taps:.2f} taps a move, {count.pictures / moves / taps:.2f} pictures a tap)",
                flush=True,
            )
    count = await count_games(KORRIDOR.name, games, level, marks=True, ai=False)
    print(f"Pictures for a Korridor move between people: {count.pictures / len(count.moves):.2f}")
    for beside, where in ((True, "beside a pawn"), (False, "elsewhere")):
        fences = [
            taps
            for state, move, taps in count.moves
            if isinstance(move, Fence) and _touches_a_pawn(state, move) == beside
        ]
        if fences:
            print(f"Taps for a fence {where}: {mean(fences):.2f} ({len(fences)} fences)")
    return 0


def _touches_a_pawn(state: State, fence: Move) -> bool:
    return isinstance(state, KorridorState) and any(fence in fences_beside(p) for p in state.pawns)


def steps_to(state: State, move: Move) -> list[str]:
    """The shortest way through the buttons."""
    ways, waiting = {"": list[str]()}, deque([""])
    while True:
        step = waiting.popleft()
        for row in INTERFACES[state.setup.game].prompt(state, step).rows:
            for button in row:
                if button.disabled or button.target in ways:
                    continue
                ways[button.target] = [*ways[step], button.target]
                if button.target == f"{PLAY}{move}":
                    return ways[button.target]
                if not button.target.startswith(PLAY):
                    waiting.append(button.target)


async def count_games(game: str, games: int, level: Level, *, marks: bool, ai: bool) -> Count:
    """The people move as that level would. Their opponent is a second person, or Easy."""
    with scratch_database() as (url, _server):
        bot = create_bot(simulated_settings(url, warm_up=False))
        async with simcord.run(bot, settle_timeout=SETTLE_SECONDS) as env:
            try:
                table = _Table(env, level)
                for person in table.people:
                    chosen = PlayerPreferences(marks=marks, faster_board_offered=True)
                    await bot.services.preferences.save(person.id, chosen)
                bot.services.taps = bot.services.matches.ai_games = Allowance(_NO_LIMIT, 1)
                for seed in range(games):
                    await table.play(await table.open(game, ai), seed)
                return table.count
            finally:
                await bot.close()


class _Table:
    def __init__(self, env: simcord.Env, level: Level) -> None:
        guild = env.create_guild()
        self.count = Count()
        self.people = [guild.add_member(env.create_user(name)) for name in ("Red", "Blue")]
        self._env, self._level = env, level
        self._channel = guild.create_text_channel("games")
        self._store = env.bot.services.store  # type: ignore[attr-defined]

    async def open(self, game: str, ai: bool) -> Match:
        first, second = self.people
        if ai:
            await first.slash(self._channel, game, ai=Level.EASY.value, first="me")
        else:
            await first.slash(self._channel, game, opponent=second, first="me")
            board = self._board()
            await second.click(
                board, custom_id=interactions.buttons(self._env, board)[0]["custom_id"]
            )
        match: Match = (await self._store.of_user(first.id, [Status.PLAYING]))[0]
        return match

    async def play(self, match: Match, seed: int) -> None:
        before = interactions.uploads(self._env)
        while match.turn:
            state = match.state
            move = choose_move(state, SearchOptions(self._level, seed=1000 * seed + state.ply)).move
            steps = steps_to(state, move)
            for step in steps:
                target = address("pick", match.id, match.position, step)
                interactions.tap(self._env, self.people[match.turn - 1], self._board(), target)
                await self._env.settle()
            self.count.moves.append((state, move, len(steps)))
            match = await self._store.load(match.id)
        self.count.pictures += interactions.uploads(self._env) - before

    def _board(self) -> discord.Message:
        return next(each for each in reversed(self._channel.history()) if each.components)
