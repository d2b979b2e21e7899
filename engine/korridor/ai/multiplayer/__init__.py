"""The network and the tree search for four players, and how they learn."""
