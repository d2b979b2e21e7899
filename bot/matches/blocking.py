"""Blocking an opponent, and keeping the two out of each other's next match."""

from functools import partial

from bot.accounts.blocks import Blocks
from bot.accounts.preferences import Preferences
from bot.matches import codec, lobby, offers
from bot.matches.model import Match, Status
from bot.matches.names import with_display_names
from bot.matches.parts.seats import Chair, Player
from bot.matches.reasons import Reason
from bot.matches.service import Caller
from bot.matches.store import OPEN, MatchStore
from bot.refusals import Refused

_SCORECARDS_CLEARED = 10
"""A rematch that was offered on an older one is refused when it is accepted."""


class Blocking:
    def __init__(self, store: MatchStore, preferences: Preferences, blocks: Blocks) -> None:
        self._store = store
        self._preferences = preferences
        self._blocks = blocks

    async def block(self, who: Caller, match_id: int, chair: Chair) -> Player:
        """Block someone whom the caller has met in that match."""
        match = await with_display_names(self._preferences, await self._store.load(match_id))
        if match.seat_of(who.user_id) is None or not 1 <= chair <= len(match.seats.members):
            raise Refused(Reason.ONLY_WATCHING)
        await self.block_player(who, match.member(chair))
        return match.member(chair)

    async def block_player(self, who: Caller, player: Player) -> None:
        """It also withdraws what was waiting to become a match between the two."""
        await self._blocks.add(who.user_id, player.user_id, player.name)
        theirs = [
            *await self._store.of_user(who.user_id, (*OPEN, codec.INVITED)),
            *await self._store.of_user(who.user_id, [Status.FINISHED], limit=_SCORECARDS_CLEARED),
        ]
        for match in theirs:
            if (blocked_id := player.user_id) and match.seat_of(blocked_id):
                await self._store.change(match.id, partial(_kept_apart, who.user_id, blocked_id))


def _kept_apart(user_id: int, blocked_id: int, match: Match, now: float) -> Match:
    """A host's block clears the other out of their lobby. Anyone else leaves it themselves."""
    chair = match.chair_of(user_id)
    if not (chair and match.seat_of(blocked_id)):
        return match
    if match.status is not Status.LOBBY:
        return offers.without_sequels(match, chair)
    is_host = chair == lobby.host(match) and not lobby.invitee(match)
    return lobby.leave(match, blocked_id if is_host else user_id, now)
