"""Simulated players. They know only what the bot shows them, and tap at random."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any

import discord
from simcord import ChannelHandle, GuildHandle, MemberActor
from simcord.components import walk_components
from simcord.results import InteractionResult

from bot.simulation import interactions
from bot.simulation.loopback import LoopbackDiscord

_CAPTION = re.compile(r"#(\d+) ·")
_MOVER = re.compile(r"\*\*(\w+)\*\* to move")
_LAST_MOVE = re.compile(r"Last move: \S+ `(\w+)`")
_DETOURS = ("Back", "Cancel")
_DETOUR_WEIGHT = 0.1
_PLAY_WEIGHT = 3


@dataclass(frozen=True, slots=True)
class Board:
    """A challenge, a board or a scorecard, as a player reads it."""

    match_id: int
    message_id: int
    choices: dict[str, str]
    """Labels by `custom_id`, of the buttons that lead the game on."""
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
    choices = {
        part["custom_id"]: part.get("label", "")
        for part in parts
        if part.get("custom_id", "").startswith(("pick:", "accept:")) and not part.get("disabled")
    }
    caption, mover, last = (pattern.search(text) for pattern in (_CAPTION, _MOVER, _LAST_MOVE))
    if message.get("flags", 0) & discord.MessageFlags.ephemeral.flag or not (caption or choices):
        return None
    return Board(
        match_id=int(caption[1] if caption else next(iter(choices)).split(":")[1]),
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
    """A channel in which the same people play one match after another."""

    def __init__(
        self, crowd: "Crowd", channel: ChannelHandle, people: list[MemberActor], game: str
    ) -> None:
        self.channel = channel
        self.people = people
        self.game = game
        self.boards: dict[int, Board] = {}
        """The latest sight of each match that is not over."""
        self.commands = 0
        self._env = crowd.discord.env

    def open_match(self, **options: object) -> InteractionResult:
        self.commands += 1
        if len(self.people) > 1:
            options["opponent"] = self.people[1]
        return interactions.slash(self._env, self.people[0], self.channel, self.game, **options)  # type: ignore[arg-type]

    def choose(self, random: Random) -> Tap | None:
        """None while an AI thinks."""
        shown = self._env.backend.messages[self.channel.id]
        for board in self.boards.values():
            if board.choices and board.message_id in shown:
                weights = [_weight(*choice) for choice in board.choices.items()]
                [target] = random.choices(list(board.choices), weights)
                named = (person for person in self.people if person.name == board.mover)
                return Tap(board, next(named, self.people[-1]), target)
        return None

    def send(self, tap: Tap) -> InteractionResult:
        message = self._env.backend.get_message(self.channel.id, tap.board.message_id)
        return interactions.tap(self._env, tap.player, message, tap.target)

    def see(self, board: Board) -> None:
        if board.over:
            self.boards.pop(board.match_id, None)
        else:
            self.boards[board.match_id] = board

    def follow_link(self, answer: InteractionResult) -> None:
        """A tap on an old board is answered with a link to the current one."""
        shown = self._env.backend.messages[self.channel.id]
        for part in walk_components(answer.response.components if answer.response else []):
            message = shown.get(int(part["url"].rpartition("/")[2])) if "url" in part else None
            if message and (board := read_board(vars(message))):
                self.see(board)


def _weight(target: str, label: str) -> float:
    return _PLAY_WEIGHT if "=" in target else _DETOUR_WEIGHT if label in _DETOURS else 1


class Crowd:
    def __init__(self, discord: LoopbackDiscord) -> None:
        self.discord = discord
        self.tables: dict[int, Table] = {}
        self._numbers = count(1)
        discord.watchers.append(self._watch)

    def __iter__(self) -> Iterator[Table]:
        return iter(self.tables.values())

    def add_people(self, guild: GuildHandle, people: int) -> list[MemberActor]:
        users = [
            self.discord.env.create_user(f"player{next(self._numbers)}") for _ in range(people)
        ]
        return [guild.add_member(user) for user in users]

    def add_table(self, people: list[MemberActor], game: str) -> Table:
        channel = people[0].guild.create_text_channel(f"table{len(self.tables)}")
        self.tables[channel.id] = Table(self, channel, people, game)
        return self.tables[channel.id]

    def _watch(self, event: str, payload: Mapping[str, Any]) -> None:
        board = read_board(payload) if event in ("MESSAGE_CREATE", "MESSAGE_UPDATE") else None
        if board and (table := self.tables.get(int(payload["channel_id"]))):
            table.see(board)
