"""Puzzles: the daily one, rated ones and the rush."""
