"""What a player can do with a match. Each front end turns a request into one call here."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Protocol

from bot.accounts.blocks import Blocks
from bot.accounts.preferences import Preferences
from bot.clocks.scopes import TOUCH_BOARD
from bot.matches import (
    claims,
    deadlines,
    handicaps,
    invitations,
    limits,
    lobby,
    offers,
    one_device,
    partners,
    phrases,
    reminders,
    requests,
    results,
    roll_call,
    timing,
    turns,
)
from bot.matches.limits import Allowance
from bot.matches.model import Match, Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.result import MatchEnding
from bot.matches.parts.seats import Engine, Machine, Player
from bot.matches.reasons import Reason
from bot.matches.requests import Request
from bot.matches.store import Alongside, Change, MatchStore
from bot.refusals import Outdated, Refused
from bot.times import HOUR
from bot.workers.engines import Engines
from engine.game import Seat, Setup
from engine.record import Record

_CAUSES_KEPT = 4


class Guard(Protocol):
    """Keeps the AI's moves from being advice for a running match between people."""

    async def check_may_study(self, user_id: int, record: Record) -> set[int]:
        """Returns the user's matches against the AI that the line helps with."""

    def could_be_a_copy(self, match: Match) -> bool: ...

    async def check_ai_may_reply(self, match: Match) -> None: ...


@dataclass(frozen=True, slots=True)
class Caller:
    user_id: int
    """Their account."""
    name: str = ""
    """What they are called in this match now. Empty leaves the name as it is."""
    cause: int | None = None
    """A fingerprint of the request. One that arrives twice is acted on once."""
    way: int | None = None
    """How the request came. See `bot.clocks.scopes`."""
    at: float | None = None
    """When it reached Discord or us, if that was before now."""
    beside: tuple[int, ...] = ()
    """The accounts that share their device."""

    @property
    def at_device(self) -> tuple[int, ...]:
        return (self.user_id, *self.beside)

    @property
    def player(self) -> Player:
        return Player.person(self.user_id, self.name, self.way)


