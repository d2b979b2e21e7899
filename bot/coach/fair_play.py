"""The AI never helps in a running match between people, with a crowd, or against a ladder's rung.

Boards are compared, not moves: another order of moves, swapped colours, a mirror or a quarter turn
hides nothing, and nor does an extra wall in a far corner. A player is kept from the boards of their
own matches, a crowd from the board that it votes on, and everyone from the present board of a rated
match or of a vote once its opening is over.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, Protocol

from bot.accounts.preferences import Preferences
from bot.accounts.sign_ins import SignIns
from bot.coach import guard_rows
from bot.coach.guard_rows import Cause
from bot.coach.refusals import CoachRefusal
from bot.matches import codec
from bot.matches.model import Match, Status
from bot.matches.names import with_display_names
from bot.matches.parts.seats import Player
from bot.matches.store import MatchStore, Overtaken
from bot.refusals import Refused
from bot.scheduler.service import Job, Kind, Scheduler
from bot.storage.hot_statement import Query
from bot.workers.lanes import aside
from engine import likeness
from engine.game import Setup, State
from engine.likeness import Shape, key_of, shape_of
from engine.record import Record
from engine.registry import start

Helped = set[int]
"""The user's matches against the AI that the answer helps with. That is allowed, and noted."""

OPENING_ROUNDS = 4
"""Unrelated games often begin alike for this long."""
KNOWN_ROUNDS = 8
"""Those that follow a well-known line may still meet for this long."""
GUARD = Kind("guard")
"""Owed by a migration, for each match that was running before its board was kept."""
LAST_ROUNDS = 2
_EDGES_FOR_EACH_CHANGE = 3
_MOST_CHANGES = 4
_MATCHES_REMEMBERED = 100
"""A player asks again at each step, and may have twenty."""


class _Line(NamedTuple):
    """The boards that are asked about, from the first to the last."""

    game: str
    shapes: list[Shape]
    keys: list[int]
    closed_to_all: set[int]
    """The keys at which anyone's rated match is an obstacle."""


