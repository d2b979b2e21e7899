"""A match as one page sees it: `MatchView` in static/pages/types.js. It holds nobody's id."""

from collections.abc import Collection

from bot.clocks.controls import clock_name
from bot.coach.fair_play import forbids_help
from bot.i18n import _
from bot.matches import (
    claims,
    handicaps,
    lobby,
    offers,
    one_device,
    partners,
    phrases,
    roll_call,
    teams,
    timing,
    turns,
)
from bot.matches.model import Match, Status
from bot.matches.parts.news import Said
from bot.matches.parts.offers import Offer, OfferKind
from bot.matches.parts.result import Result
from bot.matches.parts.seats import Chair
from bot.web.common.positions import Json, choices_view, movers, present_view
from bot.web.matches.actions import may_join
from bot.web.matches.premoves import premove_view
from bot.web.matches.summaries import clock_words
from bot.web.sharing.words import invitation
from bot.wording import endings, rated, scale, words
from bot.wording import handicaps as handicap_words
from bot.wording import offers as offer_words
from bot.wording.games import GAME_WORDS
from engine.game import Seat
from engine.registry import GAMES


def match_view(
    match: Match, chairs: tuple[Chair, ...], present: Collection[Chair], now: float
) -> Json:
    """`chairs` are those that the page plays, and `present` those that have a page open."""
    seats = tuple(dict.fromkeys(map(match.seats.seat_at, chairs)))
    view = {
        "id": match.id,
        "revision": match.revision,
        "status": match.status,
        "game": match.setup.game,
        "title": words.game_title(match.setup.game),
        "terms": _terms(match),
        "you": seats,
        "chairs": chairs,
        "players": [_player(match, seat, present, now) for seat in _seated(match)],
        "sequel": match.sequel_id,
        "tournament": match.origin.tournament_id,
        "result": _result(match, match.result) if match.result else None,
    }
    if match.started_at is None:
        return view | {"lobby": _lobby(match, seats)}
    clock = match.options.clock
    is_mine = match.mover is not None and match.chair_to_move in chairs
    choices = choices_view(match.state) if is_mine else {}
    stopped = endings.lost_board_note(match) if match.chair_to_move not in chairs else ""
    notes = (_clock_note(match), _departure_note(match))
    return view | {
        "counter": match.position,
        "crowd": bool(match.seats.crowds),
        "position": present_view(match.state) | choices | {"turn": match.turn},
        "ahead": premove_view(match, chairs),
        "takenBackAt": match.taken_back_at,
        "setup": str(match.setup),
        "moves": match.moves,
        "movers": movers(match.setup, len(match.moves)),
        "slow": bool(clock and not clock.is_live),
        "ticking": match.turn if clock and match.mover and not match.clock.paused_until else None,
        "stopped": stopped or (_machine_notes(match) if match.turn else ""),
        "notes": [*filter(None, notes), *endings.partner_notes(match)],
        "offers": [_offer(match, offer, chairs) for offer in match.offers.open],
        "answers": [offer_words.answer_text(match, answer) for answer in match.offers.answers],
        "said": [_said(match, said) for said in phrases.fresh(match)],
        "may": _allowed(match, chairs, now),
        "restartCost": offer_words.cost(match, OfferKind.RESTART),
        "resigning": endings.resignation_question(match, _asker(match, chairs)),
        "unrating": [kind for kind in OfferKind if offers.unrates(match, kind)],
    }


def _said(match: Match, said: Said) -> Json:
    seat, phrase = match.seats.seat_at(said.seat), _(phrases.PHRASES[said.phrase])
    if match.player(seat).pair:
        phrase = f"{words.plain_name(match.member(said.seat))}: {phrase}"
    return {"seat": seat, "words": phrase, "at": said.position}


def _asker(match: Match, chairs: tuple[Chair, ...]) -> Chair | None:
    """Someone at this device whose partner is elsewhere, and would have to be asked."""
    playing = (chair for chair in chairs if chair in match.seats.in_play)
    return next(
        (it for it in playing if partners.partner_of(match, it) not in (None, *chairs)), None
    )


def _machine_notes(match: Match) -> str:
    return " ".join(filter(None, (endings.forfeit_note(match), rated.thinking_less(match))))


def _departure_note(match: Match) -> str:
    return endings.departure_note(match) if match.turn else ""


def _clock_note(match: Match) -> str:
    if not timing.has_first_move_time(match):
        return ""
    words = _("A first move has {seconds} seconds. The clock starts once everyone has moved.")
    return words.format(seconds=timing.FIRST_MOVE_SECONDS)


def _seated(match: Match) -> range:
    return range(1, len(match.players) + 1)


def _terms(match: Match) -> list[str]:
    """The shortest first, since a phone cuts the line off."""
    parts, clock = [], match.options.clock
    if match.started_at is not None:
        parts.append(_("Rated") if match.rated else _("Unrated"))
    parts += [*words.side_words(match), *words.setup_words(match.setup)]
    if clock:
        parts.append(clock_words(clock))
    return parts


def _player(match: Match, seat: Seat, present: Collection[Chair], now: float) -> Json:
    player, chairs = match.player(seat), match.seats.chairs_at(seat)
    return {
        "name": words.plain_name(player),
        "colour": words.colour(seat),
        "ai": player.is_machine,
        "playing": player.is_person_playing,
        "out": player.departure is not None,
        "allied": player.allied,
        "invited": player.invited,
        "present": any(chair in present for chair in chairs),
        "team": player.team,
        "members": [_member(match, chair, chair in present) for chair in chairs],
        "notes": endings.seat_notes(player),
        "seconds": _seconds(match, seat, now),
    }


