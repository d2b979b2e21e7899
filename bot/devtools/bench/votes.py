"""`wallgo bench votes`: a whole channel votes within seconds, while other games go on."""

import argparse
import asyncio
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any

import psutil
from discord import MessageFlags
from simcord import MemberActor
from simcord.results import InteractionResult
from sqlalchemy import select

from bot.crowds.tables import votes
from bot.devtools.bench.load import SET_UP_PACE
from bot.devtools.bench.midgame import PATIENCE_SECONDS, long_record, open_midgame
from bot.devtools.bench.under_load import no_collections, rush, spread
from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import Host, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.players import Crowd, Table, Tap
from bot.devtools.simulation.scratch import scratch_database
from bot.matches.tables import matches
from bot.storage.database import Database
from engine.record import Record, read_record
from engine.registry import GAMES, WALLGO, make_setup

OTHER_GAMES = 40
OPENING_MOVES = 16
WARM_UP_SECONDS = 3
WAYS = {"seconding": 60, "buttons": 25, "typing": 15}
"""In percent."""
CHANGE_THEIR_VOTE = 0.1
FAVOURITES = 12
"""The moves among which those who type choose."""
SECONDS_FOR_A_TAP = 0.8
SECONDS_TO_LOOK = 1
"""A vote typed before anyone could have read the board is refused, as meant for the last one."""
EDIT_WINDOW_SECONDS = 5
CLOSING_SECONDS = 300
"""On a busy machine the bot stalls, and its clock then stands still."""


@dataclass
class _Answers:
    own: list[float] = field(default_factory=list)
    total: list[float] = field(default_factory=list)
    missed: int = 0
    """Not answered, or not within Discord's three seconds."""

    async def wait_for(self, discord: LoopbackDiscord, sent: InteractionResult) -> bool:
        timing = await discord.timing(sent, PATIENCE_SECONDS)
        if timing is None or timing.late:
            self.missed += 1
            return False
        self.own.append(timing.own)
        self.total.append(timing.total)
        return True


class _OtherGames:
    def __init__(self, discord: LoopbackDiscord, people: Crowd, rate: float) -> None:
        self._discord, self._rate, self._random = discord, rate, Random(1)
        guild, games = discord.env.create_guild(), list(GAMES)
        self._tables = [
            people.add_table(people.add_people(guild, 2), games[number % len(games)])
            for number in range(OTHER_GAMES)
        ]
        self._busy: set[Table] = set()

    async def open(self) -> None:
        for table in self._tables:
            await open_midgame(self._discord, table, self._random)

    async def play(self, seconds: float, answers: _Answers) -> None:
        async def tap(table: Table, chosen: Tap) -> None:
            await answers.wait_for(self._discord, table.send(chosen))
            self._busy.remove(table)

        async with asyncio.TaskGroup() as group:
            async for _arrival in rush(self._rate, seconds, self._random):
                for table in self._random.sample(self._tables, len(self._tables)):
                    if table not in self._busy and (chosen := table.choose(self._random)):
                        self._busy.add(table)
                        group.create_task(tap(table, chosen))
                        break


