"""Where the viewer stands: which game, which line of it, and after which move."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

from bot.chat.coach import parts
from bot.chat.common import wording
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import (
    MOST_COMPONENTS,
    Button,
    Part,
    Screen,
    Style,
    address,
    components_in,
)
from bot.chat.matches.past_matches import match_number, visible_match
from bot.chat.matches.screens import common
from bot.coach.saved_lines import key_of
from bot.i18n import N_, _
from bot.matches.model import Match
from bot.matches.parts.seats import Chair
from engine.game import Move, Seat, State
from engine.record import Record

_MATCH = "m"
"""Stands before a match's number, and never in the key of a saved line."""


class Page(StrEnum):
    REPLAY = "replay"
    PLAY_ON = "play"

    REVIEW = "review"
    MISTAKE = "mistake"
    """This and the next two are about the move that has just been played."""
    FIND = "find"
    BETTER = "better"

    ANALYSIS = "analysis"
    MOVE = "move"
    WHY = "why"
    RECORD = "record"


_TABS = {Page.REPLAY: N_("Replay"), Page.REVIEW: N_("Review"), Page.ANALYSIS: N_("Analyse")}


@dataclass(frozen=True)
class Place:
    game: Record
    """What the viewer was opened with."""
    match: Match | None
    line: Record
    """The game, or a variation of it."""
    ply: int
    view: parts.View
    chair: Chair | None
    """Where the one who looks sat in the match."""

    @classmethod
    async def of(cls, ctx: Context, game: Match | Record, ply: int | None = None) -> Self:
        """At its end, unless a move is given. A record must be among the saved lines."""
        match = await ctx.named(game) if isinstance(game, Match) else None
        record = game.record if isinstance(game, Match) else game
        view = parts.View.of(ctx, record.setup, match.seat_of(ctx.user_id) if match else None)
        chair = match.chair_of(ctx.user_id) if match else None
        return cls(record, match, record, len(record.moves) if ply is None else ply, view, chair)

    @classmethod
    async def read(cls, ctx: Context, home: str, line: str, ply: int) -> Self:
        """What `address` wrote."""
        lines = ctx.services.saved_lines
        number = match_number(home[1:]) if home.startswith(_MATCH) else None
        game = await lines.load(home) if number is None else await visible_match(ctx, number)
        place = await cls.of(ctx, game, ply)
        if line:
            place = replace(place, line=await lines.load(line))
        if ply > len(place.line.moves) or place.line.setup != place.game.setup:
            raise outdated_button()
        return place

    @cached_property
    def record(self) -> Record:
        return self.line.until(self.ply)

    @cached_property
    def state(self) -> State:
        return self.record.final_state()

    @cached_property
    def keys(self) -> tuple[str, str]:
        home = f"{_MATCH}{self.match.id}" if self.match else key_of(self.game)
        return home, "" if self.line == self.game else key_of(self.line)

    @cached_property
    def in_the_game(self) -> Self:
        """Where the line left the game. A board that was opened empty has only its line."""
        if not self.game.moves:
            return replace(self, game=self.line)
        same = [a == b for a, b in zip(self.game.moves, self.record.moves, strict=False)]
        return replace(self, line=self.game, ply=[*same, False].index(False))

    def at(self, ply: int) -> Self:
        return replace(self, ply=ply)

    def then(self, move: Move) -> Self:
        """The next move of the line, or of the game, keeps the rest of that."""
        new = self.record.then(move)
        line = next((it for it in (self.line, self.game) if it.until(self.ply + 1) == new), new)
        return replace(self, line=line, ply=self.ply + 1)

    def address(self, page: Page, step: object = "", index: int = 0, ply: int | None = None) -> str:
        return address("view", *self.keys, self.ply if ply is None else ply, page, index, step)

    def name(self, seat: Seat) -> str:
        return wording.seated_name(self.match, seat) if self.match else parts.side(seat)

    def member_name(self, chair: Chair) -> str:
        if self.match is None:
            return parts.side(chair)
        seat = self.match.seats.seat_at(chair)
        return f"{wording.emoji(seat)} {wording.name(self.match.member(chair))}"

    def chooser(self, seat: Seat, ply: int) -> Chair:
        """Of a pair, the partner who made that move of the game."""
        return self.match.seats.chooser(seat, ply) if self.match else seat

    def caption(self, page: str) -> str:
        where = _("Move {number} of {count}").format(number=self.ply, count=len(self.line.moves))
        title = (
            wording.title(self.match) if self.match else wording.game_title(self.game.setup.game)
        )
        return f"-# {title} · {page} · {where}"

    @property
    def last_move(self) -> str:
        return common.last_move(self.state) or _("The starting position.")

    def steps(self, page: Page) -> list[Button]:
        def step(label: str, to: int, style: Style = Style.secondary) -> Button:
            return Button(label, self.address(page, ply=to), style, disabled=to == self.ply)

        last = len(self.line.moves)
        # Only one word, so that a phone keeps them in one row.
        return [
            step("«", 0),
            step("‹", max(self.ply - 1, 0)),
            step(_("Next"), min(self.ply + 1, last), Style.primary),
            step("»", last),
        ]

    def tabs(self, shown: Page | None = None) -> list[Button]:
        """To each page at this move."""
        buttons = []
        for page, label in _TABS.items():
            place = self.in_the_game if page is Page.REVIEW else self
            is_empty = page is not Page.ANALYSIS and not place.line.moves
            buttons.append(
                Button(_(label), place.address(page), disabled=page is shown or is_empty)
            )
        return buttons

    def screen(self, *shown: Part) -> Screen:
        """With the tabs last, or as many as the buttons of a move leave room for."""
        room = MOST_COMPONENTS - components_in(shown) - 1
        return parts.page(*shown, self.tabs()[-room:] if room > 0 else [])
