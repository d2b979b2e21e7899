"""The referee sees each way in which a clock can be wrong, and lets pass what the rules forgive."""

import pytest

from bot.devtools.soak.referee import ALL, HOST, PROBE, WEB, Referee, Sent, Trouble, Turn


def stall(since, until, touches=ALL):
    return Trouble([HOST, touches], since, until, notice=0)


def outage(way, since, until):
    return Trouble([way], since, until, notice=PROBE + 1, before=PROBE, after=2)


def in_discord(ended, *, shown=(0,), moved=True, allowed=30, **outcome):
    sent = [Sent(ended)] * moved
    ending = {"ended": (ended, ended), "arrived": ended, **outcome}
    return Turn("ann", 1, {ALL, "shard 0"}, allowed, None, list(shown), sent, **ending)


def on_page(ended, *, began=0, thought=None, moved=True, **outcome):
    sent = [Sent(ended, ended - began if thought is None else thought)] * moved
    ending = {"ended": (ended, ended), "arrived": ended, **outcome}
    return Turn("bob", 2, {ALL, WEB}, 30, (began, began), [], sent, **ending)


def verdicts(turns, troubles=(), unanswered=()):
    referee = Referee(lambda: 10_000)
    referee.turns, referee.troubles, referee.unanswered = turns, troubles, unanswered
    return [problem.partition(":")[0] for problem in referee.problems()]


SHORT_STALLS = [stall(at, at + 1.5) for at in (2, 6, 10, 14)]
MACHINE = Trouble([HOST, ALL], 2, 8, is_injected=False)


@pytest.mark.parametrize(
    ("turn", "troubles", "fair", "too_much", "too_little"),
    [
        (in_discord(10), [], (9.1, 10.9), 11, 9),
        (in_discord(10, shown=[4]), [], (6,), 10, 5),
        (in_discord(20), [stall(5, 13)], (12, 11.5), 13, 10),
        (in_discord(20), SHORT_STALLS, (14, 12), 15, 9),
        (in_discord(3620, shown=[0, 3611]), [stall(10, 3610)], (20, 19), 21, 0),
        (in_discord(28), [outage("shard 0", 10, 20)], (18, 13), 19, 9),
        (in_discord(28), [outage("shard 1", 10, 20), outage(WEB, 5, 25)], (28,), 29, 27),
        (on_page(28), [outage("shard 0", 10, 20)], (28,), 29, 27),
        (on_page(28), [outage(WEB, 10, 20), stall(17, 22)], (16, 11), 17, 7),
        (in_discord(28), [stall(5, 25, "shard 1")], (28,), 29, 27),
        (in_discord(20), [outage("shard 0", 10, 13)], (20, 12), 21, 8),
        (in_discord(20), [MACHINE], (20, 14), 21, 12),
        (on_page(10, thought=5), [], (9,), 10, 8),
    ],
)
def test_a_charge_is_wrong_from_a_second_on(turn, troubles, fair, too_much, too_little):
    def judged(charged):
        turn.charged = charged
        return verdicts([turn], troubles)

    assert [judged(charged) for charged in fair] == [[]] * len(fair)
    assert judged(too_much) == ["wrongly charged"]
    assert judged(too_little) == ["wrongly given back"]


def test_the_lag_allowance_fills_up_to_seven_seconds_and_is_spent():
    quick = [on_page(at + 1, began=at, charged=1) for at in range(10)]
    slow = [
        on_page(30, began=20, thought=1, charged=3),
        on_page(50, began=40, thought=1, charged=9),
    ]
    assert verdicts(quick + slow) == []
    slow[0].charged, slow[1].charged = 10, 3
    assert verdicts(quick + slow) == ["wrongly charged", "wrongly given back"]


def test_a_late_move_must_be_refused_and_one_in_time_must_not():
    assert verdicts([in_discord(31)]) == ["late move taken"]
    assert verdicts([in_discord(31, is_lost=True)]) == []
    assert verdicts([in_discord(29, is_lost=True)]) == ["lost too early"]
    assert verdicts([in_discord(35)], [stall(5, 13)]) == []
    assert verdicts([on_page(31.5, thought=20)]) == []


def test_the_bot_is_held_to_its_own_countdown_unless_a_fault_is_dated_back():
    assert verdicts([in_discord(35)], [MACHINE]) == []
    assert verdicts([in_discord(35, countdown=(30, 4))], [MACHINE]) == ["late move taken"]
    assert verdicts([in_discord(39, countdown=(30, 4))], [MACHINE, outage("shard 0", 31, 32)]) == []


def test_a_loss_comes_neither_early_nor_late():
    def away(ended, troubles=(), turn=in_discord, **more):
        return verdicts([turn(ended, moved=False, is_lost=True, **more)], troubles)

    assert away(32) == away(33, turn=on_page) == away(60, [outage(WEB, 3, 30)], on_page) == []
    assert away(30) == away(32, turn=on_page) == away(32, shown=[]) == ["lost too early"]
    assert away(32, [outage(WEB, 3, 30)], on_page) == ["lost too early"]
    assert away(34) == away(50, [outage(WEB, 3, 18)]) == away(80, [stall(3, 9)]) == ["no loss"]


def test_patience_runs_only_while_nothing_is_wrong():
    referee = Referee(lambda: 20)
    referee.troubles = [MACHINE, outage(WEB, 10, 20)]
    assert referee.calm_since({ALL, "shard 0"}, 0) == 13


def test_a_tap_is_owed_an_answer_only_while_its_way_works():
    taps = [({ALL, "shard 0"}, (10, 13))]
    assert verdicts([], [outage("shard 1", 5, 20)], taps) == ["unanswered"]
    assert verdicts([], [outage("shard 0", 5, 20)], taps) == []
