"""Berger's tables, in which first moves alternate as far as they can."""

from bot.tournaments.model import Tournament
from bot.tournaments.pairing.history import Seating


def pair(tournament: Tournament) -> list[Seating]:
    """Those who have left keep their place in the schedule, and forfeit."""
    circle = [entrant.number for entrant in tournament.seeded]
    fixed = () if len(circle) % 2 else (circle.pop(),)
    size, index = len(circle), len(tournament.rounds)
    top = index * (size + 1) // 2
    games: list[Seating] = [
        (circle[(top + step) % size], circle[(top - step) % size])
        for step in range(1, size // 2 + 1)
    ]
    odd_one = (circle[top % size], *fixed)
    return [*games, odd_one[::-1] if index % 2 else odd_one]
