"""Matches as plain values, for tests of their rules."""

from bot.boards.access import as_seen
from bot.matches import lobby, turns
from bot.matches.parts.options import First, Options
from bot.matches.parts.seats import Player

ANN, BOB, CAT, DAN = (
    Player.person(number, name) for number, name in enumerate(("ann", "bob", "cat", "dan"), 1)
)


def gathering(*seated, game="korridor", **options):
    return lobby.draft(7, Options(game, first=First.ME, **options), seated, 0)


def running(*players, moves="", **options):
    players = players or (ANN, BOB)
    return after(lobby.start(gathering(*players, players=len(players), **options), 0), moves)


def after(match, moves, now=0):
    for text in moves.split():
        match = as_seen(match, match.clock.began_at)
        match = turns.play(match, match.position, match.state.parse_move(text), now)
    return match
