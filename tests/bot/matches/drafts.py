"""Matches as plain values, for tests of their rules."""

from bot.matches import lobby, turns
from bot.matches.model import First, Options, Player

ANN, BOB, CAT, DAN = (
    Player(number, name) for number, name in enumerate(("ann", "bob", "cat", "dan"), 1)
)


def gathering(*seated, game="korridor", **options):
    return lobby.draft(7, Options(game, first=First.ME, **options), seated, 0)


def running(*players, moves="", **options):
    players = players or (ANN, BOB)
    return after(lobby.start(gathering(*players, players=len(players), **options), 0), moves)


def after(match, moves, now=0):
    for text in moves.split():
        match = turns.play(match, match.position, match.state.parse_move(text), now)
    return match
