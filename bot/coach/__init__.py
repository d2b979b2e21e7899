"""Hints, reviews, puzzles, streaks and fair play."""
