"""A tournament's one message: the sign-up, and then the standings or the bracket."""

from bot.accounts.preferences import Preferences
from bot.chat.common import wording
from bot.chat.common.layout import Button, Part, Screen, Style, address
from bot.chat.tournaments import bracket_page, standings_page, words
from bot.i18n import _, ngettext, speaking
from bot.tournaments import entries, organising, standings
from bot.tournaments.model import FEWEST_PLAYERS, Format, Stage, Tournament
from rendering.colours import ADVICE

NAMES_ALWAYS_LISTED = 40
_ROOM_FOR_NAMES = 3000
_ROOM_FOR_WINNERS = 300


async def tournament_screen(preferences: Preferences, tournament: Tournament) -> Screen:
    """In the server's language."""
    tournament = await words.with_display_names(preferences, tournament)
    with speaking(await words.language(preferences, tournament)):
        parts: list[Part] = [_heading(tournament)]
        if not tournament.rounds:
            parts.append(_entrants(tournament))
        elif tournament.plan.format is Format.KNOCKOUT:
            parts += await bracket_page.parts(tournament, bracket_page.page(tournament, 0))
        else:
            page = standings_page.page(tournament, 0)
            parts += await standings_page.parts(tournament, page, tie_breaks=False)
        accent = None if tournament.ended_at else ADVICE
        return Screen([*parts, *_buttons(tournament)], accent, framed=not tournament.rounds)


async def details_screen(preferences: Preferences, tournament: Tournament, number: int) -> Screen:
    """Any page of the standings with their tie-breaks, or of the bracket."""
    tournament = await words.with_display_names(preferences, tournament)
    if tournament.plan.format is Format.KNOCKOUT:
        page = bracket_page.page(tournament, number)
        parts = await bracket_page.parts(tournament, page)
    else:
        page = standings_page.page(tournament, number)
        parts = await standings_page.parts(tournament, page, tie_breaks=True)
    paging = page.buttons("tournament-page", str(tournament.id))
    heading = f"### {words.title(tournament)}\n{status(tournament)}"
    return Screen([heading, *parts, paging], framed=False)


def page_of(tournament: Tournament, user_id: int) -> int:
    """The page of the details that has this person on it, or else the first."""
    entrant = tournament.entrant_of(user_id)
    if entrant is None or not entrant.seed:
        return 0
    if tournament.plan.format is Format.KNOCKOUT:
        table = tournament.table_of(entrant)
        return (
            tournament.tables.index(table) // bracket_page.page(tournament, 0).size if table else 0
        )
    order = [row.entrant for row in standings.standings(tournament)]
    return order.index(entrant) // standings_page.page(tournament, 0).size


def status(tournament: Tournament) -> str:
    if tournament.call_off:
        return _(words.CALL_OFFS[tournament.call_off])
    if tournament.stage is Stage.FINISHED:
        return victory(tournament)
    if tournament.stage is Stage.SIGN_UP:
        return _when_it_starts(tournament)
    if not tournament.rounds:
        return _("The first round is being paired.")
    facts = [f"**{words.round_name(tournament, len(tournament.rounds))}**"]
    if playing := sum(table.ranks is None for table in tournament.tables):
        text = ngettext("{count} game in play", "{count} games in play", playing)
        facts.append(text.format(count=playing))
    if tournament.paused_until:
        return f"{' · '.join(facts)}\n{paused(tournament.paused_until)}"
    if tournament.next_round_at:
        when = wording.timestamp(tournament.next_round_at)
        facts.append(_("The next round starts {when}.").format(when=when))
    return " · ".join(facts)


def paused(until: float) -> str:
    text = _("Paused. Running games go on, and the next round waits until {time} at most.")
    return "⏸️ " + text.format(time=wording.timestamp(until, "f"))


def victory(tournament: Tournament) -> str:
    winners = [words.name(entrant) for entrant in standings.winners(tournament)]
    names = words.listed(winners, _ROOM_FOR_WINNERS)
    if not winners and standings.leaders(tournament):
        return _("The tournament is over, with no winner: the player in first place never moved.")
    if not winners:
        return _("The tournament is over, with no winner.")
    if len(winners) == 1:
        return "🏆 " + _("{player} wins the tournament!").format(player=names)
    return "🏆 " + _("{players} share the win!").format(players=names)


def _heading(tournament: Tournament) -> str:
    plan = tournament.plan
    facts = [wording.game_title(plan.options.game)] if plan.title else []
    facts.append(_(words.FORMAT_NAMES[plan.format]))
    if plan.rounds and not tournament.rounds:
        count = plan.rounds
        facts.append(ngettext("{count} round", "{count} rounds", count).format(count=count))
    if plan.has_groups:
        facts.append(_(words.SEAT_CHOICES[plan.seats]))
    if plan.options.rules:
        facts.append(_(wording.RULE_SET_NAMES[plan.options.rules]))
    facts.append(wording.clock(plan.options.clock))
    if plan.weekly:
        facts.append(_("Every week"))
    return f"### {words.title(tournament)}\n-# {' · '.join(facts)}\n{status(tournament)}"


def _when_it_starts(tournament: Tournament) -> str:
    if (at := tournament.plan.starts_at) is not None:
        return _("It starts on {time} ({when}).").format(
            time=wording.timestamp(at, "F"), when=wording.timestamp(at)
        )
    if tournament.organiser_id is None:
        text = _("It starts when most of its players have pressed Start.")
    else:
        text = _("It starts when {organiser} presses Start.").format(
            organiser=f"<@{tournament.organiser_id}>"
        )
    if votes := organising.votes(tournament):
        text += "\n" + _("Players who want to start now: {count} of the {needed} needed.").format(
            count=votes, needed=organising.votes_needed(tournament)
        )
    return text


def _entrants(tournament: Tournament) -> str:
    present = tournament.present
    count = ngettext("{count} player", "{count} players", len(present)).format(count=len(present))
    lines = [count, words.listed(map(words.name, present), _ROOM_FOR_NAMES)]
    if len(present) < FEWEST_PLAYERS and tournament.stage is Stage.SIGN_UP:
        lines.append("-# " + _("It needs at least {count}.").format(count=FEWEST_PLAYERS))
    return "\n".join(filter(None, lines))


def _buttons(tournament: Tournament) -> list[list[Button]]:
    def button(label: str, route: str, style: Style = Style.secondary) -> Button:
        return Button(label, address(f"tournament-{route}", tournament.id), style)

    join, leave = button(_("Join"), "join", Style.success), button(_("Leave"), "leave")
    manage = button(_("Manage"), "manage")
    if tournament.stage is Stage.SIGN_UP:
        start, when = button(_("Start"), "start", Style.primary), button(_("Start time"), "when")
        return [[join, leave], [start, when, manage]]
    is_knockout = tournament.plan.format is Format.KNOCKOUT
    details = [button(_("Bracket") if is_knockout else _("Standings"), "details")]
    if not tournament.rounds or (is_knockout and not bracket_page.page(tournament, 0).last):
        details = []
    my_table = button(_("My table"), "table", Style.primary)
    if tournament.stage is not Stage.RUNNING:
        is_finished = tournament.stage is Stage.FINISHED
        return [[my_table] * bool(tournament.live_tables) + details + [manage] * is_finished]
    someone_left = len(tournament.present) < len(tournament.seeded)
    may_join = entries.takes_entries(tournament, returning=someone_left)
    return [
        [my_table, button(_("I am here"), "here"), *details],
        [*([join] if may_join else []), leave, manage],
    ]
