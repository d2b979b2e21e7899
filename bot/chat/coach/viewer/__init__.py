"""One private screen for looking at a game, with a page each for replay, review and analysis."""
