"""Buttons that are already posted keep their meaning, and any other id is turned away."""

import random

import pytest

from bot.chat import routes
from bot.chat.errors import Denied
from bot.chat.features import all_commands

# One id of each released route. Lines are added here, and never changed.
POSTED = """
    touch:1
    abort:1 accept:1 add-ai:1 ally:1 answer:1:2:1 ask-end:1 ask-name ask-resign:1 ask-restart:1:2
    board:1 clock:1 daily:a dismiss:1 easy:a end:1 forget games:1 hint:1 history:1 join:1
    leaderboard:a:1 leave:1 lesson:a:a:a more:1 never-mind offer:1:takeback:2 option:1:a:a
    own-stats pick:1:2:=b2c3n post-leaderboard:a:1 post-replay:1 practice:a:easy:a puzzle:a:1:a:a
    record:1 remove-ai:1 replay:1 replay-at:1:2 replay-jump:1 resign:1 retry:a:1 review:1 rules:a:1
    sequel:a:1:a server-settings server-stats set:a:a set-name set-server:a:a settings
    share-puzzle:a:1 solution:a:1 start:1 zoom:1
    ask-bar:a:1 ask-match-number ask-reset:a ask-season ask-void bar:a:1 choose-setting:a
    clear-setting:a climb:1 manage manage-acts:1 manage-matches manage-player manage-players
    manage-setting post-standings:a:1:2 reset:a save-setting:a season:a standings:a:1:2
    start-season:1 switch-setting:a:1 void:1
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
