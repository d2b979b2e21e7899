"""The two teams of a lobby for pairs. Each becomes a `Pair` as the match starts."""

from collections.abc import Sequence
from dataclasses import replace

from bot.matches.parts.seats import Pair, Player

TEAMS = (1, 2)
PLACES = 4


def members(players: Sequence[Player], team: int) -> list[Player]:
    return [player for player in players if player.team == team]


def has_room(players: Sequence[Player], team: int) -> bool:
    return len(members(players, team)) < 2


def are_even(players: Sequence[Player]) -> bool:
    return all(len(members(players, team)) == 2 for team in TEAMS)


def with_newcomer(players: Sequence[Player], player: Player, team: int = 0) -> list[Player]:
    """Without a wish they go where there are fewer."""
    smaller = min(TEAMS, key=lambda each: len(members(players, each)))
    return with_change([*players, replace(player, team=smaller)], len(players), team or smaller)


def with_change(players: Sequence[Player], index: int, team: int) -> list[Player]:
    """An AI makes way. People do not, so a team may have three until one of them goes across."""
    changed, old = list(players), players[index].team
    machines = [at for at, it in enumerate(players) if it.team == team and it.is_machine]
    if team != old and machines and not has_room(players, team):
        changed[machines[-1]] = replace(players[machines[-1]], team=old)
    changed[index] = replace(players[index], team=team)
    return changed


def dealt(players: Sequence[Player]) -> list[Player]:
    """The first to come are opponents, and the people are parted before the AIs are."""
    order = sorted(range(len(players)), key=lambda index: players[index].is_machine)
    return [
        replace(player, team=TEAMS[order.index(index) % 2], allied=False)
        for index, player in enumerate(players)
    ]


def paired(order: Sequence[Player], last: int) -> list[Player]:
    """The seats. Teams and partners take their turns in that order, unless a team is to be last."""
    in_order = sorted(TEAMS, key=lambda team: (team == last, team != order[0].team))
    return [pair_of(*members(order, team)) for team in in_order]


def pair_of(first: Player, second: Player) -> Player:
    return Player(Pair((replace(first, team=0), replace(second, team=0))))
