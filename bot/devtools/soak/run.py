"""Plays many matches against real bot processes, injects faults, and audits what is left."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from random import Random

from simcord import GuildHandle

from bot.devtools.simulation.host import Host, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd
from bot.devtools.simulation.postgres import ThrowawayPostgres
from bot.devtools.simulation.web_client import WebClient, http_session
from bot.devtools.soak import misconduct
from bot.devtools.soak.audit import Audit, Books, stored_boards
from bot.devtools.soak.faults import Fault, Saboteur
from bot.devtools.soak.games import NEVER, Game, Player
from bot.devtools.soak.referee import HOST, TOLERANCE
from bot.devtools.soak.stage import READY_REAL_SECONDS, SHARDS, Stage
from bot.settings import SettingsError
from bot.storage.database import Database

BETWEEN_FAULTS, LONGEST_REST = 4, 40
MOST_MISSES = 20
"""A kind of fault that has met nothing yet is tried again."""

# The game, the shard, how each person plays, and the command's options. One who plays `apart`
# has a board of their own in that shard's server, and the host has theirs in a direct message.
GAMES: list[tuple[str, int, str, dict[str, object]]] = [
    ("korridor", 0, "board board", {"clock": "30s", "thread": True}),
    ("korridor", 1, "board board", {"clock": "30s"}),
    ("korridor", 0, "page page", {"clock": "30s"}),
    ("korridor", 1, "board page", {"clock": "30s"}),
    ("korridor", 1, "board apart", {"clock": "30s"}),
    ("korridor", 0, "board board", {"clock": "3+2"}),
    ("wallgo", 1, "board board", {"clock": "5+3"}),
    ("korridor", 1, "page page", {"clock": "3+2"}),
    ("wallgo", 0, "page page", {"clock": "5+3"}),
    ("korridor", 1, "board apart", {"clock": "3+2"}),
    ("korridor", 0, "board", {"clock": "30s", "ai": "easy"}),
    ("wallgo", 0, "board", {"ai": "easy", "players": 3}),
]


@dataclass(slots=True)
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    figures: dict[str, float] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    log: list[str] = field(default_factory=list)


async def soak(
    database_url: str,
    postgres: ThrowawayPostgres | None,
    *,
    faults: int | None,
    seed: int,
    speed: float,
    wanted: Callable[[str], bool] = bool,
    progress: Callable[[], object] = lambda: None,
) -> Report:
    """Each `wanted` kind of fault strikes once. Then they come by chance, up to `faults`."""
    async with (
        LoopbackDiscord(pace=speed) as discord,
        Host(discord, database_url, speed=speed, WARM_UP="false") as host,
        http_session() as http,
    ):
        db = await Database.open(database_url)
        try:
            run = _Soak(Stage(host, http, Random(seed)), db, postgres, Random(seed), wanted)
            kinds = [kind for kind in run.kinds if wanted(kind.name)]
            if not kinds:
                raise SettingsError(f"The faults are: {'; '.join(k.name for k in run.kinds)}.")
            return await run.play(kinds, faults, progress)
        finally:
            await db.close()


class _Soak:
    def __init__(
        self,
        stage: Stage,
        db: Database,
        postgres: ThrowawayPostgres | None,
        random: Random,
        wanted: Callable[[str], bool],
    ) -> None:
        self._stage, self._db, self._random = stage, db, random
        # SQLite is for one process, which then has both shards.
        self._layout = [(shard,) for shard in SHARDS] if postgres else [SHARDS]
        self._crowd, self._report = Crowd(stage.discord), Report(log=stage.host.log)
        self._audit, self._books = Audit(), Books(db, stage.clock)
        stage.discord.watchers.append(self._audit.watch)
        env = stage.discord.env
        *servers, own = (env.create_guild(id=(1000 + n) << 22) for n in (*SHARDS, 3))
        self._games = [
            self._seat(servers[shard], game, ways, options)
            for game, shard, ways, options in GAMES
            if "ai" not in options or wanted("AI worker killed") or wanted("AI worker hung")
        ]
        for_claims = [
            self._seat(own, "korridor", "board apart", {"clock": "90s"}) for _ in range(2)
        ]
        self._saboteur = Saboteur(stage, self._games, postgres, random)
        self.kinds = [*self._saboteur.faults(), *misconduct.faults(self._games, for_claims, random)]
        self._everyone = [*self._games, *for_claims]

    def _seat(self, server: GuildHandle, game: str, ways: str, options: dict[str, object]) -> Game:
        crowd, stage = self._crowd, self._stage
        people = crowd.add_people(server, len(ways.split()))
        if "apart" in ways:
            direct, options = people[0].user.dm_channel, options | {"opponent": people[1].user}
            tables = [crowd.add_table(people[:1], game, direct), crowd.add_table(people[1:], game)]
        else:
            tables = [crowd.add_table(people, game)] * len(people)
        players = [
            Player(person, table, WebClient(stage.http, "") if way == "page" else None)
            for person, table, way in zip(people, tables, ways.split(), strict=True)
        ]
        random = Random(self._random.random())
        return Game(stage, self._audit, self._books, players, options, random)

    async def play(
        self, kinds: list[Fault], total: int | None, progress: Callable[[], object]
    ) -> Report:
        stage = self._stage
        async with stage.running():
            await asyncio.gather(*map(stage.start, self._layout))
            await asyncio.sleep(READY_REAL_SECONDS)
            for watch in (self._books.watch(), *map(stage.watch_shard, SHARDS)):
                stage.spawn(watch)
            has_claims = any(not kind.weight for kind in kinds)
            games = self._everyone if has_claims else self._games
            playing = [stage.spawn(game.play()) for game in games]
            await until(lambda: len(stage.referee.turns) >= 2 * len(playing))
            await self._inject(kinds, total, progress)
            over_at = stage.clock.now()
            for game in games:
                game.leaves_after = min(game.leaves_after, over_at)
            while (await asyncio.wait(playing, timeout=1))[1]:
                # The AI gives way to all other work, so nothing here shows that it is stalled.
                is_thinking = any(game.match and game.match.ai_to_move for game in games)
                if stage.referee.calm_since([HOST], over_at) > NEVER * (5 if is_thinking else 1):
                    break
            stage.problems += [f"stuck: {game.match}" for game in games if game.match]
            await until(lambda: not any(self._results_not_shown()))
        return await self._conclude()

    async def _inject(
        self, kinds: list[Fault], total: int | None, progress: Callable[[], object]
    ) -> None:
        struck, clock, random = self._report.faults, self._stage.clock, self._random
        owed = sorted(random.sample(kinds, len(kinds)), key=lambda kind: bool(kind.weight))
        striking: list[Fault] = []
        free_at: dict[str | None, float] = {}
        misses = 0

        async def strike(fault: Fault) -> None:
            nonlocal misses
            began, free_at[fault.lane] = clock.now(), math.inf
            if await fault.strike():
                struck[fault.name] += 1
                progress()
            elif fault.name not in struck and (misses := misses + 1) <= MOST_MISSES:
                owed.append(fault)
            # A rest, or the clocks would hardly ever run.
            free_at[fault.lane] = clock.now() + min(clock.now() - began, LONGEST_REST)
            striking.remove(fault)

        by_chance = [kind for kind in kinds if kind.weight and total]
        while striking or ((owed or by_chance) and struck.total() < (total or math.inf)):
            await clock.sleep(random.uniform(0, 2 * BETWEEN_FAULTS))
            free = [k for k in kinds if not k.lane or free_at.get(k.lane, 0) <= clock.now()]
            if struck.total() + len(striking) >= (total or math.inf):
                continue
            if fault := next((kind for kind in owed if kind in free), None):
                owed.remove(fault)
            elif free := [kind for kind in free if kind in by_chance]:
                [fault] = random.choices(free, [kind.weight for kind in free])
            if fault:
                striking.append(fault)
                self._stage.spawn(strike(fault))
                await asyncio.sleep(0)

    def _results_not_shown(self) -> Iterator[str]:
        for table in self._crowd:
            for match_id in table.boards:
                if (match := self._books.matches[match_id]).result and match.started_at:
                    yield f"stuck: the result of match {match_id} is not on its board"

    async def _conclude(self) -> Report:
        stage, report, stored = self._stage, self._report, self._books.matches.values()
        referee = stage.referee
        moves = [turn for turn in referee.turns if turn.charged is not None and turn.sent]
        doubts = [referee.most(t, t.arrived) - referee.least(t, t.sent[0].at) for t in moves]
        overdue = [referee.least(t, t.sent[0].at) - t.allowed for t in referee.turns if t.sent]
        report.figures = {
            "faults": report.faults.total(),
            "matches": len(stored),
            "moves": sum(len(match.moves) for match in stored),
            "turns judged": len(referee.turns),
            "losses on time": sum(turn.is_lost for turn in referee.turns),
            "late moves judged": sum(seconds >= TOLERANCE for seconds in overdue),
            "charges judged": len(moves),
            "of them known to within a second": sum(doubt < 1 for doubt in doubts),
            "stalls of the machine": sum(not trouble.is_injected for trouble in referee.troubles),
            "seconds for the slowest stop": self._saboteur.slowest_stop,
        }
        places = (await stored_boards(self._db)).values()
        spare = Counter(board["parent_id"] or board["place_id"] for board in places)
        spare.subtract({table.channel.id: table.commands for table in self._crowd})
        report.problems += [
            *stage.problems,
            *self._results_not_shown(),
            *await self._audit.problems(self._db),
            *referee.problems(),
            *(f"opened twice: {extra} more matches than commands" for extra in (+spare).values()),
            *(f"unexpected: {line}" for line in report.log if _is_unexpected(line)),
        ]
        return report


def _is_unexpected(line: str) -> bool:
    """An error with a traceback is one that no code was ready for."""
    return "Traceback" in line or (" ERROR " in line and " | " in line)
