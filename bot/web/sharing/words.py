"""What is said of an invitation or a share, on its page and in its preview alike."""

from bot.i18n import N_, _
from bot.matches import lobby
from bot.matches.model import Match, Status
from bot.web.common.positions import Json
from bot.wording import endings, words
from engine.record import Record
from engine.registry import GAMES

IN_THREE_LINES = {
    "wallgo": (
        N_("Move one of your pawns up to two squares, then build a wall beside it."),
        N_("Squares that are walled in with only your pawns are yours."),
        N_("When the players are all walled apart, whoever has the most squares wins."),
    ),
    "korridor": (
        N_("Be the first to get your pawn to the far side."),
        N_("On each turn, step one square or put up a fence."),
        N_("A fence makes the way longer, but may never close it."),
    ),
}


def invitation(match: Match) -> Json | None:
    """None unless it is an open lobby."""
    if match.status is not Status.LOBBY or match.seek:
        return None
    host, game = words.plain_name(match.player(lobby.host(match))), match.setup.game
    is_rated = lobby.can_be_rated(match) and match.stakes.unrated is None
    return {
        "headline": _("{player} invites you to {game}").format(
            player=host, game=words.game_title(game)
        ),
        "terms": [
            *(words.side_words(match) or [_("{count} players").format(count=_seats(match))]),
            *words.setup_words(match.setup),
            *[_("From a chosen position")] * match.options.is_practice,
            words.clock(match.options.clock),
            _("Rated") if is_rated else _("Unrated"),
        ],
        "rules": list(map(_, IN_THREE_LINES[game])),
    }


def _seats(match: Match) -> str:
    """Each number that it can still start with. Korridor has no game for three."""
    fewest, most = match.setup.players, lobby.capacity(match)
    return "/".join(str(n) for n in GAMES[match.setup.game].player_counts if fewest <= n <= most)


def story(record: Record, match: Match | None) -> Json:
    setup = record.setup
    told = {"title": words.game_title(setup.game), "terms": words.setup_words(setup)}
    if match is None or match.result is None:
        names = list(map(words.colour, setup.seats))
        return told | {"names": names, "headline": "", "ending": "", "winners": []}
    result, names = match.result, list(map(words.plain_name, match.players))
    winners = sorted(result.winners)
    return told | {
        "names": names,
        "headline": endings.headline(match, result, [names[seat - 1] for seat in winners]),
        "ending": endings.ending_text(match, result),
        "winners": [] if result.is_draw else winners,
    }
