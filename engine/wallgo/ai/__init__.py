"""The Wall Go AI: a learned network under a tree search, and an exact endgame solver."""
