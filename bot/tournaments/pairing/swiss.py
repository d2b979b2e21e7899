"""A Swiss round for tables of two: the cheapest pairing with no rematch and no unfair bye."""

import random
from collections import Counter
from itertools import combinations

from bot.tournaments.model import Tournament
from bot.tournaments.pairing.history import MUST, History, Seating

_BYE = 0
"""Stands in for the opponent of the odd one out."""
_STEP = 10**7
"""More than the tables of a round can cost on one count, so that each outweighs all after it."""
_TRIES = 200
"""Random ways to pair the rounds that are left, before it is taken that there is none."""

Pair = tuple[int, int]
Costs = dict[Pair, int]


def pair(tournament: Tournament, history: History) -> list[Seating]:
    players = history.ranked + [_BYE] * (len(history.ranked) % 2)
    costs = _costs(history, players)
    pairs = _cheapest(players, costs)
    # Whoever has yet to meet half the field can always be paired. A small field may run dry.
    if pairs and len(players) < 2 * (tournament.last_round or 0):
        rounds = (tournament.last_round or 0) - len(tournament.rounds)
        pairs = _far_sighted(players, costs, pairs, rounds)
    games = [history.seat(two, index) for index, two in enumerate(pairs) if _BYE not in two]
    return games and games + [(one,) for one, other in pairs if other == _BYE]


def _costs(history: History, players: list[int]) -> Costs:
    """In order: no bye after a forfeit win, fair first moves, equal points, top against bottom."""
    points, costs = history.points, {}
    claims = {number: history.claim_to_start(number) for number in players}
    level = Counter(points[number] for number in history.ranked)
    fewest_byes = min(history.byes[number] for number in history.ranked)
    lowest = points[history.ranked[-1]]
    for (high, one), (low, other) in combinations(enumerate(players), 2):
        if other == _BYE:
            if history.byes[one] > fewest_byes:
                continue
            gifts = history.forfeit_wins[one]
            counts = (gifts, (points[one] - lowest) ** 2 * 2, 0, (low - high) * len(players) ** 2)
        elif history.met[one][other]:
            continue
        else:
            gap = points[one] - points[other]
            clash = min(abs(claims[one]), abs(claims[other])) * (claims[one] * claims[other] > 0)
            seed_gap = low - high - (0 if gap else level[points[one]] // 2)
            counts = (int(clash >= MUST), gap**2, round(2 * clash), seed_gap**2)
        costs[one, other] = sum(count * _STEP**power for power, count in enumerate(counts[::-1]))
    return costs


def _cheapest(players: list[int], costs: Costs) -> list[Pair]:
    """Best players first. Empty unless everyone can be paired."""
    # It brings numpy, whose memory a bot that holds no Swiss is spared.
    import rustworkx

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    node = dict(zip(players, graph.add_nodes_from(players), strict=True))
    ceiling = max(costs.values(), default=0) + 1
    graph.add_edges_from([(node[a], node[b], ceiling - cost) for (a, b), cost in costs.items()])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = [(players[high], players[low]) for high, low in sorted(map(sorted, found))]
    return pairs if 2 * len(pairs) == len(players) else []


def _far_sighted(players: list[int], costs: Costs, best: list[Pair], rounds: int) -> list[Pair]:
    """The cheapest pairing found that lets as many of those rounds be played as any other."""

    def cost(pairs: list[Pair]) -> int:
        return sum(costs[two] for two in pairs)

    choices = Counter(number for two in costs for number in two)
    plan = _plan(players, costs, min(rounds, *choices.values()))
    others = (_cheapest(players, _without(costs, [two])) for two in best)
    for ways in ([best], filter(None, others)):
        for way in sorted(ways, key=cost):
            if len(_plan(players, _without(costs, way), len(plan) - 1)) == len(plan) - 1:
                return way
    return min(plan, key=cost)


def _plan(players: list[int], costs: Costs, rounds: int) -> list[list[Pair]]:
    """That many rounds with no pair in common, or as many as were found."""
    chance, longest = random.Random(0), list[list[Pair]]()
    for _try in range(_TRIES):
        plan, free = list[list[Pair]](), {two: chance.randrange(_STEP) for two in costs}
        while len(plan) < rounds and (pairs := _cheapest(players, free)):
            plan.append(pairs)
            free = _without(free, pairs)
        longest = max(longest, plan, key=len)
        if len(longest) == rounds:
            break
    return longest


def _without(costs: Costs, pairs: list[Pair]) -> Costs:
    return {two: cost for two, cost in costs.items() if two not in pairs}
