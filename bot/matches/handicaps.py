"""How large a match's handicap is and who gets it, and the offer of one after one-sided games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from bot.matches import positions
from bot.matches.model import Match, Status
from bot.matches.parts.offers import OfferKind
from bot.matches.parts.options import First, Handicap, SideKind
from bot.matches.parts.result import Evening
from bot.matches.parts.seats import Player
from bot.matches.reasons import Reason
from bot.refusals import Refused
from engine.errors import Refusal, RefusalError, SetupError
from engine.game import Seat
from engine.reading.handicap import HANDICAP, NONE, size_of
from engine.record import Record
from engine.registry import GAMES, make_setup
from engine.search import ladder
from engine.search.handicaps import even_handicap
from engine.search.levels import Level
from engine.text import normalise

AUTO = "auto"
ONE_SIDED = 3
"""After so many wins in a row, Play again offers a handicap."""
_AUTO_WORDS = (AUTO, "even", "automatic", "automático", "automatico", "自動", "自动", "자동")
_PUNCTUATION = " `'\".,;:=!()。、"
_LEAD_OF_A_SWEEP = 240
"""In rating. It wins four games in five, as is expected of whoever has won three of three."""


@dataclass(frozen=True, slots=True)
class Strengths:
    """By user, for those who have such a rating in the game."""

    practice: Mapping[int, int] = field(default_factory=dict)
    club: Mapping[int, int] = field(default_factory=dict)


def read(text: str | None, game: str) -> Handicap | None:
    """As a player types it. Raises `Refused`."""
    text = normalise(text or "").strip(_PUNCTUATION)
    if named := HANDICAP.match(text):
        rest = text[named.end() :].strip(_PUNCTUATION)
        text = f"{named['size'] or ''} {rest}".strip() or named["word"] or ""
    if NONE.fullmatch(text):
        return None
    if text in _AUTO_WORDS:
        return Handicap(auto=True)
    try:
        return Handicap(make_setup(game, handicap=size_of(text, game)).handicap)
    except SetupError:
        raise Refused(Reason.NO_SUCH_HANDICAP, most=GAMES[game].most_handicap) from None


def value_of(handicap: Handicap | None) -> str:
    """What `read` takes for it."""
    return AUTO if handicap and handicap.auto else str(handicap.size if handicap else 0)


def on_record(record: Record, asked: Handicap | None) -> Record:
    """A record that names no handicap may be given a number, if it can be played with it."""
    setup = record.setup
    if asked is None or (not asked.auto and asked.size == setup.handicap):
        return record
    refusal = Refused(Reason.OPTION_AGAINST_RECORD, option="handicap", setup=setup)
    if asked.auto or setup.handicap:
        raise refusal
    switches = GAMES[setup.game].switches_of(setup)
    given = make_setup(setup.game, setup.players, setup.rules, switches, setup.position, asked.size)
    try:
        Record(given, record.moves).final_state()
    except RefusalError:
        raise refusal from None
    return Record(given, record.moves)


def check_seats(handicap: Handicap | None, seats: int) -> None:
    if handicap and seats > 2:
        raise SetupError(Refusal.HANDICAP_FOR_TWO)


def may_be_chosen(match: Match) -> bool:
    """In a lobby as it stands."""
    options = match.options
    has_two_seats = options.side is not None or max(options.players or 2, len(match.players)) == 2
    return has_two_seats and not options.is_practice


def sides(match: Match) -> tuple[list[Player], list[Player]]:
    """Of a lobby: the host's, and the other."""
    place = match.seats.people[0] - 1
    team = match.players[place].team
    own = [at == place or (team and it.team == team) for at, it in enumerate(match.players)]
    return (
        [player for player, is_own in zip(match.players, own, strict=True) if is_own],
        [player for player, is_own in zip(match.players, own, strict=True) if not is_own],
    )


def settle(match: Match, known: Strengths) -> Match:
    """For a lobby at each change, so that it starts on the terms that it showed."""
    asked, game = match.options.handicap, match.setup.game
    if asked is None or match.status is not Status.LOBBY:
        return match
    if match.options.side is SideKind.CROWD:
        known = Strengths()  # The host only keeps the channel's seat.
    own, other = sides(match)
    for_host = _by_first(match)
    if for_host is None and other:
        for_host = _is_weaker(own, other, game, known)
    size, unrated = 0 if asked.auto else asked.size, None
    if asked.auto:
        ratings = [_practice(player, game, known) for player in match.players]
        unrated = ratings.index(None) + 1 if None in ratings else None
        if other and not (unrated or match.options.side):
            helped, giving = (own, other) if for_host else (other, own)
            low, high = (_practice(it[0], game, known) or 0 for it in (helped, giving))
            size = even_handicap(game, low, high)
    options = replace(match.options, handicap=Handicap(size, asked.auto, for_host, unrated))
    return replace(match, options=options, setup=replace(match.setup, handicap=size))