class _Running(NamedTuple):
    """The boards of one match. The usual start is left out: it belongs to every game."""

    every: set[int]
    past_the_opening: set[int]
    last_round: set[int]
    present: set[Shape]
    """Seen every way."""

    def is_near(self, boards: Sequence[Shape]) -> bool:
        anywhere = Shape().union(*boards)
        for present in self.present:
            # The fuller a board, the less likely that another comes near it by chance.
            changes = min(likeness.closed_edges(present) // _EDGES_FOR_EACH_CHANGE, _MOST_CHANGES)
            if len(present - anywhere) <= changes and any(
                likeness.difference(board, present) <= changes for board in boards
            ):
                return True
        return False


_Ends = Callable[[_Running], set[int]]
"""The boards of one's own match on which a line may not end."""


class Voters(Protocol):
    async def voted_in(self, user_id: int) -> set[int]:
        """The running matches in which the user is a voter."""

    async def matches_of(self, user_ids: Collection[int], club_id: int | None = None) -> set[int]:
        """The running matches in which any of them, or that club, has a vote."""


def forbids_help(match: Match) -> bool:
    is_contest = len(match.seats.people) > 1 or match.options.unaided or match.seats.crowds
    return match.status is Status.PLAYING and bool(is_contest)


class FairPlay:
    def __init__(
        self,
        store: MatchStore,
        sign_ins: SignIns,
        preferences: Preferences,
        scheduler: Scheduler,
        voters: Voters,
    ) -> None:
        self._store = store
        self._voters = voters
        self._sign_ins = sign_ins
        self._preferences = preferences
        scheduler.register(GUARD, self._catch_up)

    def follow(self, old: Match | None, new: Match, _quietly: bool) -> Iterator[Query]:
        if cause := _why_guarded(new):
            yield guard_rows.guarding(new.id, new.setup.game, key_of(shape_of(new.state)), cause)
        elif old and _why_guarded(old):
            yield guard_rows.releasing(new.id)

    async def check_may_study(self, user_id: int, record: Record) -> Helped:
        """Refuse a line that ends in a running match, or passes through it."""
        return await self._check(user_id, record.states(), lambda running: running.every)

    async def check_may_analyse(self, user_id: int, states: Iterable[State]) -> Helped:
        """For a board that asks again at each move: an opening that the match has left is free."""
        return await self._check(user_id, states, lambda running: running.last_round)

    async def check_own_matches(self, user_id: int, states: Iterable[State]) -> Helped:
        """As `check_may_analyse`, but only for matches in which the user plays or is a voter."""
        line = await aside(_line_of, states)
        for match in await self._store.load_readable(*await self._voters.voted_in(user_id)):
            if match.setup.game == line.game and key_of(shape_of(match.state)) in line.keys:
                raise Refused(CoachRefusal.POSITION_IN_A_VOTE)
        device = await self._device_of(user_id)
        return await self._check_seats(user_id, device, line, lambda running: running.last_round)

    async def check_may_hint(self, user_id: int, match: Match) -> Helped:
        """A hint speaks of one position, so the way that led there is no obstacle."""
        if forbids_help(match):
            if match.seats.crowds:
                raise Refused(CoachRefusal.NO_HINTS_WITH_A_CROWD)
            if match.seats.lone_person:
                raise Refused(CoachRefusal.NO_HINTS_ON_A_LADDER)
            raise Refused(CoachRefusal.NO_HINTS_BETWEEN_PEOPLE)
        return {match.id} | await self.check_may_analyse(user_id, [match.state])

    async def check_may_advise(self, user_id: int, state: State) -> None:
        """For advice on one board, when the line round it has passed."""
        _refuse_for(await self._causes(state, [user_id]))

    async def check_ai_may_reply(self, match: Match) -> None:
        """Whoever copies a rival's moves into a game against the AI gets its answers to them."""
        if causes := await self._causes(match.state, match.seats.user_ids, match.club_id):
            is_rated = Cause.RATED in causes
            raise Refused(
                CoachRefusal.MOVE_INTO_RATED_PLAY if is_rated else CoachRefusal.MOVE_INTO_A_VOTE
            )

    def could_be_a_copy(self, match: Match) -> bool:
        """Whether the AI is to move, on a board that no rated match would share by chance."""
        is_own_board = match.options.is_practice or _rounds(match.state) >= KNOWN_ROUNDS
        return match.ai_to_move and is_own_board and not match.rated

    async def in_play_among(self, user_id: int, game: str, states: Iterable[State]) -> list[int]:
        """The indices of those that are guarded from the user."""
        keys = await aside(lambda: [key_of(shape_of(state)) for state in states])
        guarded = dict(await self._guards(game, keys, [user_id]))
        return [index for index, key in enumerate(keys) if key in guarded]

    async def _causes(
        self, state: State, user_ids: Collection[int], club_id: int | None = None
    ) -> set[Cause]:
        found = await self._guards(state.setup.game, [key_of(shape_of(state))], user_ids, club_id)
        return {cause for _board, cause in found}

    async def _guards(
        self, game: str, boards: Collection[int], users: Collection[int], club_id: int | None = None
    ) -> list[tuple[int, Cause]]:
        found = await guard_rows.guards(self._store.db, game, boards)
        if all(cause in guard_rows.FOR_EVERYONE for _board, cause in found):
            return found
        own = await self._voters.matches_of(users, club_id)
        return await guard_rows.guards(self._store.db, game, boards, own)

    async def _check(self, user_id: int, states: Iterable[State], ends: _Ends) -> Helped:
        line, device = await aside(_line_of, states), await self._device_of(user_id)
        helped = await self._check_seats(user_id, device, line, ends)
        # The board after a move says what that move is worth.
        asked, closed = line.keys[-2:], line.closed_to_all
        found = await self._guards(line.game, closed.union(asked), device)
        _refuse_for(
            {why for key, why in found if key in (asked if why is Cause.OPENING_VOTE else closed)}
        )
        return helped

    async def _device_of(self, user_id: int) -> set[int]:
        return {user_id, *await self._sign_ins.companions(user_id)}

    async def _check_seats(
        self, user_id: int, device: set[int], line: _Line, ends: _Ends
    ) -> Helped:
        helped = Helped()
        for match in await self._store.of_user(user_id, [Status.PLAYING, codec.LEFT]):
            if match.setup.game != line.game:
                continue
            if not forbids_help(match):
                if not match.is_helped and await aside(_helps_against_ai, line, match):
                    helped.add(match.id)
                continue
            is_at_home = device.issuperset(match.seats.user_ids) and not (
                match.options.unaided or match.seats.crowds
            )
            if not is_at_home and await aside(_helps_against_people, line, match, ends):
                match = await with_display_names(self._preferences, match)
                others = [
                    p for at, p in enumerate(match.players, 1) if at != match.seat_of(user_id)
                ]
                rival = next((p for p in others if _has_a_stranger(p, device)), others[0])
                raise Refused(CoachRefusal.POSITION_IN_PLAY, number=match.id, player=rival)
        return helped

    async def _catch_up(self, job: Job) -> None:
        for match in await self._store.load_readable(int(job.key)):
            # A change that gets in first has written the board itself.
            with suppress(Overtaken):
                async with self._store.db.write() as conn:
                    await self._store.hold(conn, match)
                    await self._store.db.run(conn, *self.follow(None, match, True))


def _has_a_stranger(player: Player, device: set[int]) -> bool:
    return any(it.user_id and it.user_id not in device for it in player.members)


def _rounds(state: State) -> int:
    return state.ply // state.setup.players


def _why_guarded(match: Match) -> Cause | None:
    """Only the turns of a rung's opponent or a crowd: the AI must be free to answer on its own."""
    counts = match.rated or (match.options.unaided and match.mover is not None)
    if match.status is not Status.PLAYING or not (counts or match.crowd):
        return None
    is_past_the_opening = _rounds(match.state) >= OPENING_ROUNDS
    if counts:
        return Cause.RATED if is_past_the_opening else None
    # Or a crowd that starts from a puzzle, or from someone's game, would keep everyone from it.
    if len(match.moves) - len(match.options.opening) >= OPENING_ROUNDS * match.setup.players:
        return Cause.VOTE
    return Cause.FRESH_VOTE if is_past_the_opening or match.setup.position else Cause.OPENING_VOTE


def _refuse_for(causes: set[Cause]) -> None:
    if Cause.RATED in causes:
        raise Refused(CoachRefusal.POSITION_IN_RATED_PLAY)
    if causes:
        raise Refused(CoachRefusal.POSITION_IN_A_VOTE)


def _line_of(played: Iterable[State]) -> _Line:
    """It keeps no state: those of many long lines would lengthen each garbage collection."""
    states = list(played)
    setup, shapes = states[0].setup, list(map(shape_of, states))
    keys = list(map(key_of, shapes))
    # A game can be studied although someone is just now playing the opening that it has long left.
    own_from = 0 if setup.position else KNOWN_ROUNDS * setup.players
    closed = {*keys[own_from:], *keys[-LAST_ROUNDS * setup.players - 1 :]}
    closed |= likeness.keys_with_a_wall_less(shapes[-1])
    return _Line(setup.game, shapes, keys, closed - {key_of(shape_of(start(setup.usual)))})


def _helps_against_people(line: _Line, match: Match, ends: _Ends) -> bool:
    running = _boards_of(match.setup, match.moves)
    is_met = line.keys[-1] in ends(running) or running.past_the_opening.intersection(line.keys)
    return bool(is_met) or running.is_near(line.shapes)


def _helps_against_ai(line: _Line, match: Match) -> bool:
    """Reviewing yesterday's game must not cost today's its rating, just for a like opening."""
    running = _boards_of(match.setup, match.moves)
    is_met = running.past_the_opening.intersection(line.keys)
    return bool(is_met) or running.is_near(line.shapes[-1:])


@lru_cache(_MATCHES_REMEMBERED)
def _boards_of(setup: Setup, moves: tuple[str, ...]) -> _Running:
    played = Record(setup, tuple(map(start(setup).parse_move, moves)))
    shapes = list(map(shape_of, played.states()))
    keys, usual = list(map(key_of, shapes)), key_of(shape_of(start(setup.usual)))
    opening = 0 if setup.position else OPENING_ROUNDS * setup.players + 1
    every, later, last = (
        set(it) - {usual} for it in (keys, keys[opening:], keys[-setup.players :])
    )
    return _Running(
        every, later, last, set() if keys[-1] == usual else likeness.images_of(shapes[-1])
    )
