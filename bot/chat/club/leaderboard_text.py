"""A leaderboard as text."""

from collections.abc import Sequence

from bot.accounts.preferences import Preferences
from bot.chat.common import wording
from bot.chat.common.context import Context
from bot.chat.common.names import server_name
from bot.club import pools
from bot.club.pools import Pool
from bot.club.ratings import OPPONENTS_NEEDED
from bot.club.standings import Rung
from bot.i18n import _
from bot.matches.parts.seats import Player

_MEDALS = {1: "🥇 ", 2: "🥈 ", 3: "🥉 "}


def pool_name(ctx: Context, pool: Pool) -> str:
    if pool.club_id == pools.EVERYONE:
        return _("Everyone on this bot")
    return server_name(ctx, pool.club_id)


def season_name(number: int) -> str:
    return _("Season {number}").format(number=number)


async def name_of(preferences: Preferences, user_id: int, name: str) -> str:
    if user_id < 0 and not name:
        return wording.name(Player.person(None))
    chosen = (await preferences.of_player(user_id)).display_name
    return wording.name(Player.person(user_id, chosen or name))


async def table(preferences: Preferences, rungs: Sequence[Rung]) -> str:
    lines = [line(rung, await name_of(preferences, rung.user_id, rung.name)) for rung in rungs]
    settled = sum(not rung.provisional for rung in rungs)
    if settled < len(rungs):
        note = _("Provisional until they have played {count} different people:")
        lines.insert(settled, f"-# {note.format(count=OPPONENTS_NEEDED)}")
    return "\n".join(lines)


def line(rung: Rung, label: str) -> str:
    """The figures come first, in code type, where they line up whatever the names are."""
    place = str(rung.place).rjust(2, "\N{NO-BREAK SPACE}")
    rating = str(rung.rating).rjust(4, "\N{NO-BREAK SPACE}")
    medal = "" if rung.provisional else _MEDALS.get(rung.place, "")
    return f"`{place}` `{rating}` {medal}{label} {rung.wins}/{rung.games}"