class _Channel:
    """Its people know only what the bot shows them."""

    def __init__(self, discord: LoopbackDiscord, people: Crowd, count: int) -> None:
        self._discord, self._env, self._random = discord, discord.env, Random(2)
        guild = discord.env.create_guild()
        self._place, self._people = (
            guild.create_text_channel("all"),
            people.add_people(guild, count),
        )
        [self._rival], self._board_id = people.add_people(guild, 1), 0
        self.answers = _Answers()
        self.edits: list[float] = []
        self.cast = 0
        discord.watchers.append(self._watch)

    async def open(self, record: Record) -> None:
        """Against a person, so that no search shares the processor."""
        options: dict[str, Any] = {"opponent": self._rival, "first": "me", "from": str(record)}
        await self._command(WALLGO.name, side="crowd", clock="30s", **options)
        await until(lambda: self._board_id)

    async def reply(self, record: Record) -> Record:
        """The rival moves, and the next vote opens."""
        move = record.final_state().legal_moves()[0]
        await self._command("move", move=str(move))
        await until(lambda: self._targets(self._board, "vote:"))
        return Record(record.setup, (*record.moves, move))

    async def closed(self) -> bool:
        return await until(lambda: self._targets(self._board, "pick:"), CLOSING_SECONDS)

    async def _command(self, name: str, **options: Any) -> None:
        sent = interactions.slash(self._env, self._rival, self._place, name, **options)
        await self._discord.answer_time(sent, PATIENCE_SECONDS)

    async def vote(self, record: Record, seconds: float) -> dict[int, str]:
        """Returns each person's latest vote that the bot confirmed."""
        confirmed: dict[int, str] = {}
        liked = list(map(str, self._random.sample(record.final_state().legal_moves(), FAVOURITES)))

        async def take_part(person: MemberActor) -> None:
            count = 1 + (self._random.random() < CHANGE_THEIR_VOTE)
            ways = self._random.choices(list(WAYS), list(WAYS.values()), k=count)
            taps = count + 2 * ways.count("buttons")
            await asyncio.sleep(self._random.uniform(0, max(0, seconds - taps * SECONDS_FOR_A_TAP)))
            for way in ways:
                if move := await self._cast(person, way, liked):
                    confirmed[person.id] = move
                    self.cast += 1

        await asyncio.gather(*map(take_part, self._people))
        return confirmed

    async def _cast(self, person: MemberActor, way: str, liked: list[str]) -> str | None:
        env, shown = self._env, self._targets(self._board, "ballot:")
        message: Any = self._board
        if way == "typing" or (way == "seconding" and not shown):
            move = self._random.choice(liked[: self._random.randint(1, len(liked))])
            sent = interactions.slash(env, person, self._place, "move", move=move)
            return move if await self._confirms(sent, None) else None
        target = self._random.choice(
            shown if way == "seconding" else self._targets(message, "vote:")
        )
        while "=" not in target:
            sent = interactions.tap(env, person, message, target)
            if not await self.answers.wait_for(self._discord, sent):
                return None
            if target.startswith("vote:"):
                await until(lambda sent=sent: sent.response or sent.followups)  # type: ignore[misc]
                message = sent.response or sent.followups[0]
            # The longest lead on, and the others to another pawn or back.
            if not (choices := self._targets(message, "ballot:")):
                return None
            target = self._random.choice(
                [it for it in choices if len(it) == max(map(len, choices))]
            )
        sent = interactions.tap(env, person, message, target)
        is_confirmed = await self._confirms(sent, message if way == "buttons" else None)
        return target.partition("=")[2] if is_confirmed else None

    async def _confirms(self, sent: InteractionResult, ballot: Any) -> bool:
        if not await self.answers.wait_for(self._discord, sent):
            return False
        # After a deferral, the words come with a request of their own.
        for _look in range(PATIENCE_SECONDS):
            for answer in filter(None, [ballot, sent.response, *sent.followups]):
                if "Your vote" in interactions.text(self._env, answer):
                    return True
            await asyncio.sleep(0.1)
        return False

    @property
    def _board(self) -> Any:
        return self._env.backend.get_message(self._place.id, self._board_id)

    def _targets(self, message: Any, route: str) -> list[str]:
        found = (button["custom_id"] for button in interactions.buttons(self._env, message))
        return [target.rstrip("~") for target in found if target.startswith(route)]

    def _watch(self, event: str, payload: Mapping[str, Any]) -> None:
        is_shown = event in ("MESSAGE_CREATE", "MESSAGE_UPDATE")
        is_here = is_shown and int(payload["channel_id"]) == self._place.id
        if is_here and payload["components"] and not payload["flags"] & MessageFlags.ephemeral.flag:
            self._board_id = int(payload["id"])
            self.edits.append(time.perf_counter())


