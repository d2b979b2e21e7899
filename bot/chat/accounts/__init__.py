"""A player's settings, and `/forget`."""
