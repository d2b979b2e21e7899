"""A tournament's start, typed or chosen from menus."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from bot.devtools.simulation import interactions
from tests.e2e.evening import Evening

SEOUL = ZoneInfo("Asia/Seoul")


def starts(club, sign_up, zone=SEOUL):
    stamp = re.search(r"It starts on <t:(\d+):F>", club.text(sign_up))
    return stamp and datetime.fromtimestamp(int(stamp[1]), zone)


def offered(club, menus):
    return [label for label in club.buttons(menus) if label.startswith("Start on")]


def choices(club, menus, placeholder):
    [menu] = [it for it in interactions.menus(club.env, menus) if it["placeholder"] == placeholder]
    return {option["label"]: option["value"] for option in menu["options"]}


async def open_and_be_asked(club, **options):
    answer = await club.slash(club.ann, "tournament", **options)
    [menus] = answer.followups
    return club.board, menus.message


async def test_a_start_is_chosen_without_typing_and_the_zone_is_asked_for_once(club):
    ann = club.ann
    [from_menus] = await ann.autocomplete(club.channel, "tournament", "start", "")
    sign_up, menus = await open_and_be_asked(club, start=from_menus["value"], name="Cup")
    await club.choose(ann, "Time zone", "more", message=menus)
    while "Asia/Kathmandu" not in choices(club, menus, "Time zone").values():
        await club.tap(ann, "Next", menus)
    await club.choose(ann, "Time zone", "Asia/Kathmandu", message=menus)
    await club.choose(ann, "Day", choices(club, menus, "Day")["Later days…"], message=menus)
    await club.choose(ann, "Day", list(choices(club, menus, "Day").values())[3], message=menus)
    await club.restart()
    await club.choose(ann, "Hour", "19", message=menus)
    await club.choose(ann, "Minutes", "45", message=menus)
    await club.tap(ann, "Every week", menus)
    await club.tap(ann, *offered(club, menus), menus)
    await club.env.advance_time(5)
    nepal = ZoneInfo("Asia/Kathmandu")
    day = club.env.now().astimezone(nepal) + timedelta(days=25)
    assert f"{starts(club, sign_up, nepal):%F %R}" == f"{day:%F} 19:45"
    assert "Cup" in club.text(sign_up) and "Every week" in club.text(sign_up)

    await club.slash(club.bob, "tournament", start="tomorrow noon")
    assert f"{starts(club, club.board, nepal):%R}" == "12:00"


async def test_a_doubtful_time_takes_one_tap_and_the_rest_of_the_command_is_kept(club):
    options = {"game": "korridor", "format": "knockout", "name": "금요 대회", "weekly": True}
    sign_up, menus = await open_and_be_asked(
        club, start="tomorrow 9:30", timezone="서울", **options
    )
    assert "Which time" in club.text(menus) and not starts(club, sign_up)
    _morning, evening = offered(club, menus)
    await club.tap(club.ann, evening, menus)
    await club.env.advance_time(5)
    assert f"{starts(club, sign_up):%R}" == "21:30"
    assert all(
        it in club.text(sign_up) for it in ("금요 대회", "Korridor", "Knockout", "Every week")
    )


async def test_neither_a_range_nor_a_zone_typed_with_the_time_is_remembered(club):
    await club.slash(club.bob, "tournament", start="tomorrow 20:00 Madrid")
    assert starts(club, club.board, ZoneInfo("Europe/Madrid")).hour == 20
    sign_up, menus = await open_and_be_asked(club, start="Sat 8pm-10")
    assert "-10" in club.text(menus) and not offered(club, menus)
    await club.choose(club.ann, "Time zone", "Asia/Seoul", message=menus)
    await club.tap(club.ann, *offered(club, menus), menus)
    await club.env.advance_time(5)
    assert f"{starts(club, sign_up):%a %R}" == "Sat 20:00"


async def test_only_the_organiser_moves_a_start_and_the_players_are_told(club):
    evening = Evening(club, 3)
    await evening.open(start="tomorrow 8pm", timezone="Seoul")
    assert "Only the organiser" in club.text(await evening.tap(evening.people[0], "Start time"))
    menus = (await evening.tap(club.ann, "Start time")).response.message
    await club.choose(club.ann, "Hour", "22", message=menus)
    await club.tap(club.ann, *offered(club, menus), menus)
    await club.env.advance_time(5)
    assert starts(club, evening.message).hour == 22
    assert set(club.pinged(club.notices("starts")[-1])) == {it.id for it in evening.people}

    await club.tap(club.ann, "Start time", menus)
    await evening.tap(club.ann, "Start")
    assert "started already" in club.text(await club.tap(club.ann, *offered(club, menus), menus))
