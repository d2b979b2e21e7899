"""When a game of Korridor is being lost."""

from engine.game import Seat, State


def is_far_behind(state: State, seat: Seat) -> bool:
    """By more than a quarter of the steps that the leader still has to go."""
    steps = state.scores()
    return 4 * (steps[seat - 1] - min(steps)) > min(steps)
