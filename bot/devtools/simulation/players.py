"""Simulated players. They know only what the bot shows them, and tap at random."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count
from random import Random
from typing import Any

import discord
from simcord import ChannelHandle, GuildHandle, MemberActor
from simcord.components import walk_components
from simcord.results import InteractionResult

from bot.devtools.simulation import interactions
from bot.devtools.simulation.loopback import LoopbackDiscord

_CAPTION = re.compile(r"#(\d+) ·")
_MOVER = re.compile(r"\*\*\W*(\w+)\W*\*\* to move")
_LAST_MOVE = re.compile(r"Last move: \S+ `(\w+)`")
_LINK = re.compile(r"/channels/\w+/(\d+)/(\d+)")
_DETOUR_WEIGHT = 0.1
_PLAY_WEIGHT = 3


@dataclass(frozen=True, slots=True)
class Board:
    """A challenge, a board or a scorecard, as a player reads it."""

    match_id: int
    channel_id: int
    message_id: int
    choices: tuple[str, ...]
    """The `custom_id`s of the buttons that lead the game on."""
    mover: str | None
    last_move: str | None
    over: bool

    @property
    def position(self) -> int | None:
        steps = [target.split(":") for target in self.choices if target.startswith("pick:")]
        return int(steps[0][2]) if steps else None


def read_board(message: Mapping[str, Any]) -> Board | None:
    parts = list(walk_components(message.get("components", [])))
    text = "\n".join(part.get("content", "") for part in parts)
    choices = tuple(
        part["custom_id"]
        for part in parts
        if part.get("custom_id", "").startswith(("pick:", "accept:")) and not part.get("disabled")
    )
    caption, mover, last = (pattern.search(text) for pattern in (_CAPTION, _MOVER, _LAST_MOVE))
    if message.get("flags", 0) & discord.MessageFlags.ephemeral.flag or not (caption or choices):
        return None
    return Board(
        match_id=int(caption[1] if caption else choices[0].split(":")[1]),
        channel_id=int(message["channel_id"]),
        message_id=int(message["id"]),
        choices=choices,
        mover=mover[1] if mover else None,
        last_move=last[1] if last else None,
        over=not choices and "thinking" not in text,
    )


@dataclass(frozen=True, slots=True)
class Tap:
    board: Board
    player: MemberActor
    target: str

    @property
    def move(self) -> str | None:
        """The move that it plays, if it is the last tap of one."""
        return self.target.partition("=")[2].rstrip("~") or None


class Table:
    """The same people, who play one match after another in a channel or in its threads."""

    def __init__(
        self, crowd: "Crowd", channel: ChannelHandle, people: list[MemberActor], game: str
    ) -> None:
        self.channel = channel
        self.people = people
        self.game = game
        self.boards: dict[int, Board] = {}
        """The latest sight of each match that is not over."""
        self.commands = 0
        self._env, self._world = crowd.discord.env, crowd.discord.world
        self._last_target = ""

    def open_match(self, **options: object) -> InteractionResult:
        self.commands += 1
        if len(self.people) > 1:
            options["opponent"] = self.people[1]
        return interactions.slash(self._env, self.people[0], self.channel, self.game, **options)  # type: ignore[arg-type]

    def can_tap(self, board: Board) -> bool:
        channel = self._env.backend.get_channel(board.channel_id)
        return (
            bool(board.choices)
            and board.message_id in self._env.backend.messages[channel.id]
            and channel.guild_id not in self._world.unavailable
            and not self._world.is_locked_for(channel, self.people[0].id)
        )

    def choose(self, random: Random, leaving: Container[int] = ()) -> Tap | None:
        """In any match but those to leave alone. None while an AI thinks."""
        wanted = (board for board in self.boards.values() if board.match_id not in leaving)
        if not (boards := list(filter(self.can_tap, wanted))):
            return None
        board = random.choice(boards)
        [target] = random.choices(board.choices, list(map(self._weight, board.choices)))
        named = (person for person in self.people if person.name == board.mover)
        return Tap(board, next(named, self.people[-1]), target)

    def send(self, tap: Tap) -> InteractionResult:
        self._last_target = tap.target
        message = self._env.backend.get_message(tap.board.channel_id, tap.board.message_id)
        return interactions.tap(self._env, tap.player, message, tap.target)

    def see(self, board: Board) -> None:
        if board.over:
            self.boards.pop(board.match_id, None)
        else:
            self.boards[board.match_id] = board

    def follow_link(self, answer: InteractionResult) -> None:
        """A tap on an old board is answered with a link to the current one."""
        for part in walk_components(answer.response.components if answer.response else []):
            if found := _LINK.search(part.get("url", "")):
                message = self._env.backend.messages[int(found[1])].get(int(found[2]))
                if message and (board := read_board(vars(message))):
                    self.see(board)

    def _weight(self, target: str) -> float:
        """A button that leads back carries the beginning of the step that was taken last."""
        if "=" in target:
            return _PLAY_WEIGHT
        return _DETOUR_WEIGHT if self._last_target.startswith(target.rstrip("~")) else 1


class Crowd:
    def __init__(self, discord: LoopbackDiscord) -> None:
        self.discord = discord
        self._by_channel: dict[int, list[Table]] = {}
        self._numbers = count(1)
        discord.watchers.append(self._watch)

    def __iter__(self) -> Iterator[Table]:
        return chain.from_iterable(self._by_channel.values())

    def add_people(self, guild: GuildHandle, people: int) -> list[MemberActor]:
        users = [
            self.discord.env.create_user(f"player{next(self._numbers)}") for _ in range(people)
        ]
        return [guild.add_member(user) for user in users]

    def add_table(
        self, people: list[MemberActor], game: str, channel: ChannelHandle | None = None
    ) -> Table:
        """Tables that share a channel must not share people."""
        channel = channel or people[0].guild.create_text_channel(f"table{len(self._by_channel)}")
        table = Table(self, channel, people, game)
        self._by_channel.setdefault(channel.id, []).append(table)
        return table

    def _watch(self, event: str, payload: Mapping[str, Any]) -> None:
        if event == "MESSAGE_DELETE":
            self._look_again(int(payload["channel_id"]), int(payload["id"]))
        board = read_board(payload) if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") else None
        if board is None:
            return
        tables = self._tables_at(board.channel_id)
        for table in tables:
            if len(tables) == 1 or re.search(
                rf"{table.people[0].name}(?!\d)", str(payload["components"])
            ):
                table.see(board)

    def _tables_at(self, channel_id: int) -> list[Table]:
        place = self.discord.env.backend.get_channel(channel_id)
        return self._by_channel.get(place.parent_id or place.id, [])

    def _look_again(self, channel_id: int, deleted_id: int) -> None:
        """A late edit may have drawn the eye to an old board, just before that was removed."""
        messages = self.discord.env.backend.messages[channel_id].values()
        for table in self._tables_at(channel_id):
            lost = {b.match_id for b in table.boards.values() if b.message_id == deleted_id}
            for message in messages if lost else ():
                if (board := read_board(vars(message))) and board.match_id in lost:
                    table.see(board)
