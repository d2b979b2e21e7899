"""The screens and lessons of the tutorial, hints, reviews and puzzles."""
