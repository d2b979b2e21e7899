"""The people of the soak. They play match after match, and tell the referee of every turn."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random

import aiohttp
from simcord import ChannelHandle, MemberActor
from simcord.results import InteractionResult

from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import until
from bot.devtools.simulation.loopback import ANSWER_SECONDS
from bot.devtools.simulation.players import Table, Tap
from bot.devtools.simulation.web_client import Socket, WebClient
from bot.devtools.soak.audit import Audit, Books
from bot.devtools.soak.proxy import PAGE_HEADER
from bot.devtools.soak.referee import ALL, HOST, WEB, Sent, Turn
from bot.devtools.soak.stage import SHARDS, Stage
from bot.matches import invitations
from bot.matches.model import Match, Status
from bot.matches.parts.seats import Departure
from bot.matches.reasons import Reason

NAP = 0.3
FIRST_MOVE = 90
LONGEST_THOUGHT = 18
SLOWEST_RETURN = 8
"""Of a page that has lost its connection."""
NEVER = 180
"""What is this long overdue, while nothing is wrong, is stuck."""
DOUBLE_TAP_CHANCE, RESIGN_CHANCE = 0.1, 0.02
UNREACHABLE = (aiohttp.ClientError, OSError, RuntimeError, ValueError)


@dataclass(slots=True, eq=False)
class Player:
    person: MemberActor
    table: Table
    browser: WebClient | None = None
    page: Socket | None = None
    is_away: bool = False

    @property
    def shard(self) -> int:
        return ((self.guild_id or 0) >> 22) % len(SHARDS)

    @property
    def guild_id(self) -> int | None:
        return self.table.channel.guild.id if self.table.channel.guild else None

    @property
    def in_discord(self) -> set[str]:
        channel = f"channel {self.table.channel.id}"
        return {ALL, f"shard {self.shard}", f"server {self.guild_id}", channel}


@dataclass(slots=True)
class Go:
    """The turn in hand."""

    game: "Game"
    match: Match
    player: Player
    turn: Turn
    since: float
    stuck_at: float = 0
    """At the earliest. Asking the referee at every nap would stall the simulated Discord."""

    @property
    def is_over(self) -> bool:
        return self.game.books.end_of(self.match) is not None

    async def wait(self, seconds: float = math.inf) -> bool:
        """False if the turn ended first, or looks as if it never will."""
        stage = self.game.stage
        end = stage.clock.now() + seconds
        while not self.is_over and (left := end - stage.clock.now()) > 0:
            if stage.clock.now() > self.stuck_at:
                calm = stage.referee.calm_since(self.turn.depends_on, self.since)
                if (patience := self.turn.allowed + NEVER - calm) < 1:
                    return False
                self.stuck_at = stage.clock.now() + patience
            await until(lambda: self.is_over, min(left, LONGEST_THOUGHT) / stage.clock.speed)
        return not self.is_over

    async def move(self, *, lag: float = 0, typed: bool = False) -> None:
        """One try, which may be only one tap of several."""
        game, player, turn = self.game, self.player, self.turn
        move = str(game.random.choice(self.match.state.legal_moves()))
        if player.browser:
            await self._move_on_page(move, lag)
        elif turn.shown and (tap := game.choose(player, self.match)):
            if played := move if typed else tap.move:
                self._note(played, math.inf)
            twice = game.random.random() < DOUBLE_TAP_CHANCE
            sent = (
                [game.slash(player, "move", tap, move=move)]
                if typed
                else [player.table.send(tap) for _ in range(1 + twice)]
            )
            await asyncio.gather(*(game.answer(player, each) for each in sent))
            said = (
                interactions.text(game.env, a.response) for a in sent if a.ephemeral and a.response
            )
            if any(Reason.TOO_LATE.value in words for words in said):
                turn.arrived = game.stage.clock.now()

    async def _move_on_page(self, move: str, lag: float) -> None:
        page, clock, position = self.player.page, self.game.stage.clock, self.match.position
        if not (page and page.is_open and self.turn.began):
            return
        if (page.view["id"], page.view.get("counter")) == (self.match.id, position):
            thought = (time.perf_counter() - page.seen_at) * clock.speed
            await clock.sleep(lag)
            self._note(move, thought)
            with suppress(*UNREACHABLE):
                refusal = await page.ask("move", position=position, move=move, thought=thought)
                if refusal == Reason.TOO_LATE.value:
                    self.turn.arrived = clock.now()

    def _note(self, move: str, thought: float) -> None:
        self.turn.sent.append(Sent(self.game.stage.clock.now(), thought))
        self.game.audit.sent.add((self.match.id, self.match.position, move))


Plan = Callable[[Go], Awaitable[bool]]
"""What a fault has a player do with a turn. Returns whether it struck."""


class Game:
    """The same people at the same place."""

    def __init__(
        self,
        stage: Stage,
        audit: Audit,
        books: Books,
        players: list[Player],
        options: dict[str, object],
        random: Random,
    ) -> None:
        self.stage, self.audit, self.books, self.env = stage, audit, books, stage.discord.env
        self.players, self.options, self.random = players, options, random
        self.is_apart = players[0].table is not players[-1].table
        self.leaves_after = math.inf
        """From then on, each match must show that it moves on, and is then resigned."""
        self.plan: tuple[Callable[[Player], object], Plan, asyncio.Future[bool]] | None = None
        """For the next turn of a player whom it suits."""
        self._moved_at = 0.0

    @property
    def match(self) -> Match | None:
        return self.books.oldest_open(self.players[0].person.id)

    async def play(self) -> None:
        host, last = self.players[0], self.players[-1]
        for player in self.players:
            if player.browser:
                self.stage.spawn(self._keep_page_open(player, player.browser))
        while (match := self.match) or self.leaves_after == math.inf:
            if match and match.mover:
                await self._take_turn(match)
                continue
            if match is None and self.stage.sessions(host.shard):
                self._moved_at = self.stage.clock.now()
                await self.answer(host, host.table.open_match(**self.options))
            elif match and match.status is Status.LOBBY:
                if self.is_apart and self.stage.sessions(last.shard):
                    code = invitations.code(match)
                    await self.answer(last, self.slash(last, "accept", code=code))
                elif tap := self.choose(last, match):
                    await self.answer(last, last.table.send(tap))
            await self.stage.clock.sleep(1)

    async def _keep_page_open(self, player: Player, browser: WebClient) -> None:
        browser.address = self.stage.proxy.address
        browser.headers = {"Origin": browser.address, PAGE_HEADER: player.person.name}
        while True:
            await self.stage.clock.sleep(NAP)
            match, page = None if player.is_away else self.match, player.page
            if page and (match is None or match.id != page.view["id"] or not page.is_open):
                player.page, was_cut = None, not page.is_open
                await page.raw.close()
                await self.stage.clock.sleep(self.random.uniform(0, SLOWEST_RETURN) * was_cut)
            elif match and match.turn and not page:
                with suppress(*UNREACHABLE):
                    await (self._open_page if browser.secret else self._sign_in)(player, match)

    async def _open_page(self, player: Player, match: Match) -> None:
        assert player.browser
        page = await player.browser.watch(match.id)
        player.page = page if page.view else None

    async def _sign_in(self, player: Player, match: Match) -> None:
        if player.browser and (tap := self.choose(player, match)):
            sent = player.table.send(Tap(tap.board, player.person, f"touch:{match.id}"))
            await self.answer(player, sent)
            for link in interactions.links(self.env, sent.response) if sent.response else []:
                await player.browser.post("link", secret=link.partition("#link=")[2])

    def choose(self, player: Player, match: Match) -> Tap | None:
        others = player.table.boards.keys() - {match.id}
        tap = player.table.choose(self.random, others)
        is_current = tap and tap.board.position in (None, match.position)
        return tap if is_current and self.stage.sessions(player.shard) else None

    def slash(
        self, player: Player, name: str, at: Tap | None = None, **options: object
    ) -> InteractionResult:
        where = player.table.channel
        if at:
            place = self.env.backend.get_channel(at.board.channel_id)
            where = ChannelHandle(self.env, where.guild, place)
        return interactions.slash(self.env, player.person, where, name, **options)  # type: ignore[arg-type]

    async def answer(self, player: Player, sent: InteractionResult) -> None:
        since, referee = self.stage.clock.now(), self.stage.referee
        if await self.stage.discord.answer_time(sent, ANSWER_SECONDS) is None:
            referee.unanswered.append((player.in_discord, (since, referee.now())))
        elif sent.ephemeral and sent.response:
            player.table.follow_link(sent)

    async def _take_turn(self, match: Match) -> None:
        go, clock = self._begin(match), self.stage.clock
        player, turn = go.player, go.turn
        if match.first_round_is_over and self.plan and self.plan[0](player):
            (_suits, plan, struck), self.plan = self.plan, None
            await until(lambda: turn.began or turn.shown or go.is_over)
            struck.set_result(bool(turn.began or turn.shown) and not go.is_over and await plan(go))
            player.is_away = False
        elif match.first_round_is_over and self.leaves_after == math.inf:
            await go.wait(1 + LONGEST_THOUGHT * self.random.random() ** 2)
            self._check_presence(go)
        resigns = self.random.random() < RESIGN_CHANCE and match.first_round_is_over
        resigns |= self._moved_at > self.leaves_after
        while await go.wait(NAP):
            if not resigns:
                await go.move()
            elif tap := self.choose(player, match):
                turn.sent.append(Sent(clock.now()))
                await self.answer(player, self.slash(player, "resign", tap))
        self._conclude(go)
        await until(lambda: go.is_over, math.inf)
        self._moved_at = turn.sent[0].at if turn.sent else clock.now()

    def _begin(self, match: Match) -> Go:
        assert match.turn and match.mover
        [player] = (each for each in self.players if each.person.id == match.mover.user_id)
        control, banks, name = match.options.clock, match.clock.banks, player.person.name
        allowed = control.seconds if control else math.inf
        if control and control.is_whole_game:
            allowed = banks[match.turn - 1] if banks else FIRST_MOVE
        title = f"{name} at position {match.position} of match {match.id}"
        turn = Turn(title, (match.id, name), player.in_discord, allowed)
        turn.shown = self.stage.shown[player.table.channel.id, match.id, match.position]
        if player.browser and match.first_round_is_over:
            turn.depends_on = {ALL, WEB, name}
            turn.began = (self._moved_at, self.books.first_seen(match))
        elif player.browser:
            turn.began = (self._moved_at, math.inf)  # With the board or the page, as it comes.
        return Go(self, match, player, turn, self.stage.clock.now())

    def _conclude(self, go: Go) -> None:
        match, turn, now = go.match, go.turn, self.stage.clock.now()
        assert match.turn
        turn.ended, after = self.books.end_of(match) or ((now, now), match)
        turn.arrived = min(turn.arrived, turn.ended[1])
        departure, control = after.player(match.turn).departure, match.options.clock
        turn.is_lost = departure is Departure.OUT_OF_TIME
        if not departure and len(after.moves) <= len(match.moves):
            self.stage.problems.append(f"stuck, or closed with no result: {turn}")
        elif not departure and turn.sent:
            # A tap counts from its own timestamp, for as long as it can be answered.
            if not turn.began and turn.arrived < turn.sent[0].at + ANSWER_SECONDS:
                turn.arrived = turn.sent[-1].at
            if control and match.clock.banks:
                gained = control.increment or 0
                turn.charged = turn.allowed + gained - after.clock.banks[match.turn - 1]
        self.stage.referee.turns.append(turn)

    def _check_presence(self, go: Go) -> None:
        """Each page knows that the other is open, whichever process it is on."""
        page, now, stage = go.player.page, self.stage.clock.now(), self.stage
        opened = [stage.proxy.pages.get(p.person.name, (0, math.inf))[1] for p in self.players]
        if page and not go.is_over and max(opened) < now - SLOWEST_RETURN:
            absent = [each["name"] for each in page.view["players"] if not each["present"]]
            if absent and stage.referee.is_calm({HOST, WEB}, (now - SLOWEST_RETURN, now)):
                stage.problems.append(f"unknown page: {absent} in match {go.match.id}")
