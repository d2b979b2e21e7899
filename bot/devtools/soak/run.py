"""Plays many matches against a real bot process, injects faults, and audits what is left."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from simcord.results import InteractionResult

from bot.clocks import beat_rows
from bot.devtools.simulation.host import Host, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd, Table
from bot.devtools.simulation.postgres import ThrowawayPostgres
from bot.devtools.soak.audit import Audit, stored_boards, stored_matches
from bot.devtools.soak.fairness import Fairness
from bot.devtools.soak.faults import Fault, Saboteur
from bot.devtools.soak.outages import DiscordOutages
from bot.matches.model import Match, Status
from bot.settings import SettingsError
from bot.storage.database import Database

SPEED = 10
"""Of the bot's clock, so that leases lapse and time runs out, and of Discord's delays too."""
THINK_SECONDS = 0.25
ANSWER_SECONDS = 3
LONGEST_WAIT_SECONDS = 60
CALM_SECONDS = 0.3
DOUBLE_TAP_CHANCE = 0.1
RESIGN_CHANCE = 0.01
DOZE_CHANCE = 0.02
STALE_BEAT_SECONDS = 60
POLL_SECONDS = 0.2
MOST_MISSES = 10
"""A kind of fault that met nothing is tried again."""

# The game, the number of people, and the command's options. Those who play alone share a channel.
TABLES: list[tuple[str, int, dict[str, object]]] = [
    ("wallgo", 2, {}),
    ("korridor", 2, {}),
    ("wallgo", 2, {"clock": "30s"}),
    ("korridor", 2, {"clock": "30s", "thread": True}),
    ("korridor", 2, {"clock": "3+2"}),
    ("wallgo", 2, {"ai": "easy", "players": 4, "clock": "90s"}),
    ("wallgo", 1, {"ai": "easy", "clock": "30s"}),
    ("korridor", 1, {"ai": "normal"}),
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
    faults: int | None,
    seed: int,
    speed: float = SPEED,
    wanted: Callable[[str], bool] = bool,
    progress: Callable[[], object] = lambda: None,
) -> Report:
    """Each `wanted` kind of fault strikes once. Then they come by chance, up to `faults`."""
    async with (
        LoopbackDiscord(pace=speed) as discord,
        Host(discord, database_url, speed=speed, WARM_UP="false") as host,
    ):
        run = _Soak(discord, Random(seed))
        saboteur = Saboteur(host, await host.start(), postgres, Random(seed))
        kinds = [*saboteur.faults(), *DiscordOutages(run.crowd, Random(seed)).faults()]
        if not (chosen := [kind for kind in kinds if wanted(kind.name)]):
            raise SettingsError(f"The faults are: {'; '.join(kind.name for kind in kinds)}.")
        db = await Database.open(database_url)
        try:
            async with asyncio.TaskGroup() as group:
                players = [group.create_task(run.play(*table)) for table in run.tables]
                players.append(group.create_task(run.fairness.watch()))
                await run.inject(chosen, faults, progress)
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
        self.crowd = Crowd(discord)
        self._audit = Audit()
        self._report = Report()
        self._fault: Fault | None = None
        self.fairness = Fairness(
            self.crowd, lambda: not (self._fault and self._fault.saves_nothing)
        )
        self._owed_answers = 0
        self._draining = False
        self._moved_on: set[int] = set()
        """The matches that have shown, after the faults, that they are not stuck."""
        discord.watchers.append(self._audit.watch)
        guild = discord.env.create_guild()
        # The same few people sit at many tables, so that their ratings are fought over.
        people = self.crowd.add_people(guild, len(TABLES))
        shared = guild.create_text_channel("shared")
        self.tables = [
            (
                self.crowd.add_table(
                    [people[number], people[number - 1]][:seats],
                    game,
                    None if seats > 1 else shared,
                ),
                options,
                Random(random.random()),
            )
            for number, (game, seats, options) in enumerate(TABLES)
        ]

    async def play(self, table: Table, options: dict[str, object], random: Random) -> None:
        while True:
            await asyncio.sleep(random.uniform(0, THINK_SECONDS))
            if "clock" in options and random.random() < DOZE_CHANCE:
                await self._doze(table)
            if not self._discord.sessions:
                continue
            if not table.boards and not self._draining:
                await self._await_answer(table, table.open_match(**options))
            elif tap := table.choose(random, self._moved_on):
                self._audit.tapped(tap)
                if random.random() < RESIGN_CHANCE:
                    sent = [table.resign(tap)]
                else:
                    sent = [
                        table.send(tap) for _ in range(1 + (random.random() < DOUBLE_TAP_CHANCE))
                    ]
                await asyncio.gather(*(self._await_answer(table, each) for each in sent))

    async def _doze(self, table: Table) -> None:
        """Until the time is up, however often it is given back."""

        def turns() -> list[tuple[int, int | None]]:
            return [(board.match_id, board.position) for board in table.boards.values()]

        if (before := turns()) and before[0][1]:
            await until(lambda: self._draining or turns() != before, LONGEST_WAIT_SECONDS)

    async def _await_answer(self, table: Table, sent: InteractionResult) -> None:
        owed = self._draining or (self._fault is not None and self._fault.answers_go_on)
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

    async def inject(
        self, kinds: list[Fault], total: int | None, progress: Callable[[], object]
    ) -> None:
        struck = self._report.faults
        await until(lambda: any(move for _, _, move in self._audit.seen), LONGEST_WAIT_SECONDS)
        first_round, misses = self._random.sample(kinds, len(kinds)), 0
        while first_round if total is None else struck.total() < total:
            await asyncio.sleep(self._random.uniform(0, CALM_SECONDS))
            weights = [kind.weight for kind in kinds]
            fault = first_round.pop() if first_round else self._random.choices(kinds, weights)[0]
            self._fault = fault
            if await fault.strike():
                struck[fault.name] += 1
                progress()
            elif fault.name not in struck and (misses := misses + 1) <= MOST_MISSES:
                first_round.insert(0, fault)
            self._fault = None
            await until(lambda: not self._owed_answers, 2 * LONGEST_WAIT_SECONDS)

    async def drain(self, db: Database) -> None:
        """With the faults over, every open match must move on and every result be on show."""
        self._draining = True
        before = {match.id: match.position for match in await stored_matches(db)}

        def is_stuck(match: Match) -> bool:
            if match.ended_at is None:
                return match.position == before.get(match.id, 0)
            board = boards[match.id]
            on_show = any(match.id in table.boards for table in self.crowd)
            return board["shown"] < board["wanted"] or bool(match.started_at and on_show)

        deadline, fewest = 0.0, math.inf
        while True:
            stored, boards = await stored_matches(db), await stored_boards(db)
            self._moved_on = {m.id for m in stored if m.position != before.get(m.id, 0)}
            beats = await db.fetch(beat_rows.ALL({}))
            last_beat = max(beat["beat_at"] - beat["ahead"] for beat in beats)
            sweeps = abs(self._discord.clock.host_time() - last_beat) < STALE_BEAT_SECONDS
            if not (stuck := list(filter(is_stuck, stored))) and sweeps:
                return
            if len(stuck) < fewest:
                # A slow machine gets more time, as long as it is getting somewhere.
                deadline, fewest = time.perf_counter() + LONGEST_WAIT_SECONDS, len(stuck)
            if time.perf_counter() > deadline:
                self._report.problems += [
                    f"stuck: match {match.id}, {match.status} at revision {match.revision}, "
                    f"at {self._discord.clock.host_time():.0f} on {dict(boards[match.id])}, "
                    f"seen as {[t.boards[match.id] for t in self.crowd if match.id in t.boards]}"
                    for match in stuck
                ]
                self._report.problems += [] if sweeps else ["stuck: the sweep of the clocks"]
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
                "answered too late": self._discord.late_answers,
                "refused by a rate limit": self._discord.rate_limits.refused.total(),
            }
        )
        spare = Counter(b["parent_id"] or b["place_id"] for b in (await stored_boards(db)).values())
        for table in self.crowd:
            spare[table.channel.id] -= table.commands
        report.problems += [
            *saboteur.problems,
            *await self._audit.problems(db),
            *self.fairness.problems(stored),
            *(f"opened twice: {extra} more matches than commands" for extra in (+spare).values()),
            *(f"unexpected: {line}" for line in log if _is_unexpected(line)),
        ]
        report.slowest_stop, report.log = saboteur.slowest_stop, log
        return report


def _is_unexpected(line: str) -> bool:
    """An error with a traceback is one that no code was ready for."""
    return "Traceback" in line or (" ERROR " in line and " | " in line)
