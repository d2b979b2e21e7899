"""Stops the clock of a player who has no board to move on, and starts it when they have one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.boards.model import Board, Trouble
from bot.boards.store import BoardStore
from bot.boards.surface import Surface
from bot.clocks.presence import Presence
from bot.clocks.scopes import TOUCH_BOARD
from bot.matches import claims, results
from bot.matches.model import Match, Status
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Chair, Player
from bot.matches.store import MatchStore
from bot.scheduler.service import LEASE_SECONDS
from engine.game import Seat


def as_seen(match: Match, now: float) -> Match:
    """The match as it stands if the person to move can do so from now on."""
    clock = match.clock.seen(now)
    return match if clock is match.clock else match.with_clock(replace(clock, as_of=now))


class Access:
    def __init__(self, store: MatchStore, boards: BoardStore, presence: Presence) -> None:
        self._store = store
        self._boards = boards
        self._presence = presence
        self.surface: Surface | None = None
        """None in a process that shows no boards."""

    async def needs_no_board(self, match: Match, chair: Chair, boards: Sequence[Board]) -> bool:
        """Whoever last moved on the touch board can open it again, so closing it stops nothing."""
        player = match.member(chair)
        if player.way == TOUCH_BOARD or (player.way is None and not boards):
            return True
        return await self._presence.is_there(match.id, player.user_id)

    async def start(self, match: Match, at: float) -> Match:
        """The person to move has been able to since then."""
        if match.clock.stop:

            def start(stored: Match, now: float) -> Match:
                return as_seen(stored, min(at, now)) if _same_turn(stored, match) else stored

            return await self._store.change(match.id, start)
        if match.clock.seen_at is None:
            await self._store.db.commit(self._store.marking_seen(match, at), durable=False)
        return as_seen(match, at)

    async def stop(
        self, match: Match, since: float, *, is_lost: bool = False, quietly: bool = False
    ) -> bool:
        """Whether that was news."""
        is_new = False

        def stop(stored: Match, now: float) -> Match:
            nonlocal is_new
            clock = stored.clock.stopped(since, now, is_lost=is_lost)
            is_new = clock is not stored.clock and _same_turn(stored, match)
            return stored.with_clock(clock) if is_new else stored

        await self._store.change(match.id, stop, quietly=quietly)
        return is_new

    async def review(self, match_id: int, since: float, hidden: Collection[int] = ()) -> None:
        """Stop the clock if no board has been of use since then. Some may be `hidden` from them."""
        match, boards = await self._store.load(match_id), await self._boards.of_match(match_id)
        if match.status is Status.LOBBY and _all_are_gone(match, boards):
            await self._store.change(match_id, _close_lobby)
        chair = match.chair_to_move
        if not (chair and match.mover) or await self.needs_no_board(match, chair, boards):
            return
        own = [board for board in boards if board.serves_mover(match)]
        left = [board for board in own if board.id not in hidden]
        if any(board.lets_move(match) or not board.trouble for board in left):
            return
        is_lost = all(board.is_lost for board in left)
        stop = match.clock.stop
        # As when the process that stopped the clock was killed a moment later.
        is_untold = (
            stop and stop.claimants is None and self._store.now() >= stop.noticed_at + LEASE_SECONDS
        )
        if (await self.stop(match, since, is_lost=is_lost) or is_untold) and is_lost:
            await self._tell(match, [board for board in own if not board.is_copy])

    async def _tell(self, match: Match, own: Sequence[Board]) -> None:
        """Nobody wins by a loss that their opponent knew nothing of, and that they could cause."""
        if match.crowd or not (own and self.surface and match.mover):
            return
        board = max(own, key=lambda board: (board.message_id is not None, board.id))
        is_asleep = board.trouble is Trouble.ASLEEP
        told = set() if is_asleep else await self.surface.point_elsewhere(board, match)
        claimants: list[Seat] = []
        for seat in claims.opponents(match):
            people = (member for member in match.player(seat).members if not member.is_machine)
            if match.mover.user_id in told or all(
                [await self._is_blameless(board, opponent) for opponent in people]
            ):
                claimants.append(seat)

        def note(stored: Match, _now: float) -> Match:
            clock = stored.clock.claimable_by(tuple(claimants))
            return stored.with_clock(clock) if _same_turn(stored, match) else stored

        is_overdue = match.clock.stop is not None and match.clock.stop.is_overdue
        await self._store.change(match.id, note, quietly=not is_overdue)

    async def _is_blameless(self, board: Board, opponent: Player) -> bool:
        """Whether the board's place was one player's alone, and not the opponent's to take away."""
        if not (self.surface and board.user_id and board.message_id and opponent.user_id):
            return False
        rules = await self.surface.is_ruled_by(board, opponent.user_id)
        return opponent.way != board.place.club_id if rules is None else not rules


def _same_turn(stored: Match, match: Match) -> bool:
    return stored.position == match.position and stored.mover is not None


def _all_are_gone(lobby: Match, boards: Sequence[Board]) -> bool:
    all_had_one = all(any(board.serves(user) for board in boards) for user in lobby.seats.user_ids)
    return all_had_one and all(board.trouble is Trouble.GONE for board in boards)


def _close_lobby(match: Match, now: float) -> Match:
    is_lobby = match.status is Status.LOBBY
    return results.close(match, MatchEnding.UNREACHABLE, now) if is_lobby else match