def _member(match: Match, chair: Chair, present: bool) -> Json:
    member = match.member(chair)
    return {
        "chair": chair,
        "name": words.plain_name(member),
        "ai": member.is_machine,
        "person": member.user_id is not None,
        "out": member.departure is not None,
        "up": chair == match.seats.acting_at(match.seats.seat_at(chair)),
        "present": present,
    }


def _seconds(match: Match, seat: Seat, now: float) -> float | None:
    clock = match.options.clock
    if clock is None or match.turn is None or seat not in match.seats.people:
        return None
    if seat == match.turn:
        return round(timing.left(match, now), 2)
    banks = match.clock.banks
    return banks[seat - 1] if banks else clock.seconds


def _result(match: Match, result: Result) -> Json:
    winners = sorted(result.winners)
    names = [words.plain_name(match.player(seat)) for seat in winners]
    game = GAME_WORDS[match.setup.game]
    ratings = [words.rating_change(*change) for change in result.ratings]
    if result.practice:
        practice = scale.practice_change(match.setup.game, *result.practice)
        ratings = [
            practice if seat == match.seats.alone_against_ai else "" for seat in _seated(match)
        ]
    return {
        "headline": endings.headline(match, result, names),
        "ending": endings.ending_text(match, result),
        "winners": [] if result.is_draw else winners,
        "ranks": result.ranks,
        "standings": [
            game.final_standing(match.state, seat).replace("**", "") for seat in match.setup.seats
        ],
        "ratings": ratings,
        "notes": [
            *filter(None, [handicap_words.evening_note(match), endings.roll_call_note(match)]),
            *rated.result_notes(match, result),
        ],
        "evening": handicap_words.evening_label(match),
        "nextLevel": words.ai_name(match.next_level) if match.next_level else None,
        "path": match.setup.game if match.seats.alone_against_ai else None,
    }


def _lobby(match: Match, seats: tuple[Seat, ...]) -> Json:
    options, is_open = match.options, match.status is Status.LOBBY
    is_host = is_open and seats[:1] == (lobby.host(match),)
    seek = None
    if match.seek:
        seek = "confirm" if match.seek.confirm_by else "met" if match.seek.partner_id else "waiting"
    return {
        "capacity": lobby.capacity(match),
        "host": is_host,
        "open": may_join(match),
        "startable": bool(seats) and lobby.can_start(match) and (is_host or lobby.is_full(match)),
        "fixed": options.is_practice,
        "rules": match.setup.rules,
        "switches": GAMES[options.game].switches_of(match.setup),
        "clock": clock_name(options.clock),
        "first": options.first,
        "side": options.side,
        "teams": list(map(words.team_name, teams.TEAMS)) if lobby.is_for_pairs(match) else [],
        "handicap": handicaps.value_of(options.handicap),
        "seek": seek,
        "note": f"{handicap_words.lobby_note(match)} {rated.unrated_note(match)}".strip(),
        "invitation": invitation(match),
    }


def _offer(match: Match, offer: Offer, chairs: tuple[Chair, ...]) -> Json:
    return {
        "serial": offer.serial,
        "kind": offer.kind,
        "words": offer_words.offer_text(match, offer),
        "asksYou": any(chair in chairs for chair in offer.waiting_for),
        "yours": offer.by in chairs,
    }


def _allowed(match: Match, chairs: tuple[Chair, ...], now: float) -> list[str]:
    """Which buttons to show. The service checks each request again."""
    if not chairs:
        return []
    allowed = ["say"] * (len(match.seats.user_ids) > len(chairs))
    allowed += ["here"] * (chairs[0] in roll_call.may_answer(match))
    allowed += ["rejoin"] * partners.may_rejoin(match, chairs[0])
    chair = one_device.speaker(match, chairs)
    seat = match.seats.seat_at(chair)
    kinds: list[OfferKind] = []
    if match.status is Status.FINISHED and not match.dismissed:
        kinds = [OfferKind.REMATCH]
    elif match.status is Status.PLAYING and chair in match.seats.in_play:
        allowed.append("abort" if turns.can_abort(match) else "resign")
        allowed += ["claim"] * claims.may_claim(match, seat)
        allowed += ["close"] * claims.may_close(match, seat)
        if _asker(match, chairs) == chairs[0]:
            allowed += [
                "leave-pair",
                *["go-on-alone"] * partners.waits_for_partner(match, chairs[0]),
            ]
        if not forbids_help(match):
            allowed.append("hint")
        kinds = [kind for kind in OfferKind if kind not in (OfferKind.REMATCH, OfferKind.RESIGN)]
    for kind in kinds:
        # Finding the move to take back replays the game, so that is left until it is asked for.
        if kind is OfferKind.TAKEBACK:
            fits = match.origin.allows(kind) and _has_moved(match, chairs)
        else:
            fits = offers.objection(match, kind, chair, now) is None
        if fits:
            allowed.append(kind)
    return allowed


def _has_moved(match: Match, chairs: tuple[Chair, ...]) -> bool:
    played = enumerate(movers(match.setup, len(match.moves)))
    return any(
        match.seats.chooser(seat, ply) in chairs
        for ply, seat in played
        if ply >= len(match.options.opening)
    )
