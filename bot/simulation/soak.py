"""Plays many matches against a real bot process, injects faults, and audits what is left."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from simcord.results import InteractionResult

from bot.matches.model import Match, Status
from bot.simulation import interactions
from bot.simulation.audit import Audit, stored_boards, stored_matches
from bot.simulation.crowd import Crowd, Table
from bot.simulation.faults import Fault, Saboteur
from bot.simulation.host import Host, until
from bot.simulation.loopback import LoopbackDiscord
from bot.simulation.postgres import ThrowawayPostgres
from bot.storage.database import Database

CLOCK_SPEED = 20
"""The bot's clock races, so that leases lapse, notices go out and players run out of time."""
THINK_SECONDS = 0.25
ANSWER_SECONDS = 3
LONGEST_WAIT_SECONDS = 60
CALM_SECONDS = 0.3
DOUBLE_TAP_CHANCE = 0.1
RESIGN_CHANCE = 0.01
DOZE_CHANCE = 0.02
DOZE_SECONDS = 2
POLL_SECONDS = 0.2

# The game, the number of people, and the command's options.
TABLES: list[tuple[str, int, dict[str, object]]] = [
    ("wallgo", 2, {}),
    ("korridor", 2, {}),
    ("wallgo", 2, {"clock": "30s"}),
    ("wallgo", 1, {"ai": "easy"}),
    ("korridor", 1, {"ai": "normal"}),
    ("wallgo", 2, {"ai": "easy", "players": 4, "clock": "90s"}),
    ("wallgo", 1, {"ai": "normal", "players": 3}),
    ("korridor", 1, {"ai": "easy", "players": 4}),
]


@dataclass(slots=True)
class Report:
    faults: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    slowest_stop: float = 0
    problems: list[str] = field(default_factory=list)
    log: list[str] = field(default_factory=list)


async def soak(
    database_url: str,
    postgres: ThrowawayPostgres | None,
    *,
    faults: int,
    seed: int,
    wanted: Callable[[str], bool] = bool,
    progress: Callable[[], object] = lambda: None,
) -> Report:
    """Each `wanted` kind of fault strikes once, and after that they come by chance."""
    async with (
        LoopbackDiscord() as discord,
        Host(discord, database_url, speed=CLOCK_SPEED, WARM_UP="false") as host,
    ):
        run = _Soak(discord, Random(seed))
        saboteur = Saboteur(host, await host.start(), postgres, Random(seed))
        db = await Database.open(database_url)
        try:
            async with asyncio.TaskGroup() as group:
                players = [group.create_task(run.play(*table)) for table in run.tables]
                kinds = [fault for fault in saboteur.faults() if wanted(fault.name)]
                await run.inject(kinds, faults, progress)
                await run.drain(db)
                for player in players:
                    player.cancel()
            await saboteur.bot.stop()
            return await run.conclude(db, saboteur, host.log)
        finally:
            await db.close()