class MatchService:
    """Every method commits and publishes, or raises `Refused` or the engine's `RefusalError`."""

    def __init__(
        self,
        store: MatchStore,
        preferences: Preferences,
        blocks: Blocks,
        guard: Guard,
        engines: Engines,
    ) -> None:
        self._store = store
        self._preferences = preferences
        self._blocks = blocks
        self._guard = guard
        self._engines = engines
        self.ai_games = Allowance(limits.AI_GAMES_PER_HOUR, HOUR)
        self.challenges = Allowance(limits.CHALLENGES_PER_HOUR, HOUR)

    async def open(
        self, who: Caller, request: Request, alongside: Alongside | None = None
    ) -> Match:
        server = await self._preferences.of_server(request.club_id)
        if request.has_handicap:
            people = [who.user_id, (request.opponent and request.opponent.user_id) or who.user_id]
            known = await self._store.strengths(people, request.game, request.club_id)
            request = replace(request, strengths=known)
        match = requests.draft(who.player, request, server, self._store.now())
        if refusal := handicaps.objection(handicaps.settle(match, request.strengths)):
            raise refusal
        await self._try_engines(who, match)
        if request.record:
            # The AI's replies there would be hints for a running match with the same board.
            for helped in await self._guard.check_may_study(who.user_id, request.record):
                await self.note_hint(helped)
        if request.opponent and await self._blocks.between(who.user_id, [request.opponent.user_id]):
            raise Refused(Reason.BLOCKED)
        if request.opponent and not self.challenges.spend(who.user_id):
            raise Refused(Reason.TOO_MANY_CHALLENGES, limit=limits.CHALLENGES_PER_HOUR)
        if request.ai:
            self.spend_ai_game(who)
        return await self._store.create(match, who.cause, alongside)

    async def accept(self, who: Caller, match_id: int) -> Match:
        def change(match: Match, now: float) -> Match:
            return lobby.accept(match, who.player, now)

        waiting = await self._store.load(match_id)
        await self._check_not_blocked(who, waiting)
        await self._try_engines_if_begun(who, waiting, change)
        return await self.act(who, match_id, change)

    async def use_invitation(
        self, who: Caller, code: str, alongside: Alongside | None = None
    ) -> Match:
        match_id, secret = invitations.read(code)
        try:
            waiting = await self._store.load(match_id)
        except Refused:
            raise Refused(Reason.NO_SUCH_INVITATION) from None

        def change(match: Match, now: float) -> Match:
            return invitations.use(match, secret, who.player, now)

        # Tried first, so that a wrong code learns nothing of who sits there.
        change(waiting, self._store.now())
        await self._check_not_blocked(who, waiting)
        await self._try_engines_if_begun(who, waiting, change)
        return await self.act(who, match_id, change, alongside)

    async def join(self, who: Caller, match_id: int, team: int = 0) -> Match:
        """In a lobby for pairs they may name a team, also to change to it."""
        await self._check_not_blocked(who, await self._store.load(match_id))
        return await self.act(who, match_id, lambda m, now: lobby.join(m, who.player, now, team))

    async def leave(self, who: Caller, match_id: int) -> Match:
        return await self.act(who, match_id, lambda m, now: lobby.leave(m, who.user_id, now))

    async def add_ai(self, who: Caller, match_id: int, machine: Machine, team: int = 0) -> Match:
        def change(match: Match, now: float) -> Match:
            joined = lobby.add_ai(match, who.user_id, machine, now, team)
            if isinstance(machine, Engine):
                self._check_engines([machine], *lobby.setups_ahead(joined))
            return joined

        return await self.act(who, match_id, change)

    def engines_for(self, match: Match) -> list[Engine]:
        """Those that could take a seat in this lobby."""
        return list(map(Engine, self._engines.playing(*lobby.setups_ahead(match, joining=1))))

    async def remove_ai(self, who: Caller, match_id: int) -> Match:
        return await self.act(who, match_id, lambda m, now: lobby.remove_ai(m, who.user_id, now))

    async def ally(self, who: Caller, match_id: int, seats: Collection[Seat]) -> Match:
        return await self.act(who, match_id, lambda m, now: lobby.ally(m, who.user_id, seats, now))

    async def configure(self, who: Caller, match_id: int, **options: Any) -> Match:
        def change(match: Match, now: float) -> Match:
            switches = {**match.options.switches, **options.get("switches", {})}
            wanted = replace(replace(match.options, **options), switches=switches)
            return lobby.configure(match, who.user_id, wanted, now)

        return await self.act(who, match_id, change)

    async def start(self, who: Caller, match_id: int) -> Match:
        def begin(match: Match, now: float) -> Match:
            return lobby.start_by(match, who.user_id, now)

        def change(match: Match, now: float) -> Match:
            started = begin(match, now)
            if any(player.is_machine for player in started.seats.members):
                self.spend_ai_game(who)
            return started

        await self._try_engines_if_begun(who, await self._store.load(match_id), begin)
        return await self.act(who, match_id, change)

    async def move(
        self, who: Caller, match_id: int, position: int, text: str, thought: float = math.inf
    ) -> Match:
        """`position` is the match's counter as the player saw it, so no move is played twice.

        `thought` is how long the player took, by their own page's watch.
        """
        if len(text) > limits.MAX_MOVE_LENGTH:
            raise Refused(Reason.MOVE_TOO_LONG, limit=limits.MAX_MOVE_LENGTH)
        at, is_checked = who.at or self._store.now(), False
        who = replace(who, at=at)
        to_check: Match | None = None

        def change(match: Match, now: float) -> Match:
            nonlocal to_check
            turns.check_turn(match, who.user_id, position)
            made_at = min(at, now)
            forgiven = match.clock.forgiven(match.turn or 1, made_at, thought)
            played = turns.play_own(
                match, position, text, now, way=who.way, at=made_at, forgiven=forgiven
            )
            if not is_checked and self._guard.could_be_a_copy(played):
                to_check = played  # The guard cannot be asked from inside a change.
                return match
            return played

        match = await self.act(who, match_id, change, thought=thought)
        if to_check is None:
            return match
        await self._guard.check_ai_may_reply(to_check)
        is_checked = True
        return await self.act(who, match_id, change, thought=thought)

    async def say(self, who: Caller, match_id: int, phrase: str) -> Match:
        await self._check_not_blocked(who, await self._store.load(match_id))
        return await self.act(who, match_id, lambda m, _now: phrases.say(m, who.user_id, phrase))

    async def offer(
        self, who: Caller, match_id: int, kind: OfferKind, position: int, evens: bool = False
    ) -> Match:
        """A rematch that `evens` has the handicap that the scorecard offers."""
        if kind in offers.LEAD_TO_A_MATCH:
            await self._check_not_blocked(who, await self._store.load(match_id))

        def change(match: Match, now: float) -> Match:
            if kind is OfferKind.TAKEBACK:
                offers.check_not_taken_back_since(match, position)
            if kind is OfferKind.TAKEBACK and who.way == TOUCH_BOARD:
                one_device.check_no_double_tap(match, now)
            if kind is OfferKind.REMATCH:
                match = handicaps.on_terms(match, evens)
            changed = one_device.propose(match, who.at_device, kind, now)
            has_machines = any(member.is_machine for member in match.seats.members)
            if changed.sequel_id != match.sequel_id and has_machines:
                self.spend_ai_game(who)
            return changed

        return await self.act(who, match_id, change)

    async def climb(self, who: Caller, match_id: int) -> Match:
        """After a win against the AI, play again one level higher."""

        def change(match: Match, now: float) -> Match:
            again = offers.propose(match, who.user_id, OfferKind.REMATCH, now)
            if match.next_level is None:
                raise Refused(Reason.OFFER_GONE)
            self.spend_ai_game(who)
            return again.with_result(climbs=True)

        return await self.act(who, match_id, change)

    async def note_hint(self, match_id: int) -> None:
        """Call it before the hint is shown. The match can then raise no practice rating."""

        def change(match: Match, _now: float) -> Match:
            if match.stakes.hinted or match.result:
                return match
            return match.with_stakes(hinted=True)

        await self._store.change(match_id, change, quietly=True)

    async def answer(self, who: Caller, match_id: int, serial: int, agrees: bool) -> Match:
        if agrees:
            seen = await self._store.load(match_id)
            kinds = (offer.kind for offer in seen.offers.open if offer.serial == serial)
            if any(kind in offers.LEAD_TO_A_MATCH for kind in kinds):
                await self._check_not_blocked(who, seen)

        def change(match: Match, now: float) -> Match:
            return one_device.answer(match, who.at_device, serial, agrees, now)

        return await self.act(who, match_id, change)

    async def resign(self, who: Caller, match_id: int) -> Match:
        def change(match: Match, now: float) -> Match:
            agreed = one_device.chairs_of(match, who.beside)
            return offers.resign(match, who.user_id, now, agreed)

        return await self.act(who, match_id, change)

    async def leave_pair(self, who: Caller, match_id: int) -> Match:
        return await self.act(who, match_id, lambda m, now: partners.leave(m, who.user_id, now))

    async def go_on_alone(self, who: Caller, match_id: int) -> Match:
        return await self.act(who, match_id, lambda m, t: partners.go_on_alone(m, who.user_id, t))

    async def rejoin(self, who: Caller, match_id: int) -> Match:
        await self._check_not_blocked(who, await self._store.load(match_id))
        return await self.act(who, match_id, lambda m, _now: partners.rejoin(m, who.user_id))

    async def abort(self, who: Caller, match_id: int) -> Match:
        return await self.act(who, match_id, lambda m, now: turns.abort(m, who.user_id, now))

    async def claim(self, who: Caller, match_id: int, win: bool) -> Match:
        """End a match whose player to move has been without a board for too long."""
        return await self.act(
            who, match_id, lambda m, now: claims.claim(m, who.user_id, now, win=win)
        )

    async def be_here(self, who: Caller, match_id: int) -> Match:
        """At a tournament's table, so that a forfeit scores for the caller."""

        def answer(match: Match, now: float) -> Match:
            at = min(who.at or now, now)
            return roll_call.answer(match, who.user_id, at, self._store.pauses_after(match))

        return await self._store.change(match_id, answer)

    async def dismiss(self, who: Caller, match_id: int) -> Match:
        return await self.act(who, match_id, lambda m, _now: offers.dismiss(m, who.user_id))

    async def end_as_moderator(self, who: Caller, match_id: int) -> Match:
        """The front end answers for the caller's being one."""

        def change(match: Match, now: float) -> Match:
            turns.check_running(match)
            if turns.has_a_stake(match, who.user_id):
                raise Refused(Reason.MODERATOR_HAS_A_STAKE)
            return results.close(match, MatchEnding.ENDED_BY_MODERATOR, now)

        return await self.act(who, match_id, change)

    async def act(
        self,
        who: Caller,
        match_id: int,
        change: Change,
        alongside: Alongside | None = None,
        thought: float = math.inf,
    ) -> Match:
        """Commit a change once for this request, and keep the caller's name up to date.

        From a player whose time was up, it is refused, and has the effect of the deadline.
        """
        at, is_late, is_in_doubt = who.at or self._store.now(), False, False
        usual_way_worked: bool | None = None

        def once(match: Match, now: float) -> Match:
            nonlocal is_late, is_in_doubt
            is_late = False
            # Processes that overlap during a deploy each get every tap.
            if who.cause in match.causes:
                return match
            if any(map(match.is_turn_of, who.at_device)):
                # It lies ahead if the host's clock has been set back since.
                is_late = timing.is_late(match, min(at, now), thought)
            # They may have come by another way because their usual one has just broken down.
            if is_late and match.mover and who.way not in (None, match.mover.way):
                if is_in_doubt := usual_way_worked is None:
                    return match
                is_late = bool(usual_way_worked)
            renamed = _renamed(match, who)
            changed = deadlines.time_is_up(renamed, now) if is_late else change(renamed, now)
            if changed is renamed:
                return match
            if (changed.started_at, changed.sequel_id) != (match.started_at, match.sequel_id):
                self._check_engines(changed.seats.engines, changed.setup)
            if not is_late:
                changed = reminders.tell_the_absent(match, changed, now, who.user_id)
            if who.cause is None:
                return changed
            return changed.with_causes((*match.causes, who.cause)[-_CAUSES_KEPT:])

        match = await self._store.change(match_id, once, alongside=alongside)
        if is_in_doubt and match.mover:
            over_at = timing.deadline(match) or at
            usual_way_worked = await self._store.heartbeat.has_worked(match.mover.way, over_at)
            match = await self._store.change(match_id, once, alongside=alongside)
        if is_late:
            raise Outdated(Reason.TOO_LATE)
        return match

    async def _check_not_blocked(self, who: Caller, match: Match) -> None:
        if await self._blocks.between(who.user_id, match.seats.user_ids):
            raise Refused(Reason.BLOCKED)

    async def _try_engines_if_begun(self, who: Caller, waiting: Match, change: Change) -> None:
        """On the terms on which that change would start the lobby."""
        if waiting.seats.engines and waiting.status is Status.LOBBY:
            changed = change(waiting, self._store.now())
            if changed.started_at is not None:
                await self._try_engines(who, changed)

    async def _try_engines(self, who: Caller, match: Match) -> None:
        """It may have to ask them, which a change cannot wait for."""
        self._check_engines(match.seats.engines, match.setup)
        for side in match.seats.engines:
            if not await self._engines.understands(side.engine, match.setup, who.user_id):
                raise Refused(Reason.ENGINE_DOES_NOT_PLAY, player=Player(side), setup=match.setup)

    def _check_engines(self, engines: Collection[Engine], *setups: Setup) -> None:
        """Each must play one of these."""
        for side in engines:
            if side.engine not in self._engines:
                raise Refused(Reason.ENGINE_REMOVED, player=Player(side))
            if side.engine not in self._engines.playing(*setups):
                usual = setups[0].usual
                raise Refused(Reason.ENGINE_DOES_NOT_PLAY, player=Player(side), setup=usual)

    def spend_ai_game(self, who: Caller) -> None:
        if not self.ai_games.spend(who.user_id):
            raise Refused(Reason.TOO_MANY_AI_GAMES, limit=limits.AI_GAMES_PER_HOUR)


def _renamed(match: Match, who: Caller) -> Match:
    # A nickname would tell a stranger about the server that it is from.
    if match.status is Status.LOBBY or match.origin.among_strangers:
        return match
    return match.with_names({who.user_id: who.name})
