"""A match to and from its rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from bot.matches import timing, upgrades
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, Status
from bot.matches.parts.result import Unrated
from bot.matches.parts.seats import Chair
from bot.storage.documents import Format
from engine.game import Seat

INVITED = "invited"
LEFT = "left"
WIN, DRAW, LOSS = "win", "draw", "loss"

FORMAT = Format(
    "a match",
    upgrades.into_parts,
    upgrades.with_engines,
    upgrades.with_sides,
    upgrades.with_inherited_time,
)

_ADAPTER = TypeAdapter(Match)
_NOT_IN_DETAILS: dict[str, Any] = {
    **dict.fromkeys(("id", "status", "revision", "moves"), True),
    "origin": {"club_id"},
    "clock": {"began_at", "outages", "as_of"},
    "result": {"at"},
}


def match_values(match: Match, ahead: float = 0) -> dict[str, Any]:
    """Its clock is stored in steady time, which is that far `ahead`."""
    stored = replace(match, clock=match.clock.shifted(ahead)) if ahead else match
    is_seeking = match.seek and match.status is Status.LOBBY
    return {
        "club_id": match.club_id,
        "status": match.status,
        "revision": match.revision,
        "game": match.setup.game,
        "source": match.origin.source,
        "ticking": timing.is_ticking(match),
        "turn_started_at": stored.clock.began_at,
        "ended_at": match.ended_at,
        "seeking": match.origin.created_at if is_seeking else None,
        "plies": len(match.moves),
        "moves": " ".join(match.moves),
        "details": FORMAT.write(_ADAPTER.dump_json(stored, exclude=_NOT_IN_DETAILS)),
    }


def read_match(row: Mapping[Any, Any], *, replay: bool = True) -> Match:
    """Its clock knows of no outage yet. Lists need no position, and so no `replay`."""
    try:
        fields = FORMAT.read(row["details"])
        fields |= {name: row[name] for name in ("id", "status", "revision")}
        fields["moves"] = row["moves"].split()
        fields["origin"]["club_id"] = row["club_id"]
        clock = fields["clock"]
        clock["began_at"] = row["turn_started_at"]
        if clock["seen_at"] is None and row["seen_position"] == fields.get("position", 0):
            clock["seen_at"] = row["seen_at"]
        if fields["result"]:
            fields["result"]["at"] = row["ended_at"]
        match = _ADAPTER.validate_python(fields)
        if replay and match.state.outcome and match.status is Status.PLAYING:
            raise ValueError("the game is over, but the match is not")
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise UnreadableMatch(row["id"]) from error
    return match


def participant_values(match: Match) -> list[dict[str, Any]]:
    """One row for each chair. A match that is listed apart has its result in none of them."""
    ratings = match.result.ratings if match.result else ()
    counts = is_counted(match) and not match.is_apart
    ranks = match.result.ranks if match.result and counts else ()
    return [
        {
            "seat": chair,
            "user_id": member.user_id,
            "level": member.own_level and (match.level_counted(seat) or member.own_level),
            "name": member.name,
            "club_id": match.club_id,
            "game": match.setup.game,
            "players": len(match.players),
            "status": _status_of(match, chair),
            "result": result_of(match, seat) if counts else None,
            "place": ranks[seat - 1] if ranks else None,
            "rating": ratings[seat - 1][1] if ratings else None,
            "ended_at": match.ended_at,
        }
        for chair, member in enumerate(match.seats.members, 1)
        for seat in [match.seats.seat_at(chair)]
    ]


def is_counted(match: Match) -> bool:
    """Whether its result is a win, a draw or a loss in anyone's history."""
    is_void = match.stakes.unrated is Unrated.VOIDED
    return not (match.options.is_practice or match.is_spoiled_win or is_void or match.seats.engines)


def result_of(match: Match, seat: Seat) -> str | None:
    """None without a result, and for a person whose seat was handed over to the AI."""
    player = match.player(seat)
    if not (match.result and match.result.ranks) or player.handed_over:
        return None
    if seat not in match.result.winners:
        return LOSS
    return DRAW if match.result.is_draw else WIN


def _status_of(match: Match, chair: Chair) -> str:
    player = match.member(chair)
    if match.status is Status.LOBBY and player.invited:
        return INVITED
    if match.status is Status.PLAYING and player.user_id and not player.is_person_playing:
        return LEFT
    return match.status
