from datetime import UTC, datetime

import pytest

from bot.refusals import Refused
from bot.tournaments.reasons import Reason
from bot.tournaments.start_times import read_start, read_zone, week_after, zones_like


def at(text):
    return datetime.fromisoformat(f"2030-{text}").replace(tzinfo=UTC).timestamp()


NOW = at("03-20 03:00")  # Noon on a Wednesday, in Seoul.
TYPED = {
    "03-20 03:30": ["30m", "in 30 minutes", " 30 MIN ", "30분 후", "３０分後", "0.5h", "12:30"],
    "03-20 04:30": ["1h30m", "1 hour 30 minutes", "+90m", "1h30 from now"],
    "03-20 11:00": [
        "20:00",
        "8pm",
        "at 8 p.m.",
        "20.00",
        "tonight 8pm",
        "오후 8시",
        "20時",
        "20h00",
    ],
    "03-21 00:00": ["9am", "09:00", "tomorrow 9:00", "9am tomorrow", "mañana a las 9:00"],
    "03-22 11:00": ["Fri 20:00", "friday, 8PM", "8pm on Friday", "금요일 20시", "viernes 20:00"],
    "03-27 02:00": ["wed 11:00", "2030-03-27 11:00", "2030/3/27 11am", "2030-03-27T02:00Z"],
    "03-20 20:00": ["20:00 UTC", "21:00 UTC+1", "4pm ET", "21:00 Madrid", "1:30am +05:30"],
    "03-23 03:00": [f"<t:{at('03-23 03:00'):.0f}:F>", "3 days", "sat 12pm", "12pm KST saturday"],
}
REFUSED = {
    Reason.UNREADABLE_TIME: ["soon", "8", "25:00", "2030-02-30 20:00", "blursday 20:00", "friday"],
    Reason.UNKNOWN_ZONE: ["20:00 Mars", "20:00 UTC+99", "20:00 ../../etc/passwd"],
    Reason.TIME_HAS_PASSED: ["today 9am", "2029-03-27 11:00", "<t:1>", "0001-01-01 00:00"],
    Reason.TOO_FAR_AHEAD: ["61d", "9999-12-31 23:59", "99999 days"],
}


def test_times_as_people_type_them():
    read = {text: read_start(text, "Asia/Seoul", NOW)[0] for ts in TYPED.values() for text in ts}
    assert read == {text: at(moment) for moment, texts in TYPED.items() for text in texts}


def test_a_time_that_cannot_be_used_is_refused_with_the_cause():
    for reason, texts in REFUSED.items():
        for text in texts:
            with pytest.raises(Refused) as refusal:
                read_start(text, "Asia/Seoul", NOW)
            assert refusal.value.reason is reason, text
    with pytest.raises(Refused, match="NEEDS_A_ZONE"):
        read_start("20:00", None, NOW)


def test_a_weekly_start_keeps_its_local_hour_over_summer_time_and_downtime():
    assert read_zone("madrid") == zones_like("madr")[0] == "Europe/Madrid"
    assert week_after(at("03-29 19:00"), "Europe/Madrid", 0) == at("04-05 18:00")
    assert week_after(at("03-29 19:00"), read_zone("gmt+1"), at("04-06 00:00")) == at("04-12 19:00")


def test_suggestions_begin_with_what_was_typed_or_else_with_common_zones():
    assert zones_like("UTC+9") == ["UTC+09:00"] and zones_like("est")[0] == "America/New_York"
    assert {"UTC", "Asia/Seoul"} <= set(zones_like("")[:25]) and not zones_like("nowhere")
