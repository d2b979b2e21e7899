"""The map of the lessons and the levels."""
