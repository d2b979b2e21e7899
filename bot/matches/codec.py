"""A match to and from its rows."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter

from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match, Status, Unrated
from engine.game import Seat

INVITED = "invited"
LEFT = "left"
WIN, DRAW, LOSS = "win", "draw", "loss"

_ADAPTER = TypeAdapter(Match)
_COLUMNS = ("club_id", "status", "revision", "turn_started_at", "stopped_at", "ended_at")
_READ_COLUMNS = ("id", *_COLUMNS)
_NOT_IN_DETAILS = {*_READ_COLUMNS, "moves"}


def match_values(match: Match) -> dict[str, Any]:
    return {
        **{name: getattr(match, name) for name in _COLUMNS},
        "game": match.setup.game,
        "clock": match.options.clock and match.options.clock.seconds,
        "seeking": match.created_at if match.seek and match.status is Status.LOBBY else None,
        "plies": len(match.moves),
        "moves": " ".join(match.moves),
        "details": _ADAPTER.dump_json(match, exclude=_NOT_IN_DETAILS).decode(),
    }


def read_match(row: Mapping[Any, Any], *, replay: bool = True) -> Match:
    """Decode a row. Lists that need no position are quicker without `replay`."""
    try:
        fields = json.loads(row["details"]) | {name: row[name] for name in _READ_COLUMNS}
        if only_offer := fields.get("offer"):  # As revision 0002 stored it.
            fields["offers"] = [only_offer]
        match = _ADAPTER.validate_python(fields | {"moves": row["moves"].split()})
        if replay and match.state.outcome and match.status is Status.PLAYING:
            raise ValueError("the game is over, but the match is not")
    except (ValueError, TypeError, LookupError) as error:
        raise UnreadableMatch(row["id"]) from error
    return match


def participant_values(match: Match) -> list[dict[str, Any]]:
    ratings = match.result.ratings if match.result else ()
    counts = not match.options.is_practice and match.unrated is not Unrated.VOIDED
    ranks = match.result.ranks if match.result and counts else ()
    return [
        {
            "seat": seat,
            "user_id": player.user_id,
            "level": player.own_level,
            "name": player.name,
            "club_id": match.club_id,
            "game": match.setup.game,
            "players": len(match.players),
            "status": _seat_status(match, seat),
            "result": result_of(match, seat) if counts else None,
            "place": ranks[seat - 1] if ranks else None,
            "rating": ratings[seat - 1][1] if ratings else None,
            "ended_at": match.ended_at,
        }
        for seat, player in enumerate(match.players, 1)
    ]


def result_of(match: Match, seat: Seat) -> str | None:
    """None without a result, and for a person whose seat was handed over to the AI."""
    player = match.player(seat)
    if not (match.result and match.result.ranks) or player.handed_over:
        return None
    if seat not in match.result.winners:
        return LOSS
    return DRAW if match.result.is_draw else WIN


def _seat_status(match: Match, seat: Seat) -> str:
    player = match.player(seat)
    if match.status is Status.LOBBY and player.invited:
        return INVITED
    if match.status is Status.PLAYING and player.user_id and not player.is_person_playing:
        return LEFT
    return match.status
