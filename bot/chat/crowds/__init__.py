"""A channel that holds a seat: voting, its lobby and scorecard, and the standing game."""
