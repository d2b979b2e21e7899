"""The ways into a crowd's match that no other match has, and what follows its end."""

from contextlib import suppress

from bot.crowds.reasons import CrowdReason
from bot.crowds.votes import Votes
from bot.matches import invitations, lobby
from bot.matches.model import Match, Status
from bot.matches.offers import SEQUEL_WANTED
from bot.matches.parts.options import SideKind
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Crowd, Player
from bot.matches.reasons import Reason
from bot.matches.service import Caller, MatchService
from bot.matches.store import Alongside, MatchStore
from bot.refusals import Refused


def may_play_again(match: Match) -> bool:
    """A standing game goes on by itself, and another server has to be invited afresh."""
    crowds = [match.player(seat) for seat in match.seats.crowds]
    all_are_here = all(p.crowd or p.user_id or p.is_machine for p in match.players)
    return (
        match.status is Status.FINISHED
        and match.origin.source is Source.CROWD
        and not (match.dismissed or match.sequel_id)
        and all_are_here
        and all(crowd.way == match.club_id for crowd in crowds)
    )


class CrowdGames:
    def __init__(self, store: MatchStore, matches: MatchService, votes: Votes) -> None:
        self._store = store
        self._matches = matches
        self._votes = votes

    async def split(self, who: Caller, match_id: int) -> Match:
        """The channel plays itself."""

        def change(match: Match, now: float) -> Match:
            _check_host_is_alone(match, who.user_id)
            teams = [Player(Crowd(match.club_id, team=team)) for team in (1, 2)]
            return lobby.start(match.with_players(teams), now).with_players(teams)

        return await self._matches.act(who, match_id, change)

    async def take_on(self, who: Caller, match_id: int) -> Match:
        """The host plays the channel."""

        def change(match: Match, now: float) -> Match:
            _check_host_is_alone(match, who.user_id)
            return lobby.start(match.with_players((Player(Crowd(match.club_id)), who.player)), now)

        return await self._matches.act(who, match_id, change)

    async def invite(self, who: Caller, match_id: int) -> Match:
        def change(match: Match, _now: float) -> Match:
            _check_host_is_alone(match, who.user_id)
            return match if match.origin.invitation else invitations.with_code(match)

        return await self._matches.act(who, match_id, change)

    async def invited_to(self, code: str) -> Match | None:
        """The crowd's lobby that the code opens, if it is the code of one."""
        with suppress(Refused):
            match_id, secret = invitations.read(code)
            match = await self._store.load(match_id)
            invitations.check(match, secret)
            return match if match.options.side is SideKind.CROWD else None
        return None

    async def accept(
        self, who: Caller, match_id: int, club_id: int, names: tuple[str, str], board: Alongside
    ) -> Match:
        """For that club, with a code that `invited_to` has checked. The host's name comes first."""

        def change(match: Match, now: float) -> Match:
            if club_id == match.club_id:
                raise Refused(CrowdReason.SAME_SERVER)
            joined = lobby.join(match, Player(Crowd(club_id, names[1])), now)
            hosts = Player(Crowd(match.club_id, names[0]))
            return lobby.start(joined.with_player(lobby.host(joined), hosts), now)

        return await self._matches.act(who, match_id, change, board)

    async def again(self, who: Caller, match_id: int) -> Match:
        """A crowd is not asked. A person who played it is the one to say."""

        def change(match: Match, _now: float) -> Match:
            if not may_play_again(match):
                raise Refused(Reason.SEQUEL_STARTED if match.sequel_id else Reason.OFFER_GONE)
            if match.seats.user_ids and not match.seat_of(who.user_id):
                raise Refused(Reason.ONLY_WATCHING)
            if any(player.is_machine for player in match.players):
                self._matches.spend_ai_game(who)
            return match.with_result(sequel_id=SEQUEL_WANTED)

        return await self._matches.act(who, match_id, change)

    async def dismiss(self, who: Caller, match_id: int) -> Match:
        ended = await self._store.load(match_id)
        if not (ended.seat_of(who.user_id) or await self._votes.side_of(ended, who.user_id)):
            raise Refused(CrowdReason.ONLY_VOTERS)

        def change(match: Match, _now: float) -> Match:
            if match.status is not Status.FINISHED or not match.seats.crowds:
                raise Refused(Reason.OFFER_GONE)
            return match.with_result(dismissed=True)

        return await self._matches.act(who, match_id, change)


def _check_host_is_alone(match: Match, user_id: int) -> None:
    lobby.check_host(match, user_id)
    if match.options.side is not SideKind.CROWD:
        raise Refused(Reason.NOT_ALLOWED_HERE)
    if lobby.is_full(match):
        raise Refused(Reason.NO_FREE_SEAT)
