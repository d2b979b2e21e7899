"""Analysis, puzzles and lessons."""
