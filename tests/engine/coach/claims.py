"""What each of the coach's sentences claims, checked by playing moves under the plain rules."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import pairwise

from engine.grid import squares_of
from engine.korridor import moves as korridor
from engine.wallgo import moves as wallgo


class Claims:
    """A method for each kind of reason, by its name in lower case."""

    def __init__(self, state, reason):
        self.before, self.reason, self.me = state, reason, state.turn
        self.move = reason.line[0]
        self.after = state.play(self.move)
        self.rivals = [seat for seat in state.setup.seats if seat != self.me]
        self.marked = set(reason.squares)
        self.said = reason.details
        self.seat = self.said.get("seat")

    def check(self):
        reason = self.reason
        assert self.seat in (None, *self.rivals)
        self.end(reason.line), self.end(reason.otherwise)
        if reason.otherwise:
            assert reason.otherwise[0] != self.move
        for name, move in zip(("instead", "answer"), reason.otherwise, strict=False):
            assert self.said.get(name, str(move)) == str(move)
        sentence = reason.kind.value.format(**self.said)
        assert not any(f" 1 {word}" in sentence for word in ("squares", "steps", "marked"))
        getattr(self, reason.kind.name.lower())()

    def end(self, line):
        return reduce(lambda state, move: state.play(move), line, self.before)

    @staticmethod
    @lru_cache(maxsize=8)
    def options(state, seat):
        """Where each move would lead if the seat had the move."""
        state = replace(state, turn=seat)
        return {move: state.play(move) for move in state.legal_moves()}

    def threat(self, state, seat):
        assert self.reason.threat == (seat, state.parse_move(self.said["threat"]))
        return replace(state, turn=seat).play(self.reason.threat.move)

    def won(self, state, seat):
        return state.outcome is not None and state.outcome.winners == {seat}

    def numbers(self, before, after):
        assert (self.said["before"], self.said["after"]) == (before, after)

    def wins(self):
        assert self.won(self.after, self.me)

    def only_move(self):
        assert self.before.legal_moves() == [self.move]

    def none(self):
        assert not self.said

    def line_wins(self):
        other = self.end(self.reason.otherwise)
        assert self.won(self.end(self.reason.line), self.me)
        assert other.outcome and not self.won(other, self.me)

    def line_gains(self):
        own, other = self.end(self.reason.line), self.end(self.reason.otherwise)
        assert self.lead(own) - self.lead(other) == self.said["count"] > 0

    def better_answered(self):
        assert self.before.play(self.reason.otherwise[0]).turn == self.seat == self.after.turn
        punished = self.lead(self.end(self.reason.otherwise[:2]))
        assert all(self.lead(s) > punished for s in self.options(self.after, self.seat).values())


class KorridorClaims(Claims):
    def steps(self, state, seat=None):
        return state.scores()[(seat or self.me) - 1]

    def lead(self, state):
        return min(self.steps(state, rival) for rival in self.rivals) - self.steps(state)

    def fences(self, state, seat):
        return {m: s for m, s in self.options(state, seat).items() if isinstance(m, korridor.Fence)}

    def path_is_of(self, state, seat):
        path = self.reason.path
        assert path[0] == state.pawns[seat - 1] and state.goal(seat) >> path[-1] & 1
        assert len(path) - 1 == self.steps(state, seat)
        for one, other in pairwise(path):
            assert korridor.GRID.spread(1 << one, state.barriers) >> other & 1

    def stretches(self, before, after, seat):
        self.numbers(self.steps(before, seat), self.steps(after, seat))
        assert self.said["after"] > self.said["before"]
        self.path_is_of(after, seat)

    def is_shorter(self):
        own = self.steps(self.after)
        assert own == self.said["own"] < self.said["other"] == own + self.lead(self.after)

    def stops_win(self):
        assert self.won(self.threat(self.before, self.seat), self.seat)
        assert not any(self.won(s, self.seat) for s in self.options(self.after, self.seat).values())

    def threatens_win(self):
        assert self.won(self.threat(self.after, self.me), self.me)

    def delays(self):
        self.stretches(self.before, self.after, self.seat)
        cost = self.steps(self.after) - self.steps(self.before)
        assert self.said["after"] - self.said["before"] > cost

    def turns_race(self):
        self.delays()
        assert self.lead(self.before) < 0 < self.lead(self.after)
        assert self.said["own"] == self.steps(self.after)

    def prepares(self):
        self.stretches(self.after, self.threat(self.after, self.me), self.seat)

    def forbids(self):
        self.stretches(self.before, self.threat(self.before, self.seat), self.me)
        assert self.reason.threat.move not in self.fences(self.after, self.seat)

    def blunts(self):
        self.stretches(self.before, self.threat(self.before, self.seat), self.me)
        harm = self.steps(self.threat(self.after, self.seat)) - self.steps(self.after)
        assert 2 * harm <= self.said["after"] - self.said["before"]

    def avoids(self):
        punished = self.end(self.reason.otherwise[:2])
        assert punished.last_mover == self.seat
        worst = max(map(self.steps, [self.after, *self.fences(self.after, self.seat).values()]))
        assert self.steps(punished) == self.said["count"] > self.said["most"] == worst

    def clear_run(self):
        self.is_shorter()
        for rival in self.rivals:
            assert {*map(self.steps, self.fences(self.after, rival).values())} <= {self.said["own"]}

    def unopposed(self):
        self.is_shorter()
        assert not any(self.after.fences_left[rival - 1] for rival in self.rivals)

    def jumps(self):
        assert self.steps(self.before) - self.steps(self.after) == 2
        over = korridor.GRID.spread(1 << self.before.pawns[self.seat - 1], self.before.barriers)
        assert over >> self.move.square & 1 and over >> self.before.pawns[self.me - 1] & 1

    def denies_jump(self):
        def jumps(before, after):
            beside = korridor.GRID.spread(1 << before.pawns[self.me - 1], before.barriers)
            nearer = self.steps(before, self.seat) - self.steps(after, self.seat)
            return nearer == 2 and all(
                beside >> s.pawns[self.seat - 1] & 1 for s in (before, after)
            )

        assert jumps(*(self.end(self.reason.otherwise[:length]) for length in (1, 2)))
        assert not any(jumps(self.after, s) for s in self.options(self.after, self.seat).values())

    def advances(self):
        assert isinstance(self.move, korridor.Step)
        assert self.steps(self.after) < self.steps(self.before)

    def saves_fences(self):
        self.advances()
        assert self.before.fences_left[self.me - 1]
        fenced = self.fences(self.before, self.me).values()
        assert all(self.lead(state) <= self.lead(self.after) for state in fenced)

    def fence_can_wait(self):
        self.advances()
        self.prepares()

    def runs(self):
        assert not self.before.fences_left[self.me - 1]
        nearest = min(map(self.steps, self.options(self.before, self.me).values()))
        assert self.steps(self.after) == nearest

    def keeps_lead(self):
        self.advances()
        self.is_shorter()

    def narrows(self):
        def ways(state):
            walks = Counter([state.pawns[self.seat - 1]])
            for _ in range(self.steps(state, self.seat)):
                shorter, walks = walks, Counter()
                for square, count in shorter.items():
                    beside = korridor.GRID.spread(1 << square, state.barriers) & ~(1 << square)
                    walks.update(dict.fromkeys(squares_of(beside), count))
            return sum(walks[square] for square in squares_of(state.goal(self.seat)))

        self.numbers(ways(self.before), ways(self.after))
        assert self.said["after"] < self.said["before"]


class WallGoClaims(Claims):
    def distances(self, state, seat, blocked=0):
        found = dict.fromkeys(queue := list(squares_of(state.pawns[seat - 1])), 0)
        for square in queue:
            for beyond in squares_of(wallgo.GRID.spread(1 << square, state.barriers) & ~blocked):
                if beyond not in found:
                    found[beyond] = found[square] + 1
                    queue.append(beyond)
        return found

    def near(self, state, seat=None):
        seat = seat or self.me
        if not state.placing:
            return set(squares_of(state.projected()[seat - 1]))
        others = [self.distances(state, other) for other in state.setup.seats if other != seat]
        own = self.distances(state, seat)
        return {square for square in own if all(own[square] < o.get(square, 99) for o in others)}

    def land(self, state, seat=None):
        return set(squares_of(sum(state.territories()[(seat or self.me) - 1])))

    def lead(self, state):
        return len(self.near(state)) - max(len(self.near(state, rival)) for rival in self.rivals)

    def gain(self, before, after, seat, other):
        old, new = (len(self.near(s, seat)) - len(self.near(s, other)) for s in (before, after))
        return new - old

    def walks(self, state, seat):
        pawns = set(squares_of(state.pawns[seat - 1]))
        reach = self.distances(state, seat, state.occupied)
        return {square for square, steps in reach.items() if steps <= 2} - pawns

    def marks(self, squares):
        assert self.marked == squares and len(squares) == self.said["count"]

    def shuts_in(self, before, after, seat):
        pawn = wallgo.GRID.parse(self.said["square"])
        assert after.pawns[seat - 1] >> pawn & 1 and pawn not in self.land(before, seat)
        assert self.marked == set(squares_of(wallgo.GRID.flood(1 << pawn, after.barriers)))
        assert self.marked <= self.land(after, seat) and len(self.marked) <= 3

    def claims(self):
        assert self.said["square"] == str(self.move)
        self.marks(self.near(self.after) - self.near(self.before))

    def has_room(self):
        def room(placed):
            pawns = (1 << placed.square, self.before.occupied)
            return self.walks(replace(self.before, pawns=pawns), 1)

        self.marks(room(self.move))
        assert self.said["count"] == max(len(room(move)) for move in self.before.legal_moves())

    def crowds(self):
        old, new = (self.near(state, self.seat) for state in (self.before, self.after))
        self.numbers(len(old), len(new))
        assert len(new) < len(old) and self.marked == old - new

    def seals(self):
        self.marks(self.land(self.after) - self.land(self.before))

    def breaks_in(self):
        assert self.move.broken
        self.marks(self.land(self.before, self.seat) - self.land(self.after, self.seat))

    def traps(self):
        self.shuts_in(self.before, self.after, self.seat)
        assert len(self.marked) == self.said["count"]

    def traps_on_one(self):
        self.traps()
        assert len(self.marked) == 1

    def race_gains(self):
        old, new = self.near(self.before), self.near(self.after)
        self.numbers(len(old), len(new))
        assert len(new) > len(old) and self.marked == new - old
        assert self.lead(self.after) > self.lead(self.before)

    def race_denies(self):
        self.crowds()
        assert self.gain(self.before, self.after, self.me, self.seat) > 0

    def shuts_door(self):
        door = {wallgo.GRID.parse(self.said[name]) for name in ("one", "other")}
        assert door == set(self.after.walls[-1][0].squares)

    def door_gains(self):
        self.shuts_door()
        self.race_gains()

    def door_denies(self):
        self.shuts_door()
        self.race_denies()

    def threatens_seal(self):
        self.marks(self.land(self.threat(self.after, self.me)) - self.land(self.after))

    def threatens_trap(self):
        self.shuts_in(self.after, self.threat(self.after, self.me), self.seat)

    def threatens_gain(self):
        then = self.threat(self.after, self.me)
        assert self.gain(self.after, then, self.me, self.seat) == self.said["count"]

    def stops_seal(self):
        land = self.land(self.before, self.seat)
        self.marks(self.land(self.threat(self.before, self.seat), self.seat) - land)
        still = self.options(self.after, self.seat).get(self.reason.threat.move)
        assert still is None or len(self.land(still, self.seat) - land) < self.said["count"]

    def stops_trap(self):
        self.shuts_in(self.before, self.threat(self.before, self.seat), self.me)
        still = self.options(self.after, self.seat).get(self.reason.threat.move)
        assert still is None or not any(
            region.bit_count() <= 3 and set(squares_of(region)) & self.marked
            for region in still.territories()[self.me - 1]
        )

    def stops_hem(self):
        def stuck(state):
            pawns = squares_of(state.pawns[self.me - 1])
            return {pawn for pawn in pawns if not set(state.destinations(pawn)) - {pawn}}

        pawn = wallgo.GRID.parse(self.said["square"])
        assert pawn in stuck(self.threat(self.before, self.seat)) - stuck(self.before)
        for then in self.options(self.after, self.seat).values():
            assert stuck(then) <= stuck(self.before)

    def stops_gain(self):
        then = self.threat(self.before, self.seat)
        assert self.gain(self.before, then, self.seat, self.me) == self.said["count"]
        for then in self.options(self.after, self.seat).values():
            assert self.gain(self.after, then, self.seat, self.me) < self.said["count"]

    def detour(self):
        square = wallgo.GRID.parse(self.said["square"])
        states = self.before, self.after
        self.numbers(*(self.distances(s, self.seat, s.occupied)[square] for s in states))
        assert self.said["after"] > self.said["before"]

    def cramps(self):
        self.marks(self.walks(self.before, self.seat) - self.walks(self.after, self.seat))

    def frees(self):
        self.numbers(*(len(self.walks(state, self.me)) for state in (self.before, self.after)))
        assert self.said["after"] > self.said["before"]

    def breaks_out(self):
        def room(state, square):
            return self.walks(replace(state, pawns=(1 << square, state.occupied ^ 1 << square)), 1)

        old, new = room(self.before, self.move.start), room(self.after, self.move.end)
        self.numbers(len(old), len(new))
        assert self.said["square"] == wallgo.GRID.name(self.move.start)
        assert self.marked == new and len(new) > len(old)

    def waits(self):
        assert self.move.start in self.land(self.before) == self.land(self.after)

    def keeps_breaker(self):
        assert not self.before.movable_pawns() and self.after.breakers[self.me - 1]


CLAIMS = {"korridor": KorridorClaims, "wallgo": WallGoClaims}


def check(state, reason):
    try:
        CLAIMS[state.setup.game](state, reason).check()
    except AssertionError as error:
        error.add_note(f"{reason} in {state}")
        raise
