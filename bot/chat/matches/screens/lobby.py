"""A challenge or a lobby, open or closed."""

from collections.abc import Sequence

from bot.chat.common import wording
from bot.chat.common.layout import Button, Menu, Part, Screen, Style, address, in_rows
from bot.chat.matches.screens.scorecard import ending_text
from bot.clocks.controls import clock_name, clocks_for
from bot.club.practice import EVEN
from bot.i18n import N_, _
from bot.matches import handicaps, lobby, teams, timing
from bot.matches.model import Match
from bot.matches.parts.options import First
from bot.matches.parts.result import MatchEnding, Result
from bot.matches.parts.seats import Engine, Machine
from bot.matches.reasons import Reason
from bot.wording import handicaps as handicap_words
from bot.wording.rated import unrated_note
from bot.wording.words import ALONE, SIDE_CHOICES, side_words, team_name
from engine.game import Seat
from engine.registry import GAMES
from engine.search.levels import LEVELS

_FIRST = {
    First.RANDOM: N_("Random start"),
    First.ME: N_("Host starts"),
    First.LAST: N_("Host goes last"),
}


def lobby_screen(match: Match, engines: Sequence[Engine]) -> Screen:
    if match.result:
        return _closed(match, match.result)
    if invitee := lobby.invitee(match):
        title = _("{host} challenges {opponent} to {game}").format(
            host=wording.name(match.player(lobby.host(match))),
            opponent=f"<@{match.player(invitee).user_id}>",
            game=wording.game_title(match.setup.game),
        )
        seats = _seats(match) if lobby.capacity(match) > 2 else ""
        return Screen(
            [
                f"### {title}\n{_terms(match)}",
                seats,
                _handicap(match),
                _answers(match),
                _small_print(match),
            ]
        )
    title = _("{game} lobby").format(game=wording.game_title(match.setup.game))
    for_pairs = lobby.is_for_pairs(match)
    join = Button(
        _("Join"), address("join", match.id), Style.primary, disabled=lobby.is_full(match)
    )
    return Screen(
        [
            f"### {title}\n{_seats(match)}",
            _("From a pasted record") if match.options.is_practice else "",
            _handicap(match),
            _team_buttons(match) if for_pairs else [],
            [
                *[join] * (not for_pairs),
                Button(_("Leave"), address("leave", match.id)),
                Button(
                    _("Start"),
                    address("start", match.id),
                    Style.success,
                    disabled=not lobby.can_start(match),
                ),
            ],
            f"-# {_('The host chooses:')}",
            *_ai_controls(match, engines),
            *in_rows(_option_buttons(match), 2),
            side_menu(match),
            *handicap_menu(match),
            _clock_menu(match),
            _small_print(match),
        ]
    )


def _closed(match: Match, result: Result) -> Screen:
    names = ", ".join(map(wording.name, match.players))
    text = f"-# {wording.game_title(match.setup.game)} · {names}\n{ending_text(match, result)}"
    expired = Button(_("Expired"), address("join", match.id), disabled=True)
    return Screen([text, [expired] if result.ending is MatchEnding.EXPIRED else []])


def _seat_line(match: Match, seat: Seat) -> str:
    player = match.player(seat)
    note = _("host") if seat == lobby.host(match) else _("allied") if player.allied else ""
    icon = "🤖" if player.is_machine else "👤"
    return f"{icon} {wording.name(player)}" + (f" ({note})" if note else "")


def _teams(match: Match) -> str:
    lines = []
    for team in teams.TEAMS:
        own = [_seat_line(match, at) for at, it in enumerate(match.players, 1) if it.team == team]
        lines += [f"-# {team_name(team)}", *own, *[f"▫️ {_('Open seat')}"] * (2 - len(own))]
    if lobby.is_full(match) and not teams.are_even(match.players):
        lines.append(f"⚠️ {_(Reason.SIDES_UNEVEN.value)}")
    return "\n".join(lines)


def _team_buttons(match: Match) -> list[Button]:
    """They are never greyed out, since those who are seated change sides with them."""
    return [
        Button(
            _("Join {side}").format(side=team_name(team)),
            address("join-team", match.id, team),
            Style.primary,
        )
        for team in teams.TEAMS
    ]


def _seats(match: Match) -> str:
    if lobby.is_for_pairs(match):
        return _teams(match)
    lines = [_seat_line(match, seat) for seat in range(1, len(match.players) + 1)]
    lines += [f"▫️ {_('Open seat')}"] * (lobby.capacity(match) - len(match.players))
    if len(match.players) > 1 and not match.options.players and not lobby.can_start(match):
        counts = ", ".join(map(str, GAMES[match.setup.game].player_counts))
        lines.append("-# " + _("Possible numbers of players: {counts}").format(counts=counts))
    return "\n".join(lines)


