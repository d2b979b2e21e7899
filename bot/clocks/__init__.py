"""How much time a player has, and the pauses that do not count against it."""
