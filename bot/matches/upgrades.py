"""Brings the stored document of a match from each earlier version to the next."""

from bot.storage.documents import Document
from engine.registry import GAMES

_DAY = 24 * 60 * 60


def into_parts(old: Document) -> Document:
    """Version 1 was flat. Revision 0011 of the database added what was then in columns."""
    options, setup, result = old["options"], old["setup"], old.get("result")
    words = [switch.word for switch in GAMES[options["game"]].switches]
    options["switches"] = {word: options[word] for word in words if options.get(word) is not None}
    setup["switches"] = [word for word in words if setup.get(word)]
    if isinstance(options.get("clock"), int):
        options["clock"] = {"seconds": options["clock"]}
    origin = {
        "source": old.get("origin", "lobby"),
        "release": old["version"],
        "tournament_id": old.get("origin_id"),
    }
    offers = [old["offer"]] if old.get("offer") else old.get("offers", [])
    feed = _some(old, "news", "said", "noticed_position", "warned_position", "reposted_position")
    return _some(old, "started_at", "position", "taken_back_at", "causes") | {
        "origin": origin | _some(old, "created_at", "seek", "invitation"),
        "options": options,
        "setup": setup,
        "seats": {"players": [_player(player, old.get("ways", {})) for player in old["players"]]},
        "clock": _clock(old),
        "offers": {"open": offers, "made": old.get("offered", []), **_some(old, "answers")},
        "feed": feed | {"acted_at": old.get("seen_at", [])},
        "stakes": _some(old, "rated", "unrated", "hinted"),
        "result": result
        and result | _some(old, "called_off_by", "sequel_id", "climbs", "dismissed"),
    }


def with_engines(old: Document) -> Document:
    """Version 3 only allows more: an engine in a seat, and its ways to forfeit."""
    return old


def with_sides(old: Document) -> Document:
    """Version 4 allows pairs, crowds and handicaps, and notes the moves made for a person."""
    return old


def with_inherited_time(old: Document) -> Document:
    """Version 5 notes the time that a partner left of a turn."""
    return old


def _player(old: Document, ways: Document) -> Document:
    side = {"level": old.get("level")}
    if old.get("handed_over") or not old.get("level"):
        user_id = old.get("user_id")
        side = {
            "user_id": user_id,
            "way": ways.get(str(user_id)),
            **_some(old, "name", "noticed_at"),
        }
    return old | {"side": side}


def _clock(old: Document) -> Document:
    stops, began_at = [], old.get("began_at", 0)
    if old.get("adjourned"):  # The player to move was promised a day to come back.
        stops.append({"since": began_at, "noticed_at": began_at, "until": began_at + _DAY})
    if (since := old.get("stopped_at")) is not None:
        stops.append({"since": since, "noticed_at": since})
    banks = old.get("banks") or [None] * len(old["players"])
    return {"stops": stops, "seats": [{"bank": bank} for bank in banks]} | {
        "seen_at": old.get("shown_at")
    }


def _some(old: Document, *names: str) -> Document:
    return {name: old[name] for name in names if name in old}
