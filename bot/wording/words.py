"""Names of games, players, levels and clocks."""

from collections.abc import Callable

from bot.accounts.lookalikes import passes_for_former
from bot.accounts.names import cleaned, isolated
from bot.accounts.names import one_line as one_line
from bot.clocks.controls import TimeControl
from bot.i18n import N_, _, ngettext
from bot.matches.model import Match
from bot.matches.parts.options import SideKind
from bot.matches.parts.seats import Engine, Machine, Player
from bot.times import DAY, HOUR, MINUTE
from engine.game import Seat, Setup
from engine.registry import GAMES
from engine.search.levels import Level
from rendering.seats import SEAT_STYLES

Naming = Callable[[Player], str]
"""Writes a player's name as a front end shows it."""

LEVEL_NAMES = {
    Level.EASY: N_("Easy"),
    Level.NORMAL: N_("Normal"),
    Level.HARD: N_("Hard"),
    Level.CHALLENGER: N_("Challenger"),
}
SIDE_NAMES = {SideKind.PAIR: N_("Pairs"), SideKind.CROWD: N_("Crowd")}
ALONE = "alone"
"""In a menu of sides, for none."""
SIDE_CHOICES = {
    ALONE: N_("Everyone for themselves"),
    SideKind.PAIR.value: N_("Pairs: two against two"),
    SideKind.CROWD.value: N_("Crowd: the channel votes"),
}
AI_IS_BUSY = N_("The AI is busy just now, so this may take a little longer.")
RULE_SET_NAMES = {word: name for game in GAMES.values() for word, name in game.rule_sets.items()}


def game_title(game: str) -> str:
    return _(GAMES[game].title)


def colour(seat: Seat) -> str:
    return _(SEAT_STYLES[seat - 1].name)


def level_name(level: Level) -> str:
    if level in LEVEL_NAMES:
        return _(LEVEL_NAMES[level])
    return _("Level {number}").format(number=level.number)


def ai_name(machine: Machine) -> str:
    if isinstance(machine, Engine):
        return _("{name} (host’s engine)").format(name=isolated(machine.engine))
    return _("{level} AI").format(level=level_name(machine))


def plain_name(player: Player) -> str:
    """For labels and other places that take no Markdown."""
    if player.pair:
        first, second = map(plain_name, player.members)
        return _("{first} & {second}").format(first=first, second=second)
    if crowd := player.crowd:
        if crowd.team:
            return _("Team {letter}").format(letter="AB"[crowd.team - 1])
        return isolated(crowd.name) if crowd.name else _("The channel")
    if player.user_id is not None:
        # A name from Discord cannot be refused.
        name = cleaned(player.name)
        return isolated(name) if name and not passes_for_former(name) else _("Player")
    machine = player.engine or player.own_level
    return ai_name(machine) if machine else _("Former player")


def title(match: Match) -> str:
    return f"{game_title(match.setup.game)} #{match.id}"


def rating_change(before: int, after: int) -> str:
    return _("rating {rating} ({change})").format(rating=after, change=f"{after - before:+}")


def versus(match: Match) -> str:
    """The match in one plain line, to tell it from others."""
    names = " · ".join(plain_name(player) for player in match.players)
    return f"{title(match)}: {names}"


def setup_words(setup: Setup) -> list[str]:
    game = GAMES[setup.game]
    words = [_(game.rule_sets[setup.rules])] if setup.rules else []
    words += [_(it.when_on) for it in game.switches if it.word in setup.switches]
    return [*words, *handicap_words(setup)]


def handicap_words(setup: Setup) -> list[str]:
    return [handicap_name(setup.handicap)] if setup.handicap else []


def handicap_name(size: int) -> str:
    return _("Handicap {count}").format(count=size)


def side_words(match: Match) -> list[str]:
    return [_(SIDE_NAMES[match.options.side])] if match.options.side else []


def team_name(team: int) -> str:
    return _("Side {letter}").format(letter="AB"[team - 1])


def clock(chosen: TimeControl | None) -> str:
    if chosen is None:
        return _("No clock, but three days at most for a move")
    seconds = chosen.seconds
    if chosen.plays_on:
        return _("TV clock: {count} seconds, then a random move").format(count=seconds)
    if chosen.is_whole_game:
        return _("{minutes} minutes, plus {seconds} seconds a move").format(
            minutes=seconds // MINUTE, seconds=chosen.increment
        )
    if seconds % DAY == 0:
        days = seconds // DAY
        return ngettext("{count} day a move", "{count} days a move", days).format(count=days)
    if seconds == HOUR:
        return _("1 hour a move")
    if seconds % MINUTE == 0:
        return _("{count} minutes a move").format(count=seconds // MINUTE)
    return _("{count} seconds a move").format(count=seconds)


def time_left(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), MINUTE))


def backups_forget(days: int) -> str:
    """Nothing if the bot keeps none."""
    text = ngettext(
        "The bot's backups forget you within {count} day.",
        "The bot's backups forget you within {count} days.",
        days,
    )
    return text.format(count=days) if days else ""
