"""What is at stake in a match, how it ended, and what followed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from engine.game import Ending, Seat
from engine.registry import GAMES
from engine.search.levels import Level

_ENDINGS = {ending.value: ending for game in GAMES.values() for ending in game.endings}


def _any_games_ending(*_context: object) -> core_schema.CoreSchema:
    known = core_schema.literal_schema(list(_ENDINGS))
    as_text = core_schema.to_string_ser_schema()
    return core_schema.no_info_after_validator_function(_ENDINGS.get, known, serialization=as_text)


class MatchEnding(StrEnum):
    """The endings that the rules of the games know nothing about."""

    LAST_SEAT_IN = "last_seat_in"
    ONLY_AI_LEFT = "only_ai_left"
    BEST_REMAINING = "best_remaining"
    DRAW_AGREED = "draw_agreed"

    ABORTED = "aborted"
    NOT_BEGUN = "not_begun"
    RESTARTED = "restarted"
    ENDED_BY_MODERATOR = "ended_by_moderator"
    UNREACHABLE = "unreachable"

    ABANDONED = "abandoned"
    DECLINED = "declined"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    PAIRED = "paired"


class Unrated(StrEnum):
    """Why a match between people is not rated, although its kind is."""

    PLAYED_ENOUGH = "played_enough"
    CALLS_OFF = "calls_off"
    BARRED = "barred"
    GUEST = "guest"
    VOIDED = "voided"


@dataclass(frozen=True, slots=True)
class Stakes:
    rated: bool = False
    unrated: Unrated | None = None
    hinted: bool = False
    repeated: bool = False
    """A win over the AI that went as another of the player's games did."""
    as_guest: bool = False
    """Begun by a guest, and brought to an account that had a practice rating of its own."""
    was_losing: bool = False
    """To the AI, when a move was taken back."""
    budgets: Mapping[Seat, Mapping[Level, int]] = field(default_factory=dict)
    """For each AI that plays one person: how many of its moves got each level's budget."""
    hurried: bool = False
    """One of the AIs' latest replies got less than was asked for."""


@dataclass(frozen=True, slots=True)
class Evening:
    """The handicap that is offered for a rematch, after one-sided games."""

    seat: Seat
    """Whose player would get it."""
    size: int


@dataclass(frozen=True, slots=True)
class Result:
    ending: Annotated[Ending, GetPydanticSchema(_any_games_ending)] | MatchEnding
    at: float
    ranks: tuple[int, ...] = ()
    """By seat, from 1, equal for ties. Empty for a match that was closed."""
    scores: tuple[int, ...] = ()
    ratings: tuple[tuple[int, int], ...] = ()
    """By seat, before and after. Empty for an unrated match."""
    practice: tuple[int, int] | None = None
    """The practice rating of a person alone against the AI, before and after."""
    sequel_unrated: Unrated | None = None
    """Why a rematch would not be rated, as things stood at the end."""
    called_off_by: Seat | None = None
    """Who aborted it, or left it before everyone had moved."""
    sequel_id: int | None = None
    """The restart or rematch that followed, or the match that a seek led to."""
    climbs: bool = False
    """Its sequel has every AI one level higher."""
    evening: Evening | None = None
    evens: bool = False
    """The latest offer of a rematch is of one with that handicap."""
    dismissed: bool = False
    """The scorecard's buttons were put away."""

    @property
    def winners(self) -> frozenset[Seat]:
        return frozenset(seat for seat, rank in enumerate(self.ranks, 1) if rank == 1)

    @property
    def is_draw(self) -> bool:
        return len(self.winners) > 1 and self.ending is not MatchEnding.ONLY_AI_LEFT
