"""Buttons that are already posted keep their meaning, and any other id is turned away."""

import random

import pytest

from bot.chat.command_tree import all_commands
from bot.chat.common import routes
from bot.chat.common.context import Denied

# One id of each released route. One that a public message can bear is never changed.
POSTED = """
    manage-former status alert:disk:open alert-me:on
    drills drill-list drill-choose drill:1:2:a drill-answer:1:2:0 drill-drop:1:2 drill-keep:1:2
    insights:a
    here:1 tournament-here:1
    handicap:1 again-even:1
    path:a learn:a level:a:easy any-level:a any-lesson:a
    ladder-targets:1 ladder-challenge:1:2 ladder-withdraw:1:2 ladder-away:1 ladder-back:1
    ladder-levels:1 ladder-seat:1 ladder-crowns:1:1 ladder-ask-close:1 ladder-close:1
    view:a:a:1:review:1:a view-at:a:a:replay
    arena-ai:1 arena-rest:1 arena-return:1
    rated-puzzle:a:a rush:a rush-start:a rush-pick:a:1:a rush-skip:a:1
    claim:1:1 all-stats tournament-when:1 start-at:1:2:a start-menu:1:d:a start-zones:1:a:2
    abort:1 accept:1 add-ai:1 ally:1 analyse-line:a
    answer-chosen:1 answer:1:2:1 ask-bar:a:1 ask-block:1:1
    ask-end:1 ask-match-number ask-name ask-reset:a ask-resign:1 ask-restart:1:2 ask-season ask-void
    bar:a:1 block:1:1 blocked:1 board:1 cancel-seek:1 choose-setting:a
    clear-setting:a climb:1 clock:1 commands confirm-seek:1 daily:a dismiss:1 easy:a end:1
    faster-board:1 find-board:1 forget games:1 give-up:a:1:a help hint-play:1:1:a
    hint-step:1:1:a:1 hint:1 history:1 join:1 leaderboard:a:1 leave:1 lesson:a:a:a manage
    manage-acts:1 manage-matches manage-player manage-players manage-setting
    more:1 never-mind offer:1:takeback:2 option:1:a:a own-stats pick:1:2:=b2c3n
    play:1 post-leaderboard:a:1 post-replay:1 post-standings:a:1:2 practice:a:easy:a puzzle:a:1:a:a
    record:1 remove-ai:1 replay:1 reset:a resign:1
    retry:a:1 review-line:a review:1 rules:a:1 save-setting:a say:1:a season:a
    seek-ai:1 seek-role sequel:a:1:a server-settings server-stats set-name set-server:a:a set:a:a
    settings share-puzzle:a:1 share-result:1 solution-step:a:1:1 solution:a:1 standings:a:1:2
    start-season:1 start:1 switch-setting:a:1 take-seek:1 talk:1 text-board:1 touch-home touch:1
    tournament-ask-cancel:1 tournament-ask-remove:1 tournament-cancel:1:1 tournament-details:1
    tournament-game:1 tournament-games:1:1 tournament-join:1 tournament-leave:1 tournament-manage:1
    tournament-page:1:1 tournament-pause:1 tournament-players:1:1 tournament-remove:1:1
    tournament-result:1:1:1 tournament-resume:1 tournament-start:1 tournament-table:1
    tournament-touch:1 tournament-withdraw:1 unblock:1 void:1 watch:1 watchable:1
    widen-seek:1 zoom:1
    join-team:1:2 add-ai-to:1:2 side:1 leave-pair:1 go-on-alone:1 rejoin:1 pairs:a
    lobby:a open-games:1 join-open:a:1
    vote:1 ballot:1:2:=e2 ask-vote-resign:1 crowd-lobby:a crowd-teams:1 crowd-host:1 crowd-invite:1
    crowd-again:1 crowd-close:1 standing standing-set-up:a standing-channel:a standing-start:a:1:1h
    standing-ask-stop:a standing-stop:a
"""


@pytest.fixture(autouse=True)
def _registered():
    all_commands()


def test_every_posted_id_is_understood():
    for custom_id in POSTED.split():
        _handler, arguments = routes.parse(custom_id)
        assert [str(argument) for argument in arguments] == custom_id.split(":")[1:]
    assert {custom_id.split(":")[0] for custom_id in POSTED.split()} == set(routes._routes)


def test_a_damaged_id_is_read_within_bounds_or_refused():
    rng, refused = random.Random(3), 0
    for _ in range(5000):
        letters = list(rng.choice(POSTED.split()))
        for _ in range(rng.randint(1, 3)):
            noise = rng.choice([":", "", "-1", "9" * 20, "٣", "\0", " ", "`", "@", "~", "7"])
            letters[rng.randrange(len(letters))] = noise
        try:
            _handler, arguments = routes.parse("".join(letters))
        except Denied:
            refused += 1
            continue
        assert all(0 <= number < 2**63 for number in arguments if isinstance(number, int))
        assert all(text.isascii() and not set(text) & set("`@ \0") for text in map(str, arguments))
    assert 0 < refused < 5000
