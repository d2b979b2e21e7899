"""Starting, playing and finding a match."""
