"""Puzzles in which exactly one move wins. See docs/puzzles.md."""

from engine.coach.puzzles.answers import Result, Verdict, explain_solution, respond
from engine.coach.puzzles.catalogue import (
    MAX_MOVES,
    Difficulty,
    Puzzle,
    by_id,
    daily,
    shipped,
)
from engine.coach.puzzles.ratings import by_difficulty, difficulty_of

__all__ = [
    "MAX_MOVES",
    "Difficulty",
    "Puzzle",
    "Result",
    "Verdict",
    "by_difficulty",
    "by_id",
    "daily",
    "difficulty_of",
    "explain_solution",
    "respond",
    "shipped",
]
