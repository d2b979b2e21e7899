"""Wall Go turns by walking every path, written from the rules' words with no bit tricks."""

from itertools import pairwise, product

WAYS = {"n": (0, 1), "e": (1, 0), "s": (0, -1), "w": (-1, 0)}


def cell(square):
    return square % 7, square // 7


def name(cell):
    return f"{'abcdefg'[cell[0]]}{cell[1] + 1}"


def wall_name(wall):
    low, high = sorted(wall)
    return name(low) + ("n" if low[0] == high[0] else "e")


def beyond(cell, way, walls):
    there = cell[0] + WAYS[way][0], cell[1] + WAYS[way][1]
    on_board = 0 <= there[0] < 7 and 0 <= there[1] < 7
    return there if on_board and frozenset((cell, there)) not in walls else None


def walks(start, lengths, walls, others):
    for length in lengths:
        for ways in product(WAYS, repeat=length):
            path = [start]
            for way in ways:
                path.append(beyond(path[-1], way, walls))
                if path[-1] is None or path[-1] in others:
                    break
            else:
                yield path


def turns(state):
    seats = [{cell(square) for square in range(49) if own >> square & 1} for own in state.pawns]
    mine, everyone = seats[state.turn - 1], set().union(*seats)
    walls = {frozenset(map(cell, wall.squares)) for wall, _ in state.walls}
    show = state.setup.rules == "show"
    found = set()
    for broken in [None, *(walls if state.breakers[state.turn - 1] else ())]:
        if broken and not show and not broken & mine:
            continue
        standing = walls - {broken}
        for start in mine:
            for path in walks(start, (1, 2) if show else (0, 1, 2), standing, everyone - {start}):
                crossed = {frozenset(step) for step in pairwise(path)}
                if broken and show and broken not in crossed:
                    continue
                suffix = f"x{wall_name(broken)}" if broken else ""
                sides = [way for way in WAYS if beyond(path[-1], way, standing)]
                found |= {f"{name(start)}{name(path[-1])}{way}{suffix}" for way in sides}
    return found if any("x" not in turn for turn in found) else found | {"pass"}
