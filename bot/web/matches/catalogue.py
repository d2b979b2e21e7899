"""What a new game can be, for the page's forms. It all comes from the registry."""

from collections.abc import Iterable

from bot.clocks.controls import clocks_for
from bot.i18n import _
from bot.matches import phrases
from bot.matches.parts.seats import Engine
from bot.path.service import Paths
from bot.web.common.positions import Json, position_view
from bot.web.path.api import summary
from bot.wording import handicaps, words
from bot.workers.engines import Engines
from engine.record import read_record
from engine.registry import GAMES, all_setups
from engine.search.levels import LEVELS

SAMPLES = {
    "wallgo": "wallgo show 2 pawns b2 c5 f6 e3 / b6 e5 f2 c3 "
    "walls a2n b2n b2e b1e c5w e3e f6w f5n g5n / b6e b5n e5s c3e f2w f2n g2n:",
    "korridor": "korridor 2: e2 e8 e3 e7 e4 e6 d6h d4h f6h c5v b2h f3v",
}
"""What the home page shows of each game."""


async def catalogue(paths: Paths, engines: Engines, user_id: int) -> Json:
    climbs = {game: await paths.of(user_id, game) for game in GAMES}
    return {
        "games": [
            {
                "name": game.name,
                "title": words.game_title(game.name),
                "players": game.player_counts,
                "rules": [(word, _(name)) for word, name in game.rule_sets.items()],
                "switches": [
                    {"word": switch.word, "label": _(switch.when_on), "usual": switch.usual_for}
                    for switch in game.switches
                ],
                "handicaps": list(handicaps.choices(game.name).items()),
                "evenLevel": climbs[game.name].practice.even_level.value,
                "path": summary(climbs[game.name]),
                "clocks": [(name, words.clock(c)) for name, c in clocks_for(game.name).items()],
                "sample": position_view(read_record(SAMPLES[game.name]).final_state()),
            }
            for game in GAMES.values()
        ],
        "levels": [(level.value, words.level_name(level)) for level in LEVELS],
        "engines": {
            str(setup): engine_choices(map(Engine, names))
            for setup in all_setups()
            if (names := engines.playing(setup))
        },
        "phrases": [(name, _(text)) for name, text in phrases.PHRASES.items()],
    }


def engine_choices(engines: Iterable[Engine]) -> list[tuple[str, str]]:
    return [(engine.value, words.ai_name(engine)) for engine in engines]
