"""Choosing a tournament's start from menus. What was chosen so far travels in the buttons."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from enum import StrEnum

from babel.dates import format_skeleton, format_time

from bot.chat.common import wording
from bot.chat.common.context import Context, outdated_button
from bot.chat.common.layout import MOST_CHOICES, Button, Menu, Part, Screen, Style, address
from bot.chat.common.paging import Page
from bot.chat.common.routes import route
from bot.chat.tournaments import screens, words
from bot.chat.tournaments.actions import load_here, official
from bot.i18n import ENGLISH, _
from bot.refusals import Refused
from bot.tournaments import organising, zones
from bot.tournaments.model import Tournament
from bot.tournaments.reasons import Reason
from bot.tournaments.start_times import MOST_DAYS_AHEAD, By, Day, Draft, objection
from bot.tournaments.typed_starts import Reading
from bot.workers.lanes import aside

_DAYS_IN_A_MENU = MOST_CHOICES - 2
_MOST_OFFERED = 4
_MORE_ZONES = "more"
_PACKED = re.compile(
    r"((?:(?:d[1-9][0-9]{5}|[awms][0-9]{1,3})\.?){0,4})-((?:[0-2]?[0-9]\.?){0,2})"
    r"-([1-5]?[0-9])-([01])([01])-(.*)"
)
_IN_A_BUTTON = str.maketrans("/+:", ".=,")
_FROM_A_BUTTON = str.maketrans(".=,", "/+:")


class Field(StrEnum):
    DAY = "d"
    HOUR = "h"
    MINUTE = "m"
    ZONE = "z"
    NOTHING = "n"


@route("tournament-when")
async def choose_start(ctx: Context, tournament_id: int) -> None:
    tournament = await _load(ctx, tournament_id)
    plan = tournament.plan
    zone = plan.time_zone or await ctx.services.tournaments.usual_zone(tournament.club_id)
    draft = Draft(zone=zone, is_one_off_zone=plan.is_one_off_zone, weekly=plan.weekly)
    if plan.starts_at is not None:
        draft = draft.at(plan.starts_at) if zone else draft
    await ask(ctx, tournament, Reading(draft, draft.doubt(ctx.services.now())))


@route("start-menu")
async def change(ctx: Context, tournament_id: int, field: Field, packed: str) -> None:
    tournament, draft, now = await _load(ctx, tournament_id), _unpack(packed), ctx.services.now()
    value, page = "".join(ctx.chosen), None
    if field is Field.ZONE and value == _MORE_ZONES:
        near = zones.offset(now, draft.zone or zones.OF_LANGUAGE.get(ctx.language or ""))
        west = sum(zones.offset(now, it) < near for it in zones.from_west_to_east(now))
        await more_zones(ctx, tournament_id, packed, west // MOST_CHOICES)
        return
    if field is Field.ZONE and zones.is_zone(value):
        draft = replace(draft, zone=value, is_one_off_zone=False)
    elif field is Field.DAY and re.fullmatch("[0-9]", value):
        page = int(value)
    elif field is Field.DAY:
        draft = replace(draft, days=_unpack(f"{value}--0-00-").days)
    elif field is Field.HOUR:
        draft = replace(draft, hours=(ctx.choice_from({str(it): it for it in range(24)}),))
    elif field is Field.MINUTE:
        draft = replace(draft, minute=ctx.choice_from({str(it): it for it in range(60)}))
    await ask(ctx, tournament, Reading(draft, draft.doubt(now)), page)


@route("start-zones")
async def more_zones(ctx: Context, tournament_id: int, packed: str, number: int) -> None:
    await _load(ctx, tournament_id)
    listed = zones.from_west_to_east(ctx.services.now())
    page = Page.nearest(number, len(listed), MOST_CHOICES)
    target = address("start-menu", tournament_id, Field.ZONE.value, packed)
    back = Button(_("Back"), address("start-menu", tournament_id, Field.NOTHING.value, packed))
    parts: list[Part] = [
        _("Choose a city whose clock shows your time. They go from west to east."),
        Menu(target, _("Time zone"), {it: _zone_label(ctx, it) for it in page.of(listed)}),
        page.buttons("start-zones", str(tournament_id), packed),
        [back],
    ]
    await ctx.show_privately(Screen(parts))


@route("start-at")
async def set_start(ctx: Context, tournament_id: int, moment: int, packed: str) -> None:
    await _load(ctx, tournament_id)
    start = _unpack(packed).start(moment)
    tournament = await ctx.services.tournaments.set_start(official(ctx), tournament_id, start)
    again = Button(_("Start time"), address("tournament-when", tournament_id))
    await ctx.show_privately(Screen([_heading(tournament, screens.status(tournament)), [again]]))


async def ask(
    ctx: Context, tournament: Tournament, reading: Reading, day_page: int | None = None
) -> None:
    """The menus show what is understood, and a button stands for each start that may be meant."""
    draft, now = reading.draft, ctx.services.now()
    moments = draft.moments(now)
    if len(moments) == 1:
        draft = draft.at(moments[0])
    possible = {*moments, *([] if reading.moment is None else [reading.moment])}
    offered = sorted(it for it in possible if not objection(it, now))[:_MOST_OFFERED]

    def target(field: Field, carried: Draft = draft) -> str:
        return address("start-menu", tournament.id, field.value, _pack(carried))

    locale = ctx.language or ENGLISH
    hours = {str(hour): _hour_label(hour, locale) for hour in range(24)}
    minutes = {str(it): f":{it:02}" for it in sorted({*range(0, 60, 5), draft.minute})}
    hour = tuple(map(str, draft.hours)) if len(draft.hours) == 1 else ()
    zone_menu = Menu(
        target(Field.ZONE), _("Time zone"), _zone_choices(ctx, reading), (draft.zone or "",)
    )
    weekly = Button(
        _("Every week"),
        target(Field.NOTHING, replace(draft, weekly=not draft.weekly)),
        emoji="✅" if draft.weekly else "⬜",
    )
    settled = _pack(replace(draft, days=(), hours=()))
    answers = [
        [
            Button(
                _start_label(moment, draft.zone, locale),
                address("start-at", tournament.id, round(moment), settled),
                Style.success,
            )
        ]
        for moment in offered
    ]
    parts: list[Part] = [
        _heading(tournament, _question(tournament, reading.doubt, offered)),
        () if draft.zone else zone_menu,
        Menu(target(Field.DAY), _("Day"), *_day_choices(draft, locale, now, day_page)),
        Menu(target(Field.HOUR), _("Hour"), hours, hour),
        Menu(target(Field.MINUTE), _("Minutes"), minutes, (str(draft.minute),)),
        zone_menu if draft.zone else (),
        [weekly],
        *answers,
    ]
    await ctx.show_privately(Screen(parts))


async def _load(ctx: Context, tournament_id: int) -> Tournament:
    tournament = await load_here(ctx, tournament_id)
    official(ctx).check(tournament)
    organising.check_not_begun(tournament)
    await aside(zones.load)
    return tournament


def _heading(tournament: Tournament, text: str) -> str:
    return f"### {words.title(tournament)}\n{text}"


def _question(tournament: Tournament, doubt: Refused | None, offered: list[float]) -> str:
    lines = [wording.refused(doubt or Refused(Reason.IS_THIS_THE_TIME))]
    # Discord shows these by the reader's own clock, which gives a wrong zone away.
    lines += [f"- {wording.timestamp(it, 'F')} ({wording.timestamp(it)})" for it in offered]
    if tournament.plan.starts_at is None:
        lines.append(
            "-# " + _("Players can join already. It has no set time until you choose one.")
        )
    return "\n".join(lines)


def _day_choices(
    draft: Draft, locale: str, now: float, number: int | None
) -> tuple[dict[str, str], tuple[str, ...]]:
    today = zones.local(now, draft.zone).date()
    # While the zone is unknown, it may still be yesterday there.
    days = [today + timedelta(it) for it in range(0 if draft.zone else -1, MOST_DAYS_AHEAD + 1)]
    meant = {day.dates(today)[0] for day in draft.days if draft.zone or day.by is By.DATE}
    chosen = [day for day in days if {day} == meant]
    if number is None:
        number = days.index(chosen[0]) // _DAYS_IN_A_MENU if chosen else 0
    page = Page.nearest(number, len(days), _DAYS_IN_A_MENU)
    choices = {str(page.number - 1): _("Earlier days…")} if page.number else {}
    choices |= {_pack_day(Day.of(day)): _day_label(day, locale) for day in page.of(days)}
    if page.number < page.last:
        choices[str(page.number + 1)] = _("Later days…")
    return choices, tuple(_pack_day(Day.of(day)) for day in chosen)


def _zone_choices(ctx: Context, reading: Reading) -> dict[str, str]:
    likely = (reading.draft.zone, *reading.zones, zones.OF_LANGUAGE.get(ctx.language or ""))
    listed = list(dict.fromkeys(filter(None, (*likely, *zones.COMMON))))[: MOST_CHOICES - 1]
    return {zone: _zone_label(ctx, zone) for zone in listed} | {_MORE_ZONES: _("Another city…")}


def _zone_label(ctx: Context, zone: str) -> str:
    clock = zones.local(ctx.services.now(), zone).time()
    return f"{zones.city_of(zone, ctx.language)} · {_time_label(clock, ctx.language or ENGLISH)}"


def _day_label(day: date, locale: str) -> str:
    return format_skeleton("MMMEd", datetime.combine(day, time()), locale=locale)


def _time_label(clock: time, locale: str) -> str:
    return format_time(clock, "short", locale=locale)


def _hour_label(hour: int, locale: str) -> str:
    """On both kinds of clock, since a language does not tell which one its speaker uses."""
    if locale != ENGLISH:
        return format_skeleton("H", time(hour), locale=locale)
    return f"{hour:02} · {format_skeleton('h', time(hour), locale=locale)}"


def _start_label(moment: float, zone: str | None, locale: str) -> str:
    clock = zones.local(moment, zone)
    when = f"{_day_label(clock.date(), locale)} {_time_label(clock.time(), locale)}"
    is_repeated = clock.utcoffset() != clock.replace(fold=1 - clock.fold).utcoffset()
    if zone is None or is_repeated:
        when += f" {clock.tzname()}"
    return _("Start on {time}").format(time=when)


def _pack_day(day: Day) -> str:
    return f"{day.by}{day.number}"


def _pack(draft: Draft) -> str:
    days, hours = ".".join(map(_pack_day, draft.days)), ".".join(map(str, draft.hours))
    zone = (draft.zone or "").translate(_IN_A_BUTTON)
    return f"{days}-{hours}-{draft.minute}-{draft.weekly:d}{draft.is_one_off_zone:d}-{zone}"


def _unpack(packed: str) -> Draft:
    found = _PACKED.fullmatch(packed)
    zone = found and found[6].translate(_FROM_A_BUTTON)
    if not found or (zone and not zones.is_zone(zone)):
        raise outdated_button()
    return Draft(
        days=tuple(Day(By(by), int(it)) for by, it in re.findall("([a-z])([0-9]+)", found[1])),
        hours=tuple(map(int, re.findall("[0-9]{1,2}", found[2]))),
        minute=int(found[3]),
        weekly=found[4] == "1",
        is_one_off_zone=found[5] == "1",
        zone=zone or None,
    )
