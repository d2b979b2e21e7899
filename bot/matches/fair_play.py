"""The coach never helps in a running match between people."""

from collections.abc import Sequence

from bot.i18n import _
from bot.matches.errors import Denied
from bot.matches.model import Match, Status
from bot.matches.store import MatchStore
from engine.game import State


def is_between_people(match: Match) -> bool:
    return match.status is Status.PLAYING and len(match.people) > 1


async def check_may_study(store: MatchStore, user_id: int, states: Sequence[State]) -> None:
    """Refuse positions that belong to one of the user's running matches with other people.

    A line that passes through such a match's present position is refused, and so is one that
    stops up to a round short of it. Positions are compared, so the order of moves hides nothing.
    """
    asked = {state.position_key() for state in states if state.ply}
    for match in await store.of_user(user_id, [Status.PLAYING]):
        if not is_between_people(match):
            continue
        own = [state.position_key() for state in match.record.states() if state.ply]
        if own and (
            own[-1] in asked or states[-1].position_key() in own[-1 - len(match.players) :]
        ):
            raise Denied(
                _(
                    "That position belongs to a match that you are playing with other people, "
                    "so there is no help with it until the match is over."
                )
            )
