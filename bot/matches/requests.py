"""From what a player asked for to the draft of a match: defaults, a pasted record, the seats."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from bot.accounts.preferences import ServerPreferences
from bot.clocks.controls import CLOCKS, TimeControl, suits
from bot.matches import crowd_seats, handicaps, invitations, lobby, teams
from bot.matches.model import Match
from bot.matches.parts.options import First, Handicap, Options, SideKind
from bot.matches.parts.origin import Source
from bot.matches.parts.seats import Crowd, Machine, Player
from bot.matches.reasons import Reason
from bot.refusals import Refused
from engine.record import Record
from engine.registry import GAMES, make_setup


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """What is left out comes from the server's settings, or from the game's own defaults."""

    game: str
    club_id: int | None = None
    opponent: Player | None = None
    ai: Machine | None = None
    """Fills every seat that no person has."""
    players: int | None = None
    first: First = First.RANDOM
    side: SideKind | None = None
    handicap: Handicap | None = None
    clock: str | None = None
    """A name in `CLOCKS`."""
    rules: str | None = None
    switches: Mapping[str, bool] = field(default_factory=dict)
    record: Record | None = None
    by_code: bool = False
    """The others take their seats with an invitation's code."""
    strengths: handicaps.Strengths = field(default_factory=handicaps.Strengths)
    """The service looks them up, where a handicap needs them."""

    @property
    def has_handicap(self) -> bool:
        return bool(self.handicap or (self.record and self.record.setup.handicap))


def draft(host: Player, request: Request, server: ServerPreferences, now: float) -> Match:
    """A lobby, a challenge, or a match against the AI that has begun."""
    if request.side is SideKind.PAIR and request.players in (2, teams.PLACES):
        request = replace(request, players=None)  # People count the seats, or themselves.
    options, players = _options(request, server), [host]
    if request.side is SideKind.CROWD:
        return _with_a_crowd(request, options, host, now)
    if request.opponent:
        if request.opponent.user_id == host.user_id:
            raise Refused(Reason.CHALLENGED_ONESELF)
        players.append(replace(request.opponent, invited=True))
    if request.side:
        match = _shared(request, options, players, now)
        return invitations.with_code(match) if request.by_code else match
    if request.opponent or request.ai:
        both = request.opponent and request.ai
        fewest = min(n for n in GAMES[request.game].player_counts if n > (2 if both else 1))
        options = replace(options, players=options.players or fewest)
    if request.ai and options.players:
        if options.players == len(players):
            raise Refused(Reason.NO_SEAT_FOR_THE_AI)
        players += [Player.ai(request.ai)] * (options.players - len(players))
    origin = Source.CHALLENGE if request.opponent or request.ai else Source.LOBBY
    match = lobby.draft(request.club_id, options, players, now, origin)
    if request.ai and not request.opponent:
        return lobby.start(handicaps.settle(match, request.strengths), now)
    return invitations.with_code(match) if request.by_code else match


def _with_a_crowd(request: Request, options: Options, host: Player, now: float) -> Match:
    """The channel takes the host's seat. A host who names themselves takes the other."""
    options = replace(options, clock=CLOCKS[request.clock or crowd_seats.USUAL_CLOCK])
    crowd_seats.check_clock(options.clock)
    players = [host]
    if request.opponent and request.opponent.user_id == host.user_id:
        players = [Player(Crowd(request.club_id)), host]
    elif request.opponent:
        players.append(replace(request.opponent, invited=True))
    if request.ai:
        players += [Player.ai(request.ai)] * ((options.players or 2) - 1)
        if request.opponent:
            raise Refused(Reason.CROWD_HAS_ONE_OPPONENT)
    source = Source.CHALLENGE if request.opponent else Source.LOBBY
    match = lobby.with_side(
        lobby.draft(request.club_id, options, players, now, source), request.side
    )
    if not lobby.can_start(match):
        return match
    return lobby.start(handicaps.settle(match, request.strengths), now)


def _shared(request: Request, options: Options, people: list[Player], now: float) -> Match:
    """The AI partners each of two opponents. With no opponent named, it is the other side."""
    if options.players not in (None, 2):
        raise Refused(Reason.PAIRS_NEED_TWO_SEATS)
    source = Source.CHALLENGE if request.opponent else Source.LOBBY
    match = lobby.with_side(
        lobby.draft(request.club_id, options, people, now, source), request.side
    )
    if request.ai:
        wanted = teams.TEAMS if request.opponent else (2, 2)
        ais = (replace(Player.ai(request.ai), team=team) for team in wanted)
        match = match.with_players((*match.players, *ais))
    return match


def chosen_clock(name: str | None, game: str, server: ServerPreferences) -> TimeControl | None:
    if name is None:
        usual = server.clock
        return replace(usual, plays_on=False) if usual and not suits(usual, game) else usual
    if name not in CLOCKS or not suits(CLOCKS[name], game):
        raise Refused(Reason.NO_SUCH_CLOCK)
    return CLOCKS[name]


def _options(request: Request, server: ServerPreferences) -> Options:
    make_setup(request.game, request.players or 2, request.rules, request.switches)
    usual_rules = server.rules if server.rules in GAMES[request.game].rule_sets else None
    options = Options(
        game=request.game,
        players=request.players,
        rules=request.rules or usual_rules,
        switches=request.switches,
        first=request.first,
        handicap=request.handicap,
        clock=chosen_clock(request.clock, request.game, server),
    )
    return _from_record(request, request.record, options) if request.record else options


def _from_record(request: Request, record: Record, options: Options) -> Options:
    setup = record.setup
    if setup.game != request.game:
        raise Refused(Reason.RECORD_OF_ANOTHER_GAME, game=setup.game)
    switches = GAMES[setup.game].switches_of(setup)
    asked = {"players": request.players, "rules": request.rules, **request.switches}
    for option, value in {"players": setup.players, "rules": setup.rules, **switches}.items():
        if asked.get(option) not in (None, value):
            raise Refused(Reason.OPTION_AGAINST_RECORD, option=option, setup=setup)
    setup = handicaps.on_record(record, request.handicap).setup
    if record.final_state().outcome:
        raise Refused(Reason.RECORD_IS_OVER)
    opening = tuple(map(str, record.moves))
    return replace(
        options,
        players=setup.players,
        rules=setup.rules,
        switches=switches,
        opening=opening,
        position=setup.position,
        handicap=Handicap(setup.handicap) if setup.handicap else None,
    )
