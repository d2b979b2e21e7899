"""What the two AIs share. `levels`, `ladder` and `player` need no numba until a search."""
