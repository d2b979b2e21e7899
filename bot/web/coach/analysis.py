"""The analysis board. The page keeps the variations, and names a position by its record."""

from bot.coach.service import Errand
from bot.coach.wording import percent
from bot.i18n import _
from bot.web.coach.evidence import reason_view
from bot.web.common import messages
from bot.web.common.calls import Call, post
from bot.web.common.positions import Json, position_view, position_views
from bot.wording import words
from bot.wording.endings import ending_words
from bot.wording.games import GAME_WORDS
from bot.workers.lanes import aside
from engine.game import State
from engine.record import Record, read_any_game, read_record
from engine.registry import GAMES, position_of

_PLACING_STRIDE = 17
"""Spreads the pawns that the editor has to place by itself."""


class Line(messages.Message, frozen=True):
    record: str


class Pasted(Line, frozen=True):
    showing: str | None = None
    """The set-up on the page's board, which a bare list of moves most likely has too."""


class Question(Line, frozen=True):
    move: messages.Word


@post("analysis/line")
async def line(call: Call) -> Json:
    pasted = call.read(Pasted)
    if pasted.showing:
        shown = await aside(read_record, f"{pasted.showing}:")
        record = await aside(read_any_game, pasted.record, shown.setup)
    else:
        record = await _record(call)
    setup = record.setup
    return {
        "setup": str(setup),
        "terms": [words.game_title(setup.game), *words.setup_words(setup)],
        "moves": list(map(str, record.moves)),
        "positions": await aside(position_views, record),
    }


@post("analysis/position")
async def position(call: Call) -> Json:
    state = await aside((await _record(call)).final_state)
    winners = sorted(state.outcome.winners) if state.outcome else []
    return {"position": position_view(state, playable=True), "winners": winners, "end": _end(state)}


@post("analysis/best")
async def best(call: Call) -> Json:
    user_id, record, coach = call.signed_in.account.id, await _record(call), call.services.coach
    await coach.wait_out(user_id, Errand.ANALYSIS)
    with coach.errand(user_id, Errand.ANALYSIS):
        lines = await coach.best_moves(user_id, record)
    describe = GAME_WORDS[record.setup.game].describe_move
    return {
        "lines": [
            {
                "moves": list(map(str, each.moves)),
                "words": describe(each.moves[0]),
                "chances": list(map(percent, each.chances)),
            }
            for each in lines
        ]
    }


@post("analysis/why")
async def why(call: Call) -> Json:
    user_id, asked, coach = call.signed_in.account.id, call.read(Question), call.services.coach
    record = await aside(read_record, asked.record)
    state = await aside(record.final_state)
    with coach.errand(user_id, Errand.HINT):
        return reason_view(state, await coach.why(user_id, record, state.parse_move(asked.move)))


@post("analysis/editable")
async def editable(call: Call) -> Json:
    """A position has every pawn on the board, so any that are still in hand get a square."""
    state = await aside((await _record(call)).final_state)
    while position_of(state) is None:
        squares = state.legal_moves()
        state = state.play(squares[(state.ply + 1) * _PLACING_STRIDE % len(squares)])
    setup = state.setup
    parts = GAMES[setup.game].positions.describe(state) or {}
    return {
        "rules": setup.rules,
        "switches": setup.switches,
        "handicap": setup.handicap,
        "position": position_view(state),
        "used": [int(seat) for seats in parts.get("used", []) for seat in seats],
    }


async def _record(call: Call) -> Record:
    return await aside(read_record, call.read(Line).record)


def _end(state: State) -> str:
    if state.outcome is None:
        return ""
    winners = state.outcome.winners
    wins = _("{player} wins!").format(player=words.colour(min(winners)))
    result = _("The game is drawn.") if len(winners) > 1 else wins
    return f"{result} {ending_words(state.setup, state.outcome.ending)}"
