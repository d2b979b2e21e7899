"""A channel that holds a seat: its votes, its ways into a match, and its standing game."""