class _Soak:
    def __init__(self, discord: LoopbackDiscord, random: Random) -> None:
        self._discord = discord
        self._random = random
        self._crowd = Crowd(discord)
        self._audit = Audit()
        self._report = Report()
        self._must_answer = False
        self._owed_answers = 0
        self._draining = False
        discord.watchers.append(self._audit.watch)
        guild = discord.env.create_guild()
        # The same few people sit at many tables, so that their ratings are fought over.
        people = self._crowd.add_people(guild, len(TABLES))
        self.tables = [
            (
                self._crowd.add_table([people[number], people[number - 1]][:seats], game),
                options,
                Random(random.random()),
            )
            for number, (game, seats, options) in enumerate(TABLES)
        ]

    async def play(self, table: Table, options: dict[str, object], random: Random) -> None:
        while True:
            dozes = "clock" in options and random.random() < DOZE_CHANCE and not self._draining
            await asyncio.sleep(DOZE_SECONDS if dozes else random.uniform(0, THINK_SECONDS))
            if not self._discord.sessions:
                continue
            if not table.boards and not self._draining:
                await self._await_answer(table, table.open_match(**options))
            elif tap := table.choose(random):
                self._audit.tapped(tap)
                if random.random() < RESIGN_CHANCE:
                    sent = [
                        interactions.slash(self._discord.env, tap.player, table.channel, "resign")
                    ]
                else:
                    sent = [
                        table.send(tap) for _ in range(1 + (random.random() < DOUBLE_TAP_CHANCE))
                    ]
                await asyncio.gather(*(self._await_answer(table, each) for each in sent))

    async def _await_answer(self, table: Table, sent: InteractionResult) -> None:
        owed = self._must_answer
        self._owed_answers += owed
        patience = LONGEST_WAIT_SECONDS if owed else ANSWER_SECONDS
        seconds = await self._discord.answer_time(sent, patience)
        self._owed_answers -= owed
        self._report.counts["taps and commands"] += 1
        if seconds is None and owed:
            self._report.problems.append("unanswered: a tap, though the bot and Discord were up")
        if sent.ephemeral and sent.response:
            table.follow_link(sent)
            self._report.counts["told that it was not saved"] += (
                "not saved" in sent.response.content
            )

    async def inject(self, kinds: list[Fault], total: int, progress: Callable[[], object]) -> None:
        struck = self._report.faults
        await until(lambda: any(move for _, _, move in self._audit.seen), LONGEST_WAIT_SECONDS)
        first_round = self._random.sample(kinds, len(kinds))
        while struck.total() < total:
            await asyncio.sleep(self._random.uniform(0, CALM_SECONDS))
            weights = [kind.weight for kind in kinds]
            fault = first_round.pop() if first_round else self._random.choices(kinds, weights)[0]
            self._must_answer = fault.answers_go_on
            if await fault.strike():
                struck[fault.name] += 1
                progress()
            self._must_answer = False
            await until(lambda: not self._owed_answers, 2 * LONGEST_WAIT_SECONDS)

    async def drain(self, db: Database) -> None:
        """With the faults over, every open match must move on and every result be on show."""
        self._draining = True
        before = {match.id: match.position for match in await stored_matches(db)}

        def is_stuck(match: Match) -> bool:
            if match.ended_at is None:
                return match.position == before.get(match.id, 0)
            board = boards[match.id]
            on_show = self._crowd.tables[board["channel_id"]].boards
            return board["shown"] < board["wanted"] or bool(
                match.started_at and match.id in on_show
            )

        deadline = time.perf_counter() + LONGEST_WAIT_SECONDS
        while True:
            stored, boards = await stored_matches(db), await stored_boards(db)
            if not (stuck := list(filter(is_stuck, stored))):
                return
            if time.perf_counter() > deadline:
                self._report.problems += [
                    f"stuck: {match}, shown on {dict(boards[match.id])}" for match in stuck
                ]
                return
            await asyncio.sleep(POLL_SECONDS)

    async def conclude(self, db: Database, saboteur: Saboteur, log: list[str]) -> Report:
        report, stored = self._report, await stored_matches(db)
        finished = [match for match in stored if match.status is Status.FINISHED]
        report.counts.update(
            {
                "matches": len(stored),
                "finished": len(finished),
                "rated": sum(match.rated for match in finished),
                "moves": sum(len(match.moves) for match in stored),
                "time-outs announced": len(self._audit.announced),
            }
        )
        opened = Counter(board["channel_id"] for board in (await stored_boards(db)).values())
        report.problems += [
            *saboteur.problems,
            *await self._audit.problems(db),
            *(
                f"opened twice: {opened[table.channel.id]} matches for {table.commands} commands"
                for table in self._crowd
                if opened[table.channel.id] > table.commands
            ),
            *(f"unexpected: {line}" for line in log if _is_unexpected(line)),
        ]
        report.slowest_stop, report.log = saboteur.slowest_stop, log
        return report


def _is_unexpected(line: str) -> bool:
    """An error with a traceback is one that no code was ready for."""
    return "Traceback" in line or (" ERROR " in line and " | " in line)
