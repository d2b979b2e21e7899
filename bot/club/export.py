"""Finished matches as plain data. Outside programs read it: a key is never renamed or removed."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from bot.clocks.controls import TimeControl, clock_name
from bot.club import history_rows
from bot.matches import codec
from bot.matches.errors import UnreadableMatch
from bot.matches.model import Match
from bot.matches.parts.result import Result
from bot.matches.parts.seats import Player
from bot.storage.database import Database
from engine.game import Setup
from engine.registry import GAMES

_BATCH = 50

Entry = dict[str, object]


async def finished_matches(db: Database) -> AsyncIterator[Entry | UnreadableMatch]:
    """By number, a batch at a time, so that neither memory nor a transaction grows."""
    last_id = 0
    while True:
        async with db.read() as conn:
            rows = await history_rows.finished_after(conn, last_id, _BATCH)
        if not rows:
            return
        last_id = rows[-1]["id"]
        for row in rows:
            try:
                match = codec.read_match(row, replay=False)
            except UnreadableMatch as error:
                yield error
            else:
                yield _entry(match, match.result) if match.result else UnreadableMatch(match.id)


def _entry(match: Match, result: Result) -> Entry:
    """It names no person, club or place, so an export can be shared."""
    clock = match.options.clock
    return {
        "id": match.id,
        "version": match.origin.release,
        "setup": _setup(match.setup),
        "clock": clock.seconds if clock and not clock.is_whole_game else None,
        **(
            {"clock_name": clock_name(clock)}
            if clock and clock != TimeControl(clock.seconds)
            else {}
        ),
        "rated": match.rated,
        "ai": list(map(_machine, match.players)),
        **_sides(match),
        "allies": [seat for seat, player in enumerate(match.players, 1) if player.allied],
        "moves": match.moves,
        "pasted_moves": len(match.options.opening),
        "record": " ".join([f"{match.setup}:", *match.moves]),
        "scores": result.scores,
        "ranks": result.ranks,
        "departures": [player.departure for player in match.players],
        "ending": result.ending,
        "started_at": _moment(match.started_at),
        "ended_at": _moment(match.ended_at),
    }


def _machine(player: Player) -> str | None:
    return player.engine.value if player.engine else player.level


def _sides(match: Match) -> Entry:
    """Only a match with shared seats has these keys."""
    pairs = [
        [
            {"ai": _machine(partner), "moves": [ply + 1 for ply in plies]}
            for partner, plies in zip(player.pair.partners, player.pair.plies, strict=True)
        ]
        for player in match.players
        if player.pair
    ]
    return {key: it for key, it in {"side": match.options.side, "pairs": pairs}.items() if it}


def _setup(setup: Setup) -> Entry:
    """Every game's switches have a key in every line, a handicap or a position only if used."""
    words = (switch.word for game in GAMES.values() for switch in game.switches)
    return {
        "game": setup.game,
        "players": setup.players,
        "rules": setup.rules,
        **{word: word in setup.switches for word in words},
        **({"handicap": setup.handicap} if setup.handicap else {}),
        **({"position": setup.position} if setup.position else {}),
    }


def _moment(seconds: float | None) -> str:
    return datetime.fromtimestamp(seconds or 0, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