def _terms(match: Match) -> str:
    options = match.options
    terms = [
        *side_words(match),
        *wording.setup_words(match.setup),
        wording.clock(options.clock),
        _first(match),
    ]
    return " · ".join(terms + ([_("From a pasted record")] if options.is_practice else []))


def _answers(match: Match) -> list[Button]:
    return [
        Button(_("Accept"), address("accept", match.id), Style.success),
        Button(_("Decline"), address("leave", match.id), Style.danger),
    ]


def _small_print(match: Match) -> str:
    when = wording.timestamp(timing.deadline(match) or 0)
    expiry = "-# " + _("Expires {when}.").format(when=when)
    return f"⚠️ {unrated_note(match)}\n{expiry}" if match.stakes.unrated else expiry


def _ai_controls(match: Match, engines: Sequence[Engine]) -> list[Part]:
    parts: list[Part] = []
    if not lobby.is_full(match):
        levels = {EVEN: _("An even game, at my level")}
        machines: list[Machine] = [*LEVELS, *engines]
        levels |= {each.value: wording.ai_name(each) for each in machines}
        if lobby.is_for_pairs(match):
            for team in (team for team in teams.TEAMS if teams.has_room(match.players, team)):
                label = _("Add AI to {side}").format(side=team_name(team))
                parts.append(Menu(address("add-ai-to", match.id, team), label, levels))
        else:
            parts.append(Menu(address("add-ai", match.id), _("Add AI"), levels))
    ai_seats = {seat: player for seat, player in enumerate(match.players, 1) if player.is_machine}
    if len(ai_seats) > 1 and not match.options.side:
        names = {str(seat): f"{seat}. {wording.plain_name(p)}" for seat, p in ai_seats.items()}
        allied = tuple(str(seat) for seat, player in ai_seats.items() if player.allied)
        parts.append(
            Menu(address("ally", match.id), _("Allied AI seats"), names, allied, several=True)
        )
    return parts


def _option_buttons(match: Match) -> list[Button]:
    """Each shows the present choice, and carries the next."""
    options, setup, game = match.options, match.setup, GAMES[match.setup.game]

    def switch(label: str, option: str, value: object, *, fixed: bool = False) -> Button:
        return Button(label, address("option", match.id, option, value), emoji="🔄", disabled=fixed)

    buttons = []
    if setup.rules:
        rule_sets = list(game.rule_sets)
        following = rule_sets[rule_sets.index(setup.rules) - 1]
        label = _(game.rule_sets[setup.rules])
        buttons.append(switch(label, "rules", following, fixed=options.is_practice))
    for own in game.switches:
        is_on = own.word in setup.switches
        label = _(own.when_on if is_on else own.when_off)
        buttons.append(switch(label, own.word, int(not is_on), fixed=options.is_practice))
    order = list(_FIRST)
    following = order[(order.index(options.first) + 1) % len(order)]
    buttons.append(switch(_first(match), "first", following))
    if any(player.is_machine for player in match.players):
        buttons.append(Button(_("Remove AI"), address("remove-ai", match.id)))
    return buttons


def side_menu(match: Match) -> Menu:
    choices = {value: _(name) for value, name in SIDE_CHOICES.items()}
    return Menu(address("side", match.id), _("Sides"), choices, (match.options.side or ALONE,))


def _first(match: Match) -> str:
    if match.options.handicap and match.options.first is First.RANDOM:
        return _("Start by rating")
    return _(_FIRST[match.options.first])


def _handicap(match: Match) -> str:
    note = handicap_words.lobby_note(match, wording.name)
    return note and f"{'⚠️' if handicaps.objection(match) else '⚖️'} {note}"


def handicap_menu(match: Match) -> list[Menu]:
    choices, chosen = handicap_words.choices(match.setup.game), match.options.handicap
    menu = Menu(
        address("handicap", match.id), _("Handicap"), choices, (handicaps.value_of(chosen),)
    )
    return [menu] * handicaps.may_be_chosen(match)


def _clock_menu(match: Match) -> Menu:
    chosen = (clock_name(match.options.clock),)
    choices = {name: wording.clock(clock) for name, clock in clocks_for(match.setup.game).items()}
    return Menu(address("clock", match.id), _("Clock"), choices, chosen)