def objection(match: Match) -> Refused | None:
    """Why a lobby's `auto` needs a number instead."""
    asked, most = match.options.handicap, GAMES[match.setup.game].most_handicap
    if asked and asked.auto and match.options.side:
        return Refused(Reason.NO_RATING_FOR_A_SIDE, most=most)
    if asked and asked.unrated:
        return Refused(Reason.NO_RATING_FOR_AUTO, player=match.player(asked.unrated), most=most)
    return None


def ready(match: Match) -> Match:
    """A lobby as it starts, with `first` saying who takes seat 1. Raises `Refused`."""
    asked = match.options.handicap
    if asked is None:
        return match
    if asked.for_host is None:
        match = settle(match, Strengths())
    if refusal := objection(match):
        raise refusal
    assert match.options.handicap
    is_first = match.options.handicap.for_host == _begins_with_seat_1(match)
    kept = Handicap(match.setup.handicap) if match.setup.handicap else None
    first = First.ME if is_first else First.LAST
    return replace(match, options=replace(match.options, first=first, handicap=kept))


def _begins_with_seat_1(match: Match) -> bool:
    return positions.after(match.setup, match.options.opening).turn == 1


def _by_first(match: Match) -> bool | None:
    first = match.options.first
    return None if first is First.RANDOM else (first is First.ME) == _begins_with_seat_1(match)


def _practice(player: Player, game: str, known: Strengths) -> int | None:
    if player.own_level:
        return ladder.rating(game, player.own_level)
    return known.practice.get(player.user_id or 0)


def _is_weaker(own: Sequence[Player], other: Sequence[Player], game: str, known: Strengths) -> bool:
    """By the first kind of rating that tells them apart. With none, the host gives the help."""
    practice = [[_practice(it, game, known) for it in side] for side in (own, other)]
    club = [[known.club.get(it.user_id or 0) for it in side] for side in (own, other)]
    for ours, theirs in (practice, club):
        if None not in ours + theirs and (lead := _mean(ours) - _mean(theirs)):
            return lead < 0
    # Someone who has not played yet is taken to be weaker than one who has, or than a machine.
    seasoned = [
        _mean([it.is_machine or it.user_id in {*known.practice, *known.club} for it in side])
        for side in (own, other)
    ]
    return seasoned[0] < seasoned[1]


def _mean(values: Sequence[int | None]) -> float:
    return fmean(value or 0 for value in values)


def sweeper(match: Match) -> Seat | None:
    """The winner, of the kind of match of which three in a row lead to an offer."""
    result, options = match.result, match.options
    is_plain = len(match.seats.user_ids) == len(match.players) == 2 and not options.side
    if not (result and is_plain and len(result.winners) == 1) or options.is_practice:
        return None
    is_played_out = not any(player.handed_over for player in match.players)
    return min(result.winners) if is_played_out else None


def evening(match: Match, earlier: Sequence[Match], known: Strengths) -> Evening | None:
    """What to offer, if the two earlier matches of these people went the same way."""
    if len(earlier) < ONE_SIDED - 1 or len({_outline(it) for it in (match, *earlier)}) > 1:
        return None
    if (winner := sweeper(match)) is None:
        return None
    game, present, loser = match.setup.game, match.setup.handicap, 3 - winner
    high, low = (_practice(match.player(seat), game, known) for seat in (winner, loser))
    base = low or ladder.rating(game, Level.NORMAL)
    step = max(even_handicap(game, base, base + _LEAD_OF_A_SWEEP), 1)
    if not present:
        return Evening(loser, max(step, even_handicap(game, low, high) if low and high else 0))
    size = min(max(present + (step if loser == 1 else -step), 0), GAMES[game].most_handicap)
    return Evening(1, size) if size != present else None


def _outline(match: Match) -> tuple[int | None, int, int | None]:
    """Who won, with what handicap for whom."""
    winner, size = sweeper(match), match.setup.handicap
    return winner and match.player(winner).user_id, size, size and match.player(1).user_id


def on_terms(match: Match, evens: bool) -> Match:
    """Before a rematch is asked for. An offer of the other kind falls, and is never agreed to."""
    result = match.result
    if result is None or result.evens == evens or match.sequel_id is not None:
        return match
    if result.evening is None:
        raise Refused(Reason.OFFER_GONE)
    others = tuple(offer for offer in match.offers.open if offer.kind is not OfferKind.REMATCH)
    return match.with_offers(open=others).with_result(evens=evens)


def of_sequel(match: Match) -> tuple[Handicap | None, bool]:
    """The next match's handicap, and whether the player in seat 1 moves on from it."""
    result = match.result
    if result and result.evens and (offered := result.evening):
        return (Handicap(offered.size), offered.seat != 1) if offered.size else (None, True)
    return match.options.handicap, match.status is Status.FINISHED and not match.setup.handicap
