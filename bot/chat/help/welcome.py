"""Buttons that lead to a game, for whoever has none."""

from bot.chat.common.layout import Button, Divider, Part, Screen, Style, address
from bot.i18n import _
from bot.wording.words import game_title
from engine.registry import GAMES


def first_steps() -> list[Part]:
    """The five things that a newcomer wants."""
    return [
        _(
            "### Two games of walls\n"
            "In **Wall Go** you wall off more squares than the others. "
            "In **Korridor** you race across the board, and fence the others in."
        ),
        Divider(),
        f"🎓 **{_('Learn in two minutes')}**",
        _lessons(),
        f"🤖 **{_('Play an easy AI')}**",
        _easy_games(),
        f"👥 **{_('Play with friends')}**",
        [Button(_("{game} lobby").format(game=game_title(g)), address("lobby", g)) for g in GAMES],
        [
            Button(_("{game} in pairs").format(game=game_title(g)), address("pairs", g))
            for g in GAMES
        ],
        [
            Button(_("{game} as a crowd").format(game=game_title(g)), address("crowd-lobby", g))
            for g in GAMES
        ],
        "-# " + _("Unevenly matched? Choose a handicap in the lobby, or add `handicap:auto`."),
        f"🔎 **{_('Play whoever is around')}**",
        [_opponent()],
        f"🧩 **{_('Solve the daily puzzle')}**",
        [Button(_("Solve {game}").format(game=game_title(g)), address("daily", g)) for g in GAMES],
        Divider(),
    ]


def the_rest() -> Button:
    return Button(_("More"), address("commands"))


def nothing_yet(text: str) -> Screen:
    offer = _("Start one against the AI, or find a person:")
    return Screen([f"{text}\n{offer}", _easy_games(), _lessons(), [_opponent()]])


def _easy_games() -> list[Button]:
    return [
        Button(_("Play {game}").format(game=game_title(game)), address("easy", game), Style.primary)
        for game in GAMES
    ]


def _lessons() -> list[Button]:
    return [
        Button(_("Learn {game}").format(game=game_title(game)), address("learn", game))
        for game in GAMES
    ]


def _opponent() -> Button:
    return Button(_("Find an opponent"), address("play", 0))
