"""The messages that the bot posts in a server by itself."""

from collections.abc import Mapping, Sequence

from bot.accounts.preferences import Preferences
from bot.boards.model import Board
from bot.chat.club import leaderboard_text
from bot.chat.common import wording
from bot.chat.common.layout import Button, Card, Divider, Part, Screen, Style, address
from bot.chat.common.pictures import board_picture
from bot.chat.matches.screens import common, scorecard
from bot.club.ratings import OPPONENTS_NEEDED
from bot.club.standings import Rung, champions
from bot.i18n import _
from bot.matches.model import Match
from bot.puzzles.wording import DIFFICULTY_NAMES
from bot.services import Services
from bot.times import date_of
from engine.coach import puzzles as puzzle_book
from engine.registry import GAMES
from rendering.board import SMALL_SIZE

_SOLVERS_NAMED = 10


def result(match: Match, board: Board) -> Screen:
    assert match.result
    ranks, ratings = match.result.ranks, match.result.ratings
    lines = [
        common.caption(match),
        f"### {scorecard.headline(match, match.result)}",
        scorecard.ending_text(match, match.result),
    ]
    for seat in sorted(match.setup.seats, key=lambda seat: ranks[seat - 1]):
        change = f" · {wording.rating_change(*ratings[seat - 1])}" if ratings else ""
        lines.append(f"`{ranks[seat - 1]}` {wording.seated_name(match, seat)}{change}")
    replay = Button(_("Replay"), address("replay", match.id))
    buttons = [*wording.way_to(board), *([replay] if match.moves else [])]
    return Screen(["\n".join(lines), buttons])


async def final_tables(
    preferences: Preferences, season: int, tops: Mapping[str, Sequence[Rung]]
) -> Screen:
    parts: list[Part] = ["### 🏁 " + _("Season {number} is over").format(number=season)]
    for game, rungs in tops.items():
        names = [
            await leaderboard_text.name_of(preferences, r.user_id, r.name) for r in champions(rungs)
        ]
        verdict = (
            "👑 " + _("Champion: {players}").format(players=", ".join(names))
            if names
            else _(
                "No champion: nobody both won a game and played {count} different people."
            ).format(count=OPPONENTS_NEEDED)
        )
        heading = f"**{wording.game_title(game)}**\n{verdict}"
        parts += [Divider(), heading, await leaderboard_text.table(preferences, rungs)]
    fresh = _("Season {number} has begun, and everyone starts afresh.").format(number=season + 1)
    game = next(iter(tops or GAMES))
    whole = Button(_("The whole table"), address("standings", game, season, 0))
    return Screen([*parts, Divider(), fresh, [whole]])


async def puzzles(services: Services, guild_id: int, day: int) -> Screen:
    date = date_of(day)
    parts: list[Part] = ["### 🧩 " + _("The puzzles of {date}").format(date=date)]
    buttons = []
    for game in GAMES:
        puzzle = puzzle_book.daily(game, date)
        task = _("{colour} to move and win").format(colour=wording.colour(puzzle.solver))
        lines = [
            f"**{wording.game_title(game)}** · {_(DIFFICULTY_NAMES[puzzle.difficulty])}",
            f"{wording.emoji(puzzle.solver)} {task}",
            await _solvers(services, guild_id, day - 1, game),
        ]
        picture = await board_picture(puzzle.state, size=SMALL_SIZE)
        parts.append(Card("\n".join(filter(None, lines)), picture))
        label = _("Solve {game}").format(game=wording.game_title(game))
        buttons.append(Button(label, address("daily", game), Style.primary))
    note = _("Solve one and press Share, and tomorrow's post names you.")
    return Screen([*parts, buttons, f"-# {note}"])


async def _solvers(services: Services, guild_id: int, day: int, game: str) -> str:
    found = await services.honours.sharers(guild_id, day, game)
    names = [
        await leaderboard_text.name_of(services.preferences, each.user_id, each.name)
        + ("" if each.misses else " 🎯")
        for each in found[:_SOLVERS_NAMED]
    ]
    if len(found) > len(names):
        names.append(f"+{len(found) - len(names)}")
    return _("Solved yesterday by {players}").format(players=", ".join(names)) if names else ""
