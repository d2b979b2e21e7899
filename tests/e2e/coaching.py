"""What the tests of the coach share."""

from bot.chat.matches.games.base import PLAY
from bot.coach import reviews, service
from bot.devtools.simulation import interactions
from tests.e2e.test_whole_games import steps_to

OUTDATED = "That button does not work any more"
NO_HELP = "belongs to your match #"

_LINES = {
    "wallgo": "d5 d3 e4 c3 b2a1n d3e3n f6g7w b6c6e a1b1e f2f3n c3c2w e4f5n",
    "korridor": "e2 e8 d2 e7 c2 e6 c1 e5 a7h e4 b1 e3",
}
LINES = {game: moves.split() for game, moves in _LINES.items()}


def record_text(game, moves):
    return f"{game} 2: {' '.join(moves)}"


async def enter_move(club, person, message, move):
    """Tap out the move on a private message."""
    for step in [*steps_to(move), f"{PLAY}{move}"]:
        target = next(t for t in club.all_buttons(message) if t.rstrip("~").endswith(f":{step}"))
        await person.click(message, custom_id=target)


async def finished_match(club, game, moves=None):
    """Ann and Bob play the moves, and Ann resigns. Returns the scorecard."""
    await club.challenge(game)
    await club.play(*(moves or LINES[game]))
    await club.slash(club.ann, "resign")
    return club.board


async def answer_to(club, person, message, target):
    """The text that answers a button which the message does not have."""
    answer = interactions.tap(club.env, person, message, target)
    await club.env.settle()
    return club.text(answer)


def hurry(monkeypatch):
    monkeypatch.setattr(service, "HINT_SECONDS", 0.05)
    monkeypatch.setattr(reviews, "REVIEW_SECONDS", 0.5)
    monkeypatch.setattr(service, "ANALYSIS_SECONDS", 0.05)
