"""From a page's request to calls on the services, for a seat that the visitor plays."""

import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import assert_never

from bot.accounts.names import clean_name
from bot.accounts.preferences import ServerPreferences
from bot.clocks.scopes import TOUCH_BOARD
from bot.i18n import _
from bot.matches import handicaps, lobby, requests
from bot.matches.model import Match, Status
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Chair
from bot.matches.reasons import Reason
from bot.matches.service import Caller
from bot.refusals import Refused
from bot.services import Services
from bot.web.accounts.visitors import Visitor, Visitors
from bot.web.common import messages
from bot.web.common.refusals import WebRefusal
from bot.workers.lanes import aside
from engine.record import read_record
from engine.registry import GAMES, make_setup


def may_join(match: Match) -> bool:
    """A link may travel further than a server's members, and a seek is for its seeker alone."""
    return match.club_id is None and match.origin.source is Source.LOBBY


def _known(game: str, switches: Mapping[str, bool]) -> dict[str, bool]:
    """The rules ignore a strange switch that is off, but it would be stored."""
    words = [switch.word for switch in GAMES[make_setup(game).game].switches]
    return {word: is_on for word, is_on in switches.items() if is_on or word in words}


def _changes(game: str, action: messages.Configure) -> dict[str, object]:
    options = {
        **action.model_dump(include={"rules", "first", "side"}),
        "switches": _known(game, action.switches),
        "clock": requests.chosen_clock(action.clock, game, ServerPreferences()),
        "handicap": handicaps.read(action.handicap, game),
    }
    return {name: value for name, value in options.items() if name in action.model_fields_set}


class Actions:
    def __init__(self, services: Services, visitors: Visitors) -> None:
        self._services = services
        self._matches = services.matches
        self._visitors = visitors
        self._plain: dict[str, Callable[[Caller, int], Awaitable[object]]] = {
            "start": services.matches.start,
            "remove-ai": services.matches.remove_ai,
            "climb": services.matches.climb,
            "here": services.matches.be_here,
            "leave-pair": services.matches.leave_pair,
            "go-on-alone": services.matches.go_on_alone,
            "rejoin": services.matches.rejoin,
            "confirm": services.seeks.confirm,
        }

    async def open(self, visitor: Visitor, wish: messages.NewMatch) -> Match:
        switches = _known(wish.game, wish.switches)
        usual = make_setup(wish.game, wish.players or 2, wish.rules, switches)
        others = [clean_name(it) if isinstance(it, str) else it for it in wish.friends]
        request = requests.Request(
            game=wish.game, ai=wish.ai, first=wish.first, side=wish.side, clock=wish.clock
        )
        if wish.record.strip():
            record = await aside(read_record, wish.record, usual)
            request = replace(request, game=record.setup.game, record=record)
        else:
            players = wish.players or (len(others) + 1 if others else None)
            request = replace(request, players=players, rules=wish.rules, switches=switches)
        request = replace(request, handicap=handicaps.read(wish.handicap, request.game))
        host = visitor.caller(wish.id, name=visitor.account.name)
        match = await self._matches.open(host, request)
        for other in others[len(match.players) - 1 : lobby.capacity(match) - 1]:
            if isinstance(other, messages.AiSeat):
                match = await self._matches.add_ai(Caller(host.user_id), match.id, other.ai)
            else:
                match = await self._seat_friend(visitor, match, other)
        if (
            others
            and match.status is Status.LOBBY
            and lobby.is_full(match)
            and not handicaps.objection(match)
        ):
            match = await self._matches.start(Caller(host.user_id), match.id)
        return match

    async def perform(self, visitor: Visitor, match: Match, action: messages.Action) -> None:
        """`match` only tells whose seat is whose. The service decides by what is stored."""
        matches, chairs, me = self._matches, visitor.chairs(match), visitor.caller(action.id)
        speaker = visitor.caller(action.id, visitor.speaker(match))

        def at(chair: Chair | None) -> Caller:
            if chair is None or chair not in chairs:
                return me
            return visitor.caller(action.id, match.member(chair).user_id)

        match action:
            case messages.Move():
                thought = math.inf if action.thought is None else action.thought
                mover = at(match.chair_to_move)
                await matches.move(mover, match.id, action.position, action.move, thought)
            case messages.Offer():
                await matches.offer(me, match.id, action.kind, action.position, action.evens)
            case messages.Answer():
                await matches.answer(me, match.id, action.serial, action.agrees)
            case messages.Say():
                await matches.say(speaker, match.id, action.phrase)
            case messages.AtSeat(do="block"):
                await self._services.blocking.block(me, match.id, action.seat)
            case messages.AtSeat() if action.seat not in chairs:
                raise Refused(Reason.NOT_SEATED)
            case messages.AtSeat(do="resign"):
                await matches.resign(at(action.seat), match.id)
            case messages.AtSeat():
                await self._leave(visitor, match, at(action.seat))
            case messages.Plain(do="claim" | "close"):
                await matches.claim(speaker, match.id, win=action.do == "claim")
            case messages.Plain(do="join"):
                await self._join(visitor.caller(action.id, name=visitor.account.name), match)
            case messages.JoinTeam() if chairs and not lobby.invitee(match):
                await matches.join(at(action.seat), match.id, action.team)
            case messages.JoinTeam():
                newcomer = visitor.caller(action.id, name=visitor.account.name)
                await self._join(newcomer, match, action.team)
            case messages.Plain(do="abort"):
                await matches.abort(speaker, match.id)
            case messages.Plain():
                await self._plain[action.do](me, match.id)
            case messages.AddAi():
                await matches.add_ai(me, match.id, action.level, action.team)
            case messages.AddFriend():
                host = match.player(lobby.host(match) if match.seats.people else 1)
                if me.user_id != host.user_id:
                    raise Refused(Reason.NOT_HOST)
                await self._seat_friend(visitor, match, clean_name(action.name), action.team)
            case messages.Ally():
                await matches.ally(me, match.id, set(action.seats))
            case messages.Configure():
                await matches.configure(me, match.id, **_changes(match.setup.game, action))
            case _:
                assert_never(action)

    async def _join(self, who: Caller, match: Match, team: int = 0) -> None:
        if match.seat_of(who.user_id) and lobby.invitee(match):
            await self._matches.accept(who, match.id)
        elif may_join(match):
            await self._matches.join(who, match.id, team)
        else:
            raise Refused(WebRefusal.JOIN_IN_DISCORD)

    async def _leave(self, visitor: Visitor, match: Match, who: Caller) -> None:
        if match.seek:
            await self._services.seeks.cancel(who, match.id)
            return
        if who.user_id == visitor.account.id:
            # Or one of them would become the host of a lobby that nobody can reach.
            for guest_id in filter(match.seat_of, visitor.companions):
                await self._matches.leave(Caller(guest_id), match.id)
        await self._matches.leave(who, match.id)

    async def _seat_friend(
        self, visitor: Visitor, match: Match, name: str | None, team: int = 0
    ) -> Match:
        if not may_join(match):
            raise Refused(WebRefusal.JOIN_IN_DISCORD)
        if lobby.is_full(match):
            raise Refused(Reason.NO_FREE_SEAT)
        name = name or _("Player {number}").format(number=len(match.players) + 1)
        friend = await self._visitors.spare_companion(visitor, match, name)
        who = Caller(friend.id, friend.name, way=TOUCH_BOARD)
        return await self._matches.join(who, match.id, team)