async def measure(args: argparse.Namespace) -> int:
    with scratch_database(postgres=args.postgres) as (url, _server):
        async with (
            LoopbackDiscord(pace=SET_UP_PACE, check_edits=False) as discord,
            Host(discord, url, WARM_UP="false") as host,
        ):
            people = Crowd(discord)
            others, channel = (
                _OtherGames(discord, people, args.rate),
                _Channel(discord, people, args.people),
            )
            bot = psutil.Process((await host.start()).process.pid)
            await others.open()
            discord.set_pace(1)
            db = await Database.open(url)
            try:
                with no_collections():
                    is_sound = await _run(args, discord, bot, db, others, channel)
            finally:
                await db.close()
            print(*(line for line in host.log if " ERROR " in line), sep="\n", end="")
    return int(not is_sound)


async def _run(
    args: argparse.Namespace,
    discord: LoopbackDiscord,
    bot: psutil.Process,
    db: Database,
    others: _OtherGames,
    channel: _Channel,
) -> bool:
    def spent() -> float:
        return sum(bot.cpu_times()[:2])

    alone, beside, record = (
        _Answers(),
        _Answers(),
        long_record(make_setup(WALLGO.name), Random(3), OPENING_MOVES),
    )
    await others.play(WARM_UP_SECONDS, _Answers())
    for_others = -spent()
    await others.play(args.duration * args.turns, alone)
    for_others += spent()
    discord.rate_limits.refused.clear()
    await channel.open(record)
    for_all, voted, counted, led = 0.0, 0, 0, 0
    for _turn in range(args.turns):
        await asyncio.sleep(SECONDS_TO_LOOK)
        for_all -= spent()
        confirmed, _none = await asyncio.gather(
            channel.vote(record, args.duration), others.play(args.duration, beside)
        )
        for_all += spent()
        if not await channel.closed():
            print("The vote did not close.")
            return False
        ply, (stored, record) = len(record.moves), await _stored(db, record)
        counts = Counter(confirmed.values())
        voted += len(confirmed)
        counted += sum(confirmed.get(user_id) == move for user_id, move in stored)
        counted -= len(stored) - len(dict(stored))
        led += counts[str(record.moves[ply])] == max(counts.values(), default=0)
        record = await channel.reply(record)
    answers, edits = channel.answers, channel.edits
    busiest = max(bisect_right(edits, at + EDIT_WINDOW_SECONDS) - n for n, at in enumerate(edits))
    refused, wanted = discord.rate_limits.refused.total(), args.people * args.turns
    print(
        f"{args.people} people vote within {args.duration} s, {args.turns} times: {channel.cast} "
        f"votes in {len(answers.own)} taps and commands, {answers.missed} not answered in time",
        f"counted once, as last confirmed: {counted} of {voted} voters, and "
        f"{wanted - voted} were refused; "
        f"the move with most votes was played in {led} of {args.turns} turns",
        f"our own time to answer a voter: {spread(answers.own)}",
        f"with Discord's latency: {spread(answers.total)}",
        f"the board: {len(edits)} edits, at most {busiest} in {EDIT_WINDOW_SECONDS} s, "
        f"{refused} requests refused by a rate limit",
        f"{len(alone.own)} taps in other games, alone: {spread(alone.own)}",
        f"{len(beside.own)} during the votes: {spread(beside.own)}; {beside.missed} not in time",
        f"processor time a vote: {1000 * (for_all - for_others) / max(channel.cast, 1):.1f} ms, "
        f"and a tap in another game: {1000 * for_others / max(len(alone.own), 1):.1f} ms",
        sep="\n",
    )
    return (counted, led) == (wanted, args.turns) and not (
        answers.missed or beside.missed or refused
    )


async def _stored(db: Database, record: Record) -> tuple[list[tuple[int, str]], Record]:
    """The votes of the latest turn, and the game as it stands."""
    async with db.read() as conn:
        rows = (await conn.execute(select(votes))).all()
        moves = await conn.scalar(select(matches.c.moves).filter_by(id=rows[0].match_id))
    latest = max(row.position for row in rows)
    cast = [(row.user_id, row.move) for row in rows if row.position == latest]
    return cast, read_record(f"{record.setup}: {moves}")
