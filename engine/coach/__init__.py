"""The coach: hints, game reviews and puzzles. Only the provers import numba, on first use."""
